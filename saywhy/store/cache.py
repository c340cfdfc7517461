"""Values that every worker may reuse for a while. Installation 0 holds what belongs to none."""

from sqlalchemy import Engine, delete, select

from saywhy.store.database import Now, upsert
from saywhy.store.schema import cache


def get(database: Engine, installation_id: int, key: str) -> str | None:
    query = select(cache.c.value).filter_by(installation_id=installation_id, key=key)
    with database.connect() as connection:
        return connection.execute(query.where(cache.c.expires_at > Now())).scalar()


def put(database: Engine, installation_id: int, key: str, value: str, seconds: float) -> None:
    _write(database, installation_id, key, value, seconds, replace=True)


def take_turn(database: Engine, key: str, seconds: float) -> bool:
    """True for one caller in each period, among all processes: for work that is due now and then."""
    return get(database, 0, key) is None and _write(database, 0, key, "", seconds, replace=False)


def drop(database: Engine, installation_id: int, key: str) -> None:
    with database.begin() as connection:
        connection.execute(delete(cache).filter_by(installation_id=installation_id, key=key))


def _write(database: Engine, installation_id: int, key: str, value: str, seconds: float, *, replace: bool) -> bool:
    entry = {"value": value, "expires_at": Now() + seconds}
    statement = (
        upsert(database, cache)
        .values(installation_id=installation_id, key=key, **entry)
        .on_conflict_do_update(
            index_elements=["installation_id", "key"],
            set_=entry,
            where=None if replace else cache.c.expires_at <= Now(),
        )
    )
    with database.begin() as connection:
        return connection.execute(statement.returning(cache.c.key)).first() is not None
