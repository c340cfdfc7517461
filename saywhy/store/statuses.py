"""Each commit's status, whether written or still queued. Asking GitHub for them would cost a call for each commit."""

import time
from collections.abc import Collection, Mapping
from typing import NamedTuple

from sqlalchemy import ColumnElement, Engine, delete, select, update

from saywhy.service.jobs import Job
from saywhy.store.database import storable, upsert
from saywhy.store.schema import statuses

OWED = "owed"
"""The state of a status that a push job has left for the pull request's job to write."""
UNSURE = "unsure"
"""A write was dropped or may have failed, so it is not known what GitHub shows."""

_IS_QUEUED = statuses.c.queued_at.is_not(None)


class Posted(NamedTuple):
    state: str
    description: str
    number: int | None
    """The pull request whose check the status follows."""


class QueuedStatus(NamedTuple):
    sha: str
    state: str
    description: str


def known(database: Engine, repository_id: int, shas: Collection[str]) -> dict[str, Posted]:
    query = select(statuses).filter_by(repository_id=repository_id).where(statuses.c.sha.in_(shas))
    with database.connect() as connection:
        return {row.sha: Posted(row.state, row.description, row.number) for row in connection.execute(query)}


def note(database: Engine, job: Job, shas: Collection[str], posted: Posted, *, replace: bool = True) -> None:
    """Record a state that is not to be written, which is OWED or UNSURE."""
    if not shas:
        return
    values = {
        **posted._asdict(),
        "description": storable(posted.description),
        "updated_at": time.time(),
        "queued_at": None,
    }
    place = {"installation_id": job.installation_id, "repository_id": job.repository_id}
    statement = upsert(database, statuses)
    if replace:
        statement = statement.on_conflict_do_update(index_elements=["repository_id", "sha"], set_=values)
    else:
        statement = statement.on_conflict_do_nothing()
    with database.begin() as connection:
        connection.execute(statement, [{**place, **values, "sha": sha} for sha in sorted(shas)])


def drop_owed(database: Engine, repository_id: int, shas: Collection[str]) -> None:
    owed = delete(statuses).filter_by(repository_id=repository_id, state=OWED)
    with database.begin() as connection:
        connection.execute(owed.where(statuses.c.sha.in_(shas)))


def assign(database: Engine, repository_id: int, shas: Collection[str], number: int | None) -> None:
    """Record which pull request's check these statuses follow."""
    _update(database, repository_id, statuses.c.sha.in_(shas), number=number)


def queue(database: Engine, job: Job, wanted: Mapping[str, Posted], branch: str | None) -> None:
    """They will be written in the order given, and before any that were queued earlier."""
    now = time.time()
    shared = {"installation_id": job.installation_id, "repository_id": job.repository_id, "branch": branch}
    rows = [
        {
            **shared,
            **posted._asdict(),
            "sha": sha,
            "description": storable(posted.description),
            "updated_at": now,
            "queued_at": now - position * 1e-5,
        }
        for position, (sha, posted) in enumerate(wanted.items())
    ]
    statement = upsert(database, statuses)
    replaced = {name: statement.excluded[name] for name in rows[0]}
    statement = statement.on_conflict_do_update(index_elements=["repository_id", "sha"], set_=replaced)
    with database.begin() as connection:
        connection.execute(statement, sorted(rows, key=lambda row: str(row["sha"])))


def queued_for(database: Engine, repository_id: int, **source: str | int) -> set[str]:
    """Return the commits with a queued status, optionally only those of one `branch` or pull request `number`."""
    query = select(statuses.c.sha).filter_by(repository_id=repository_id, **source).where(_IS_QUEUED)
    with database.connect() as connection:
        return set(connection.scalars(query))


def next_queued(database: Engine, repository_id: int) -> QueuedStatus | None:
    query = select(statuses.c.sha, statuses.c.state, statuses.c.description).filter_by(repository_id=repository_id)
    with database.connect() as connection:
        row = connection.execute(query.where(_IS_QUEUED).order_by(statuses.c.queued_at.desc()).limit(1)).first()
    return QueuedStatus(*row) if row else None


def mark_written(database: Engine, repository_id: int, written: QueuedStatus) -> None:
    """Mark a status as written, unless another job has changed it in the meantime."""
    is_unchanged = (statuses.c.state == written.state) & (statuses.c.description == written.description)
    _update(database, repository_id, (statuses.c.sha == written.sha) & is_unchanged, queued_at=None)


def drop_queued(database: Engine, repository_id: int, shas: Collection[str]) -> None:
    if shas:
        _update(database, repository_id, _IS_QUEUED & statuses.c.sha.in_(shas), state=UNSURE, queued_at=None)


def drop_queued_before(database: Engine, repository_id: int, seconds_ago: float) -> None:
    _update(database, repository_id, statuses.c.queued_at < time.time() - seconds_ago, state=UNSURE, queued_at=None)


def _update(database: Engine, repository_id: int, which: ColumnElement[bool], **values: object) -> None:
    with database.begin() as connection:
        connection.execute(update(statuses).filter_by(repository_id=repository_id).where(which).values(values))
