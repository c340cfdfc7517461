"""Store the workers' heartbeats."""

from typing import NamedTuple

from sqlalchemy import Engine, delete, select

from saywhy.store.database import Now, storable, upsert
from saywhy.store.schema import workers

HEARTBEAT_SECONDS = 5
SILENT_AFTER_SECONDS = 4 * HEARTBEAT_SECONDS


class Worker(NamedTuple):
    name: str
    model: str | None
    """This is None until it has loaded a model."""
    problem: str | None
    """Why it could not load its model, or why it takes no checks."""


def beat(database: Engine, worker: Worker) -> None:
    values = {"model": worker.model, "problem": worker.problem and storable(worker.problem), "seen_at": Now()}
    statement = upsert(database, workers).values(name=worker.name, **values)
    with database.begin() as connection:
        connection.execute(statement.on_conflict_do_update(index_elements=["name"], set_=values))


def leave(database: Engine, name: str) -> None:
    with database.begin() as connection:
        connection.execute(delete(workers).filter_by(name=name))


def alive(database: Engine) -> list[Worker]:
    query = select(workers.c.name, workers.c.model, workers.c.problem).order_by(workers.c.name)
    with database.connect() as connection:
        rows = connection.execute(query.where(workers.c.seen_at > Now() - SILENT_AFTER_SECONDS))
        return [Worker(*row) for row in rows]
