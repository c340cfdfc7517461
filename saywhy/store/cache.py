"""Answers from GitHub that every worker may reuse for a while. Losing one costs only a request."""

from sqlalchemy import Engine, delete, select

from saywhy.store.database import Now, upsert
from saywhy.store.schema import cache


def get(database: Engine, installation_id: int, key: str) -> str | None:
    query = select(cache.c.value).filter_by(installation_id=installation_id, key=key)
    with database.connect() as connection:
        return connection.execute(query.where(cache.c.expires_at > Now())).scalar()


def put(database: Engine, installation_id: int, key: str, value: str, seconds: float) -> None:
    values = {"value": value, "expires_at": Now() + seconds}
    statement = upsert(database, cache).values(installation_id=installation_id, key=key, **values)
    with database.begin() as connection:
        connection.execute(statement.on_conflict_do_update(index_elements=["installation_id", "key"], set_=values))


def drop(database: Engine, installation_id: int, key: str) -> None:
    with database.begin() as connection:
        connection.execute(delete(cache).filter_by(installation_id=installation_id, key=key))
