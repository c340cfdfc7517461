"""The statuses that we posted. Asking GitHub would cost a call for each commit."""

import time
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Engine, delete, select

from saywhy.service.jobs import Job
from saywhy.store.database import storable, upsert
from saywhy.store.schema import statuses

OWED = "owed"
"""A push has left the status to the pull request's job."""
UNSURE = "unsure"
"""A write was planned or begun, so GitHub may show anything."""


class Posted(NamedTuple):
    state: str
    description: str
    number: int | None
    """The pull request whose check it follows."""


def known(database: Engine, repository_id: int, shas: Collection[str]) -> dict[str, Posted]:
    query = select(statuses).filter_by(repository_id=repository_id).where(statuses.c.sha.in_(shas))
    with database.connect() as connection:
        return {row.sha: Posted(row.state, row.description, row.number) for row in connection.execute(query)}


def note(database: Engine, job: Job, shas: Collection[str], posted: Posted, *, replace: bool = True) -> None:
    if not shas:
        return
    values = {**posted._asdict(), "description": storable(posted.description), "updated_at": time.time()}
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
