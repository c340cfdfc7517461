"""Values that one job or process leaves for another. Unlike cached values, they cannot be read from GitHub again."""

from typing import TypeVar

import msgspec
from sqlalchemy import Engine, delete, select

from saywhy.store.database import Now, upsert
from saywhy.store.schema import coordination

T = TypeVar("T")


class SharedState:
    """The values about one repository. Without the ids, they are about the service as a whole."""

    def __init__(self, database: Engine, installation_id: int = 0, repository_id: int = 0) -> None:
        self._database = database
        self._installation_id = installation_id
        self._repository_id = repository_id

    def get(self, key: str, kind: type[T]) -> T | None:
        query = select(coordination.c.value).filter_by(repository_id=self._repository_id, key=key)
        with self._database.connect() as connection:
            text = connection.scalar(query.where(coordination.c.expires_at > Now()))
        return None if text is None else msgspec.json.decode(text, type=kind)

    def put(self, key: str, value: object, seconds: float) -> None:
        values = {
            "installation_id": self._installation_id,
            "value": msgspec.json.encode(value).decode(),
            "expires_at": Now() + seconds,
        }
        statement = upsert(self._database, coordination).values(repository_id=self._repository_id, key=key, **values)
        with self._database.begin() as connection:
            connection.execute(statement.on_conflict_do_update(index_elements=["repository_id", "key"], set_=values))

    def drop(self, key: str) -> None:
        with self._database.begin() as connection:
            connection.execute(delete(coordination).filter_by(repository_id=self._repository_id, key=key))
