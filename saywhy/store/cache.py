"""Answers from GitHub that every worker may reuse for a while. Losing one costs only a request."""

from collections.abc import Collection, Mapping

from sqlalchemy import Engine, delete, select

from saywhy.store.database import Now, upsert
from saywhy.store.schema import cache


def get(database: Engine, installation_id: int, key: str) -> str | None:
    return get_many(database, installation_id, [key]).get(key)


def get_many(database: Engine, installation_id: int, keys: Collection[str]) -> dict[str, str]:
    query = select(cache).filter_by(installation_id=installation_id).where(cache.c.key.in_(keys))
    with database.connect() as connection:
        return {row.key: row.value for row in connection.execute(query.where(cache.c.expires_at > Now()))}


def put(database: Engine, installation_id: int, key: str, value: str, seconds: float) -> None:
    put_many(database, installation_id, {key: value}, seconds)


def put_many(database: Engine, installation_id: int, values: Mapping[str, str], seconds: float) -> None:
    if not values:
        return
    statement = upsert(database, cache).values(installation_id=installation_id, expires_at=Now() + seconds)
    renewed = {"value": statement.excluded.value, "expires_at": statement.excluded.expires_at}
    statement = statement.on_conflict_do_update(index_elements=["installation_id", "key"], set_=renewed)
    with database.begin() as connection:
        connection.execute(statement, [{"key": key, "value": values[key]} for key in sorted(values)])


def drop(database: Engine, installation_id: int, key: str) -> None:
    with database.begin() as connection:
        connection.execute(delete(cache).filter_by(installation_id=installation_id, key=key))
