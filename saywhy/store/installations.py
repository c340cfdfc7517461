"""Where the App is installed, and whether each installation's jobs may run."""

from typing import Any, NamedTuple

from sqlalchemy import Engine, and_, case, or_, select, update

from saywhy.service.jobs import PauseCause
from saywhy.store import retention
from saywhy.store.database import Now, storable, upsert
from saywhy.store.schema import installations, jobs

SUSPENDED_VERIFY_SECONDS = 600
"""How often GitHub is asked about a suspended installation, in case its `unsuspend` webhook is lost."""

_IS_PAUSED = installations.c.paused_until > Now()
_IS_INSTALLED = installations.c.removed_at.is_(None)
IS_ACTIVE = and_(_IS_INSTALLED, ~installations.c.suspended, ~_IS_PAUSED)


class HeldInstallation(NamedTuple):
    id: int
    account: str
    cause: str
    """This is suspended, rate_limit or access_denied."""
    reason: str
    seconds_left: float


def record(database: Engine, installation_id: int, account: str) -> None:
    _set(database, installation_id, account=account)


def request_verification(database: Engine, installation_id: int, delay: float = 0) -> None:
    """Have a worker ask GitHub whether the installation is suspended."""
    _set(database, installation_id, verify_at=Now() + delay)


def due_for_verification(database: Engine) -> list[int]:
    with database.connect() as connection:
        return [
            *connection.scalars(select(installations.c.id).where(_IS_INSTALLED, installations.c.verify_at <= Now()))
        ]


def suspend(database: Engine, installation_id: int) -> None:
    _set(database, installation_id, suspended=True, verify_at=Now() + SUSPENDED_VERIFY_SECONDS)


def unsuspend(database: Engine, installation_id: int) -> None:
    """Also end the pause that the suspension caused, and make the waiting jobs due. A rate limit stays."""
    was_denied = installations.c.suspended | (installations.c.pause_cause == "access_denied")
    this = update(installations).filter_by(id=installation_id)
    waiting = update(jobs).filter_by(installation_id=installation_id, state="queued").where(jobs.c.due_at > Now())
    with database.begin() as connection:
        if connection.execute(this.where(was_denied).values(suspended=False, paused_until=0, pauses=0)).rowcount:
            connection.execute(waiting.values(due_at=Now()))
        connection.execute(this.values(verify_at=None))


def remove(database: Engine, installation_id: int) -> None:
    """Stop an installation's jobs and the use of its corrections. `saywhy.store.retention` deletes its rows later."""
    _set(database, installation_id, removed_at=Now(), account="", shares_corrections=False, pause_reason=None)
    retention.run_soon(database)


def pause(database: Engine, installation_id: int, seconds: float, cause: PauseCause, reason: str) -> None:
    """Hold the installation's jobs. Several jobs that meet the same refusal at once count as one pause."""
    until = Now() + seconds
    statement = update(installations).filter_by(id=installation_id).where(installations.c.paused_until < until)
    pauses = installations.c.pauses + case((_IS_PAUSED, 0), else_=1)
    with database.begin() as connection:
        connection.execute(
            statement.values(paused_until=until, pause_cause=cause, pause_reason=storable(reason), pauses=pauses)
        )


def reset_pauses(database: Engine, installation_id: int) -> None:
    """Call this when a job has finished, so that the next pause is short again."""
    with database.begin() as connection:
        connection.execute(update(installations).filter_by(id=installation_id).where(~_IS_PAUSED).values(pauses=0))


def held(database: Engine) -> list[HeldInstallation]:
    """Return the installations whose jobs may not run now."""
    query = select(installations, (installations.c.paused_until - Now()).label("left"))
    query = query.where(_IS_INSTALLED, or_(installations.c.suspended, _IS_PAUSED)).order_by(installations.c.id)
    with database.connect() as connection:
        return [
            HeldInstallation(row.id, row.account, "suspended", "it is suspended on GitHub", 0)
            if row.suspended
            else HeldInstallation(
                row.id, row.account, row.pause_cause or "rate_limit", row.pause_reason or "", row.left
            )
            for row in connection.execute(query)
        ]


def share_corrections(database: Engine, installation_id: int, allowed: bool) -> None:
    statement = update(installations).filter_by(id=installation_id, removed_at=None)
    with database.begin() as connection:
        connection.execute(statement.values(shares_corrections=allowed))


def _set(database: Engine, installation_id: int, **values: Any) -> None:
    # GitHub never reuses an installation's id, so any event that arrives after a removal is out of date.
    statement = (
        upsert(database, installations)
        .values(id=installation_id, **values)
        .on_conflict_do_update(index_elements=["id"], set_=values, where=installations.c.removed_at.is_(None))
    )
    with database.begin() as connection:
        connection.execute(statement)
