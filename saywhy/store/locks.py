"""Locks that all processes share. Each one expires, so a process that dies holds none for long."""

import secrets

from sqlalchemy import Engine, delete, select

from saywhy.store.database import Now, upsert
from saywhy.store.schema import locks


def acquire(database: Engine, name: str, holder: str, seconds: float) -> bool:
    """Take a lock, or extend one that `holder` already has. Return False if another holder has it."""
    values = {"holder": holder, "expires_at": Now() + seconds}
    is_available = (locks.c.expires_at <= Now()) | (locks.c.holder == holder)
    statement = (
        upsert(database, locks)
        .values(name=name, **values)
        .on_conflict_do_update(index_elements=["name"], set_=values, where=is_available)
    )
    with database.begin() as connection:
        return connection.execute(statement.returning(locks.c.name)).first() is not None


def release(database: Engine, name: str) -> None:
    with database.begin() as connection:
        connection.execute(delete(locks).filter_by(name=name))


def holder_of(database: Engine, name: str) -> str | None:
    query = select(locks.c.holder).filter_by(name=name).where(locks.c.expires_at > Now())
    with database.connect() as connection:
        return connection.execute(query).scalar()


def once_every(database: Engine, name: str, seconds: float) -> bool:
    """Return True to one caller in each period, among all processes."""
    return holder_of(database, name) is None and acquire(database, name, secrets.token_hex(8), seconds)
