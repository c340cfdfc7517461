"""Values that every worker may reuse for a while. Installation 0 holds what belongs to none."""

from sqlalchemy import ColumnElement, Engine, delete, select

from saywhy.store.database import Now, upsert
from saywhy.store.schema import cache

_EXPIRED = cache.c.expires_at <= Now()


def get(database: Engine, installation_id: int, key: str) -> str | None:
    query = select(cache.c.value).filter_by(installation_id=installation_id, key=key)
    with database.connect() as connection:
        return connection.execute(query.where(cache.c.expires_at > Now())).scalar()


def put(database: Engine, installation_id: int, key: str, value: str, seconds: float) -> None:
    _write(database, installation_id, key, value, seconds, replacing=None)


def take_turn(database: Engine, key: str, seconds: float) -> bool:
    """True for one caller in each period, among all processes: for work that is due now and then."""
    return get(database, 0, key) is None and _write(database, 0, key, "", seconds, replacing=_EXPIRED)


def hold(database: Engine, installation_id: int, key: str, holder: str, seconds: float) -> bool:
    """Take a lock among all processes, until it is dropped or expires. Its holder may take it again."""
    return _write(database, installation_id, key, holder, seconds, replacing=_EXPIRED | (cache.c.value == holder))


def drop(database: Engine, installation_id: int, key: str) -> None:
    with database.begin() as connection:
        connection.execute(delete(cache).filter_by(installation_id=installation_id, key=key))


def _write(
    database: Engine, installation_id: int, key: str, value: str, seconds: float, replacing: ColumnElement[bool] | None
) -> bool:
    entry = {"value": value, "expires_at": Now() + seconds}
    statement = (
        upsert(database, cache)
        .values(installation_id=installation_id, key=key, **entry)
        .on_conflict_do_update(index_elements=["installation_id", "key"], set_=entry, where=replacing)
    )
    with database.begin() as connection:
        return connection.execute(statement.returning(cache.c.key)).first() is not None
