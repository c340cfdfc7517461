"""Where the App is installed, and whether each installation's jobs may run."""

from typing import Any

from sqlalchemy import Engine, case, exists, update

from saywhy.store import retention
from saywhy.store.database import Now, upsert
from saywhy.store.schema import installations, jobs

LATE_DELIVERY_SECONDS = 3600


def record(database: Engine, installation_id: int, account: str) -> None:
    _set(database, installation_id, account=account)


def suspend(database: Engine, installation_id: int) -> None:
    _set(database, installation_id, suspended=True, paused_until=Now() + LATE_DELIVERY_SECONDS)


def unsuspend(database: Engine, installation_id: int) -> None:
    _set(database, installation_id, suspended=False, paused_until=0)


def resume_those_heard_from(database: Engine) -> None:
    """GitHub sends nothing for a suspended installation, so a later delivery means a missed `unsuspend`."""
    heard_from = exists().where(
        jobs.c.installation_id == installations.c.id, jobs.c.received_at > installations.c.paused_until
    )
    with database.begin() as connection:
        connection.execute(update(installations).where(installations.c.suspended, heard_from).values(suspended=False))


def remove(database: Engine, installation_id: int) -> None:
    """Stop its jobs and the use of its corrections now. `saywhy.store.retention` deletes its rows."""
    _set(database, installation_id, removed_at=Now(), account="", shares_corrections=False)
    retention.run_soon(database)


def pause(database: Engine, installation_id: int, seconds: float) -> None:
    until, current = Now() + seconds, installations.c.paused_until
    statement = update(installations).filter_by(id=installation_id)
    with database.begin() as connection:
        connection.execute(statement.values(paused_until=case((current > until, current), else_=until)))


def share_corrections(database: Engine, installation_id: int, allowed: bool) -> None:
    statement = update(installations).filter_by(id=installation_id, removed_at=None)
    with database.begin() as connection:
        connection.execute(statement.values(shares_corrections=allowed))


def _set(database: Engine, installation_id: int, **values: Any) -> None:
    # GitHub never reuses an id, so whatever arrives after a removal is late.
    statement = (
        upsert(database, installations)
        .values(id=installation_id, **values)
        .on_conflict_do_update(index_elements=["id"], set_=values, where=installations.c.removed_at.is_(None))
    )
    with database.begin() as connection:
        connection.execute(statement)
