"""The job queue. Each subject has one row, which survives the loss of any process and of the broker.

    queued ─claim→ running ─finish→ done, or failed
       ↑──────────────┘ put back, or a delivery came in meanwhile

For a queued job, `due_at` is when it may start. For a running job it is when the lease ends, so a job whose
worker died becomes due again.
"""

import functools
import secrets
from collections.abc import Collection
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import (
    ColumnElement,
    Engine,
    Executable,
    bindparam,
    case,
    delete,
    exists,
    func,
    null,
    or_,
    select,
    update,
)

from saywhy.service.jobs import Job, Payload, PullRequest
from saywhy.store.database import Now, storable, upsert
from saywhy.store.installations import IS_ACTIVE
from saywhy.store.schema import installations, jobs

MAX_ERROR_LENGTH = 1000

_RUNNING = jobs.c.state == "running"
_DUE = jobs.c.due_at <= Now()


class ClaimedJob(NamedTuple):
    job: Job
    subject: str
    lease: str
    attempts: int
    """The number of earlier attempts that failed."""
    crashes: int
    """The number of earlier attempts whose worker died."""
    waited: float
    """The seconds since the delivery."""
    pauses: int
    """How often the installation has been paused since one of its jobs last finished."""


def enqueue(database: Engine, *new: Job, repeat: bool = False) -> None:
    """Record jobs. A repeat of a subject's last delivery is ignored, unless its job failed or `repeat` is set."""
    add_installation, add_job = _enqueue_statements(database, repeat)
    # Rows are always written in the same order, so that two transactions never wait for each other's rows.
    ordered = sorted(new, key=lambda job: job.subject)
    with database.begin() as connection:
        accounts = {job.installation_id: job.repository.partition("/")[0] for job in new}
        connection.execute(add_installation, [{"id": i, "account": accounts[i]} for i in sorted(accounts)])
        connection.execute(add_job, [_as_row(job) for job in ordered])


def any_due(database: Engine) -> bool:
    with database.connect() as connection:
        return connection.execute(_ANY_DUE).first() is not None


def claim(database: Engine, lease_seconds: float, excluded: Collection[int] = ()) -> ClaimedJob | None:
    """Take a due job of an installation that is not `excluded`.

    The installation with the fewest running jobs goes first, then the one that has waited longest. Within an
    installation, jobs go by priority and then by age.
    """
    lease = secrets.token_hex(16)
    with database.begin() as connection:
        for installation_id in connection.execute(_WAITING_INSTALLATIONS, {"excluded": [*excluded]}).scalars().all():
            values = {"chosen": installation_id, "new_lease": lease, "seconds": lease_seconds}
            if row := connection.execute(_CLAIM, values).first():
                pauses = connection.execute(_MARK_SERVED, {"chosen": installation_id}).scalar_one()
                payload = msgspec.json.decode(row.payload, type=Payload)
                job = Job(installation_id, row.repository_id, row.repository, row.delivery_id, payload)
                return ClaimedJob(job, row.subject, lease, row.attempts, row.crashes, row.waited, pauses)
    return None


def renew(database: Engine, claimed: ClaimedJob, lease_seconds: float) -> bool:
    """Extend the lease. Return False if another worker has the job now, or if it was deleted."""
    return _change(database, _still_leased(claimed), due_at=Now() + lease_seconds)


def finish(database: Engine, claimed: ClaimedJob, error: str | None = None) -> bool:
    """Mark the job as done, or as failed if there is an `error`. It is queued again if a delivery came meanwhile."""
    return _change(
        database,
        _still_leased(claimed),
        state=case((jobs.c.again, "queued"), else_="failed" if error else "done"),
        due_at=case((jobs.c.again, Now()), else_=null()),
        finished_at=case((jobs.c.again, null()), else_=Now()),
        lease=None,
        error=error and _shortened(error),
    )


def put_back(database: Engine, claimed: ClaimedJob, reason: str, delay: float, *, counts: bool) -> bool:
    return _change(
        database,
        _still_leased(claimed),
        state="queued",
        due_at=Now() + delay,
        attempts=jobs.c.attempts + int(counts),
        lease=None,
        error=_shortened(reason),
    )


def retry(database: Engine, subjects: Collection[str] | None = None) -> bool:
    """Restart the named jobs, or else every failed one. Return False if there was none to restart."""
    chosen = jobs.c.state == "failed"
    if subjects is not None:
        chosen = jobs.c.subject.in_(subjects) & jobs.c.state.in_(["failed", "queued"])
    return _change(database, chosen, state="queued", due_at=Now(), attempts=0, crashes=0, finished_at=None)


def cancel(database: Engine, job: Job) -> None:
    with database.begin() as connection:
        connection.execute(delete(jobs).filter_by(subject=job.subject, state="queued"))


def pulls_under_way(database: Engine, job: Job, head_sha: str) -> list[int]:
    """Return the pull requests in a job's repository that have a queued or running job for this head."""
    values = {"installation": job.installation_id, "repository": job.repository_id, "head": head_sha}
    with database.connect() as connection:
        payloads = connection.execute(_PULLS_UNDER_WAY, values).scalars().all()
    return [msgspec.json.decode(payload, type=PullRequest).number for payload in payloads]


class Backlog(NamedTuple):
    queued: int
    running: int
    failed: int
    oldest_due_seconds: float
    """The longest time for which a due job has waited for a worker."""


def backlog(database: Engine) -> Backlog:
    states = ("queued", "running", "failed")
    counts = select(jobs.c.state, func.count()).where(jobs.c.state.in_(states)).group_by(jobs.c.state)
    with database.connect() as connection:
        count = {state: number for state, number in connection.execute(counts)}  # noqa: C416
        wait = connection.execute(_ANY_DUE).scalar()
    return Backlog(count.get("queued", 0), count.get("running", 0), count.get("failed", 0), wait or 0.0)


def _as_row(job: Job) -> dict[str, Any]:
    return {
        "subject": job.subject,
        "kind": job.kind,
        "priority": job.priority,
        "installation_id": job.installation_id,
        "repository_id": job.repository_id,
        "repository": job.repository,
        "delivery_id": job.delivery_id,
        "payload": msgspec.json.encode(job.payload).decode(),
    }


def _shortened(error: str) -> str:
    return storable(error[:MAX_ERROR_LENGTH])


def _still_leased(claimed: ClaimedJob) -> ColumnElement[bool]:
    return (jobs.c.subject == claimed.subject) & (jobs.c.lease == claimed.lease)


def _change(database: Engine, which: ColumnElement[bool], **values: Any) -> bool:
    with database.begin() as connection:
        return connection.execute(update(jobs).where(which).values(values)).rowcount > 0


@functools.lru_cache(maxsize=4)
def _enqueue_statements(database: Engine, repeat: bool) -> tuple[Executable, Executable]:
    insert = upsert(database, jobs).values(state="queued", due_at=Now(), received_at=Now())
    new = insert.excluded
    is_new = or_(jobs.c.delivery_id != new.delivery_id, jobs.c.payload != new.payload, jobs.c.state == "failed")
    merge = insert.on_conflict_do_update(
        index_elements=["subject"],
        set_={
            "installation_id": new.installation_id,
            "repository": new.repository,
            "delivery_id": new.delivery_id,
            # A follow-up job's payload has fewer details than that of a delivery that may be waiting.
            "payload": case((jobs.c.state != "done", jobs.c.payload), else_=new.payload) if repeat else new.payload,
            "state": case((_RUNNING, "running"), else_="queued"),
            "again": _RUNNING,
            # A waiting job keeps its place in the queue, and a running job keeps its lease.
            "due_at": case((_RUNNING | _DUE, jobs.c.due_at), else_=Now()),
            "received_at": case((jobs.c.state == "queued", jobs.c.received_at), else_=Now()),
            "attempts": 0,
            "crashes": 0,
            "finished_at": None,
        },
        where=None if repeat else is_new,
    )
    return upsert(database, installations).on_conflict_do_nothing(), merge


_ANY_DUE = (
    select(Now() - jobs.c.due_at)
    .where(_DUE, exists().where(installations.c.id == jobs.c.installation_id, IS_ACTIVE))
    .order_by(jobs.c.due_at)
    .limit(1)
)

_PULLS_UNDER_WAY = select(jobs.c.payload).where(
    jobs.c.installation_id == bindparam("installation"),
    jobs.c.due_at.is_not(None),
    jobs.c.repository_id == bindparam("repository"),
    jobs.c.kind == "pull_request",
    jobs.c.payload.contains(bindparam("head")),
)

_busy = (
    select(jobs.c.installation_id, func.count().label("running"))
    .where(_RUNNING, ~_DUE)
    .group_by(jobs.c.installation_id)
    .subquery()
)
# Select several installations, because another worker may be taking the first one's only job right now.
_WAITING_INSTALLATIONS = (
    select(installations.c.id)
    .outerjoin(_busy, _busy.c.installation_id == installations.c.id)
    .where(IS_ACTIVE, exists().where(jobs.c.installation_id == installations.c.id, _DUE))
    .where(installations.c.id.not_in(bindparam("excluded", expanding=True)))
    .order_by(func.coalesce(_busy.c.running, 0), installations.c.served_at)
    .limit(16)
)

_next = jobs.alias("next")
_CLAIM = (
    update(jobs)
    .where(
        jobs.c.subject
        == select(_next.c.subject)
        .where(_next.c.installation_id == bindparam("chosen"), _next.c.due_at <= Now())
        .order_by(_next.c.priority, _next.c.due_at)
        .limit(1)
        .with_for_update(skip_locked=True)
        .scalar_subquery()
    )
    .values(
        state="running",
        lease=bindparam("new_lease"),
        due_at=Now() + bindparam("seconds"),
        again=False,
        crashes=jobs.c.crashes + case((_RUNNING, 1), else_=0),
    )
    .returning(jobs, (Now() - jobs.c.received_at).label("waited"))
)

_MARK_SERVED = (
    update(installations)
    .where(installations.c.id == bindparam("chosen"))
    .values(served_at=Now())
    .returning(installations.c.pauses)
)
