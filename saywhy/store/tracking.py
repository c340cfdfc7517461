"""Store what became of each finding, and keep the daily counts in step with it. Nothing here holds text or a person.

Every change replaces the tracked messages of one pull request or push, and adds the difference in their counts to
`daily_counts`. So a job that runs twice counts once. A transaction first calls `lock_repository`.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, Engine, delete, insert, select

from saywhy.core import fates
from saywhy.core.fates import MEASURES, Observation, TrackedMessage
from saywhy.service.jobs import Job, PullRequest
from saywhy.store.database import storable, upsert
from saywhy.store.schema import daily_counts, repository_names, tracked_messages

Revision = Callable[[list[TrackedMessage]], Sequence[TrackedMessage]]


class LandedCommit(NamedTuple):
    sha: str
    observation: Observation
    pull_number: int | None
    """The pull request that its subject names, as that of a squash commit does."""


def today() -> int:
    """Return the number of days since 1970, in UTC."""
    return int(time.time() // 86400)


def lock_repository(connection: Connection, job: Job, mode: str | None = None) -> None:
    """Note the repository's name and mode. The write makes its other transactions wait for this one."""
    values = {"installation_id": job.installation_id, "name": storable(job.repository)}
    values |= {"mode": mode} if mode else {}
    statement = upsert(connection, repository_names).values(repository_id=job.repository_id, **values)
    connection.execute(statement.on_conflict_do_update(index_elements=["repository_id"], set_=values))


def track_check(connection: Connection, job: Job, found: Sequence[Observation]) -> None:
    """Follow a pull request's messages through one more check."""
    _revise(connection, job, lambda tracked: fates.after_check(tracked, found, today()), is_open=True)


def track_close(connection: Connection, job: Job, *, is_merged: bool) -> None:
    def close(tracked: list[TrackedMessage]) -> list[TrackedMessage]:
        return [fates.after_close(message, is_merged=is_merged) for message in tracked]

    _revise(connection, job, close, is_open=False)


def track_landing(connection: Connection, job: Job, commits: Sequence[LandedCommit]) -> None:
    """Count the commits of a push that has landed, except those that were counted in a pull request or before."""
    digests = {commit.observation.digest for commit in commits}
    query = select(tracked_messages).filter_by(repository_id=job.repository_id).order_by(tracked_messages.c.id.desc())
    known = defaultdict(list)
    for row in connection.execute(query.where(tracked_messages.c.digest.in_(digests))):
        message = msgspec.json.decode(row.state, type=TrackedMessage)
        if not message.is_gone and (message.is_merged or row.closed_at is None):
            known[row.digest].append((row.id, message))

    direct = []
    for sha, observation, number in commits:
        same = known[observation.digest]
        if any(message.landed_sha == sha for _, message in same) or _track_squash(connection, job, number, observation):
            continue
        if waiting := next((pair for pair in same if pair[1].landed_sha is None), None):
            same.remove(waiting)
            state = msgspec.json.encode(replace(waiting[1], landed_sha=sha)).decode()
            connection.execute(tracked_messages.update().filter_by(id=waiting[0]).values(state=state))
        elif observation.is_counted:
            message = fates.after_close(fates.first_seen(observation, today()), is_merged=True)
            direct.append(replace(message, landed_sha=sha))
    _revise(connection, job, lambda tracked: [*tracked, *direct], is_open=False)


def record_applied(database: Engine, job: Job, number: int, digests: Collection[str]) -> None:
    """Record that the suggestions for these messages of a pull request were applied. Repeating it changes nothing."""

    def apply(tracked: list[TrackedMessage]) -> list[TrackedMessage]:
        for digest in digests:
            tracked = [fates.after_apply(message, digest) for message in tracked]
        return tracked

    with database.begin() as connection:
        lock_repository(connection, job)
        _revise(connection, job.then(PullRequest(number)), apply)


def _track_squash(connection: Connection, job: Job, number: int | None, landed: Observation) -> bool:
    """Return whether the commit is the squash of a pull request whose messages are tracked."""

    def compare(tracked: list[TrackedMessage]) -> list[TrackedMessage]:
        return [fates.after_squash(message, landed) for message in tracked]

    return number is not None and _revise(connection, job.then(PullRequest(number)), compare)


def _revise(connection: Connection, job: Job, revision: Revision, *, is_open: bool | None = None) -> bool:
    """Replace the tracked messages of the job's subject, and return whether it had any."""
    query = select(tracked_messages).filter_by(subject=job.subject).order_by(tracked_messages.c.id)
    rows = connection.execute(query).all()
    before = [msgspec.json.decode(row.state, type=TrackedMessage) for row in rows]
    after = revision(before)
    stored_close = rows[0].closed_at if rows else None
    closed_at = stored_close if is_open is None else None if is_open else stored_close or time.time()
    if after and (after != before or closed_at != stored_close):
        place = {"installation_id": job.installation_id, "repository_id": job.repository_id}
        shared = {**place, "subject": job.subject, "closed_at": closed_at}
        connection.execute(delete(tracked_messages).filter_by(subject=job.subject))
        connection.execute(
            insert(tracked_messages),
            [{**shared, "digest": item.latest.digest, "state": msgspec.json.encode(item).decode()} for item in after],
        )
        _add_difference(connection, place, before, after, is_pull=job.kind == "pull_request")
    return bool(rows)


def _add_difference(
    connection: Connection,
    place: dict[str, int],
    before: Sequence[TrackedMessage],
    after: Sequence[TrackedMessage],
    *,
    is_pull: bool,
) -> None:
    difference = fates.counts(after, is_pull=is_pull)
    difference.subtract(fates.counts(before, is_pull=is_pull))
    rows = [
        {**place, "day": day, "rule": rule, **{measure: difference[day, rule, measure] for measure in MEASURES}}
        for day, rule in sorted({key[:2] for key, change in difference.items() if change})
    ]
    if rows:
        statement = upsert(connection, daily_counts)
        sums = {measure: daily_counts.c[measure] + statement.excluded[measure] for measure in MEASURES}
        connection.execute(statement.on_conflict_do_update(index_elements=daily_counts.primary_key, set_=sums), rows)
