"""The promise behind every 202: one row for each subject, which outlives any process and the broker.

    queued ─claim→ running ─finish→ done, or failed
       ↑──────────────┘ put back, or a delivery came in meanwhile

`due_at` is when a queued job may start and when a running job's lease ends, so a job whose worker died
simply falls due again.
"""

import functools
import secrets
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import (
    ColumnElement,
    Engine,
    Executable,
    and_,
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
from saywhy.store.schema import installations, jobs

MAX_ERROR_LENGTH = 1000

_RUNNING = jobs.c.state == "running"
_DUE = jobs.c.due_at <= Now()
_IN_SERVICE = and_(
    ~installations.c.suspended, installations.c.removed_at.is_(None), installations.c.paused_until <= Now()
)


class Claim(NamedTuple):
    job: Job
    subject: str
    lease: str
    attempts: int
    """Earlier attempts that failed."""
    crashes: int
    """Earlier attempts whose worker was never heard from again."""
    waited: float
    """Seconds since the delivery."""


def enqueue(database: Engine, *new: Job, repeat: bool = False) -> None:
    """Record jobs. A subject's last delivery sent again changes nothing, unless it failed or `repeat`."""
    add_installation, add_job = _enqueue_statements(database, repeat)
    # In one order everywhere, so that two transactions never wait for each other's rows.
    ordered = sorted(new, key=lambda job: job.subject)
    with database.begin() as connection:
        accounts = {job.installation_id: job.repository.partition("/")[0] for job in new}
        connection.execute(add_installation, [{"id": i, "account": accounts[i]} for i in sorted(accounts)])
        connection.execute(add_job, [_as_row(job) for job in ordered])


def any_due(database: Engine) -> bool:
    with database.connect() as connection:
        return connection.execute(_ANY_DUE).first() is not None


def claim(database: Engine, lease_seconds: float) -> Claim | None:
    """Take the oldest due job of the installation that has the fewest running and has waited longest."""
    lease = secrets.token_hex(16)
    with database.begin() as connection:
        for installation_id in connection.execute(_WAITING_INSTALLATIONS).scalars().all():
            values = {"turn": installation_id, "new_lease": lease, "seconds": lease_seconds}
            if row := connection.execute(_CLAIM, values).first():
                connection.execute(_MARK_SERVED, {"turn": installation_id})
                payload = msgspec.json.decode(row.payload, type=Payload)
                job = Job(installation_id, row.repository_id, row.repository, row.delivery_id, payload)
                return Claim(job, row.subject, lease, row.attempts, row.crashes, row.waited)
    return None


def renew(database: Engine, held: Claim, lease_seconds: float) -> bool:
    """Extend the lease. False: it is another worker's now, or the job is gone."""
    return _change(database, _held(held), due_at=Now() + lease_seconds)


def finish(database: Engine, held: Claim, error: str | None = None) -> bool:
    """End the job as done, or with an `error` as failed. A delivery meanwhile queues it again."""
    return _change(
        database,
        _held(held),
        state=case((jobs.c.again, "queued"), else_="failed" if error else "done"),
        due_at=case((jobs.c.again, Now()), else_=null()),
        finished_at=case((jobs.c.again, null()), else_=Now()),
        lease=None,
        error=error and _brief(error),
    )


def put_back(database: Engine, held: Claim, reason: str, delay: float, *, counts: bool) -> bool:
    return _change(
        database,
        _held(held),
        state="queued",
        due_at=Now() + delay,
        attempts=jobs.c.attempts + int(counts),
        lease=None,
        error=_brief(reason),
    )


def retry(database: Engine, subjects: Collection[str] | None = None) -> bool:
    """Start failed and waiting jobs afresh: those named, or every failed one. False if there was none."""
    chosen = jobs.c.state == "failed"
    if subjects is not None:
        chosen = jobs.c.subject.in_(subjects) & jobs.c.state.in_(["failed", "queued"])
    return _change(database, chosen, state="queued", due_at=Now(), attempts=0, crashes=0, finished_at=None)


def cancel(database: Engine, job: Job) -> None:
    with database.begin() as connection:
        connection.execute(delete(jobs).filter_by(subject=job.subject, state="queued"))


def cancel_repositories(database: Engine, installation_id: int, repository_ids: Sequence[int]) -> None:
    statement = delete(jobs).filter_by(installation_id=installation_id, repository_id=bindparam("gone"))
    if repository_ids:
        with database.begin() as connection:
            connection.execute(statement.where(jobs.c.due_at > 0), [{"gone": i} for i in repository_ids])


def pulls_under_way(database: Engine, job: Job, head_sha: str) -> list[int]:
    """The pull requests in a job's repository that are being checked at this head, or are about to be."""
    values = {"installation": job.installation_id, "repository": job.repository_id, "head": head_sha}
    with database.connect() as connection:
        payloads = connection.execute(_PULLS_UNDER_WAY, values).scalars().all()
    return [msgspec.json.decode(payload, type=PullRequest).number for payload in payloads]


class Backlog(NamedTuple):
    queued: int
    running: int
    failed: int
    oldest_due_seconds: float
    """How long the job that has been ready longest has waited for a worker."""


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
        "installation_id": job.installation_id,
        "repository_id": job.repository_id,
        "repository": job.repository,
        "delivery_id": job.delivery_id,
        "payload": msgspec.json.encode(job.payload).decode(),
    }


def _brief(error: str) -> str:
    return storable(error[:MAX_ERROR_LENGTH])


def _held(held: Claim) -> ColumnElement[bool]:
    return (jobs.c.subject == held.subject) & (jobs.c.lease == held.lease)


def _change(database: Engine, which: ColumnElement[bool], **values: Any) -> bool:
    with database.begin() as connection:
        return connection.execute(update(jobs).where(which).values(values)).rowcount > 0


@functools.lru_cache(maxsize=4)
def _enqueue_statements(database: Engine, repeat: bool) -> tuple[Executable, Executable]:
    insert = upsert(database, jobs).values(state="queued", due_at=Now(), received_at=Now())
    new = insert.excluded
    is_news = or_(jobs.c.delivery_id != new.delivery_id, jobs.c.payload != new.payload, jobs.c.state == "failed")
    merge = insert.on_conflict_do_update(
        index_elements=["subject"],
        set_={
            "installation_id": new.installation_id,
            "repository": new.repository,
            "delivery_id": new.delivery_id,
            # A job that a worker asks for knows less than the delivery that may be waiting here.
            "payload": case((jobs.c.state != "done", jobs.c.payload), else_=new.payload) if repeat else new.payload,
            "state": case((_RUNNING, "running"), else_="queued"),
            "again": _RUNNING,
            # A job that is already waiting keeps its place, and a running one its lease.
            "due_at": case((_RUNNING | _DUE, jobs.c.due_at), else_=Now()),
            "received_at": case((jobs.c.state == "queued", jobs.c.received_at), else_=Now()),
            "attempts": 0,
            "crashes": 0,
            "finished_at": None,
        },
        where=None if repeat else is_news,
    )
    return upsert(database, installations).on_conflict_do_nothing(), merge


_ANY_DUE = (
    select(Now() - jobs.c.due_at)
    .where(_DUE, exists().where(installations.c.id == jobs.c.installation_id, _IN_SERVICE))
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
# Several, because another worker may be taking the first one's only job at this moment.
_WAITING_INSTALLATIONS = (
    select(installations.c.id)
    .outerjoin(_busy, _busy.c.installation_id == installations.c.id)
    .where(_IN_SERVICE, exists().where(jobs.c.installation_id == installations.c.id, _DUE))
    .order_by(func.coalesce(_busy.c.running, 0), installations.c.served_at)
    .limit(16)
)

_next = jobs.alias("next")
_CLAIM = (
    update(jobs)
    .where(
        jobs.c.subject
        == select(_next.c.subject)
        .where(_next.c.installation_id == bindparam("turn"), _next.c.due_at <= Now())
        .order_by(_next.c.due_at)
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

_MARK_SERVED = update(installations).where(installations.c.id == bindparam("turn")).values(served_at=Now())
