"""The record of retrains. Only one runs at a time, and it holds a lease, so a killed one does not block the next."""

from typing import Any, Literal, NamedTuple

from sqlalchemy import Engine, Select, insert, select, update
from sqlalchemy.exc import IntegrityError

from saywhy.errors import TRAIN_EXTRA, SaywhyError
from saywhy.store import labels
from saywhy.store.coordination import SharedState
from saywhy.store.database import Now, storable
from saywhy.store.schema import retrains
from saywhy.store.workers import SILENT_AFTER_SECONDS

QUEUED_SECONDS = 300
_PRESENCE = "retrain-worker"
_LAPSES = {
    "queued": "No worker took it up. Run `saywhy doctor`, or `saywhy retrain`, which needs none.",
    "running": "The process that ran it was killed, or lost the database.",
}

Origin = Literal["admin", "command", "schedule"]
State = Literal["queued", "running", "promoted", "rejected", "failed"]


class UnderWay(SaywhyError):
    """Another retrain is queued or running."""


class RetrainRecord(NamedTuple):
    id: int
    origin: Origin
    state: State
    stage: str
    fraction: float
    message: str
    model: str | None
    """The name of the candidate that the retrain made."""
    labels: int
    asked_at: float
    finished_at: float | None
    lease_ends_at: float

    @property
    def finished(self) -> bool:
        return self.finished_at is not None


def ask(database: Engine, origin: Origin = "admin", *, own_lease: float | None = None) -> int:
    """Queue a retrain for a worker. If `own_lease` is given, in seconds, the caller runs the retrain itself."""
    counts = labels.count(database)
    if counts.usable < labels.LEAST:
        withheld = (
            f" {counts.withheld} more belong to installations whose corrections are not shared; see the admin pages."
        )
        raise SaywhyError(
            f"Too few labels: a retrain needs {labels.LEAST} labelled messages, and has {counts.usable}."
            + (withheld if counts.withheld else "")
        )
    if own_lease is None and not worker_alive(database):
        raise SaywhyError(f"No running worker can retrain. Install {TRAIN_EXTRA} for one, and restart it.")
    _end_lapsed(database)
    statement = insert(retrains).values(
        origin=origin,
        state="queued" if own_lease is None else "running",
        under_way=True,
        lease_ends_at=Now() + (own_lease or QUEUED_SECONDS),
        labels=counts.usable,
        asked_at=Now(),
    )
    try:
        with database.begin() as connection:
            return int(connection.execute(statement.returning(retrains.c.id)).scalar_one())
    except IntegrityError:
        raise UnderWay("A retrain is already under way; only one runs at a time.") from None


def recent(database: Engine, limit: int = 20) -> list[RetrainRecord]:
    """List the retrains, newest first. Only the first can still be running."""
    return _runs(database, _all().order_by(retrains.c.id.desc()).limit(limit))


def get(database: Engine, run_id: int) -> RetrainRecord | None:
    return next(iter(_runs(database, _all().filter_by(id=run_id))), None)


def claim(database: Engine, run_id: int, lease: float) -> bool:
    """Return True to the one caller that is to run a queued retrain."""
    return _change(database, run_id, "queued", state="running", lease_ends_at=Now() + lease)


def renew(database: Engine, run_id: int, lease: float, stage: str, fraction: float) -> bool:
    """Extend the lease. Return False if the run was marked as failed, and so must stop."""
    return _change(database, run_id, "running", lease_ends_at=Now() + lease, stage=stage, fraction=fraction)


def finish(database: Engine, run_id: int, state: State, message: str, model: str | None = None) -> None:
    done = {} if state == "failed" else {"fraction": 1}
    _change(database, run_id, "running", **_ending(state, message), **done, model=model)


def announce_worker(database: Engine) -> None:
    SharedState(database).put(_PRESENCE, True, SILENT_AFTER_SECONDS)


def worker_alive(database: Engine) -> bool:
    """Return whether a worker that can retrain has sent a recent heartbeat."""
    return bool(SharedState(database).get(_PRESENCE, bool))


def _all() -> Select[Any]:
    return select(*(retrains.c[name] for name in RetrainRecord._fields))


def _runs(database: Engine, query: Select[Any]) -> list[RetrainRecord]:
    _end_lapsed(database)
    with database.connect() as connection:
        return [RetrainRecord._make(row) for row in connection.execute(query)]


def _ending(state: State, message: str) -> dict[str, Any]:
    return {"state": state, "message": storable(message), "under_way": None, "finished_at": Now()}


def _change(database: Engine, run_id: int, expected: State, **values: Any) -> bool:
    with database.begin() as connection:
        return bool(connection.execute(update(retrains).filter_by(id=run_id, state=expected).values(values)).rowcount)


def _end_lapsed(database: Engine) -> None:
    lapsed = retrains.c.under_way & (retrains.c.lease_ends_at < Now())
    with database.connect() as connection:
        state = connection.execute(select(retrains.c.state).where(lapsed)).scalar()
    if state:
        with database.begin() as connection:
            connection.execute(update(retrains).where(lapsed).values(_ending("failed", _LAPSES[state])))
