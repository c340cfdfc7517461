"""The browsers that are signed in to the admin pages."""

from sqlalchemy import Engine, delete, insert, select, update

from saywhy.store.database import Now, storable
from saywhy.store.schema import sessions


def start(database: Engine, key: str, seconds: float) -> None:
    with database.begin() as connection:
        connection.execute(insert(sessions).values(key=key, expires_at=Now() + seconds))


def is_open(database: Engine, key: str) -> bool:
    query = select(sessions.c.key).filter_by(key=key).where(sessions.c.expires_at > Now())
    with database.connect() as connection:
        return connection.scalar(query) is not None


def end(database: Engine, key: str) -> None:
    with database.begin() as connection:
        connection.execute(delete(sessions).filter_by(key=key))


def set_notice(database: Engine, key: str, text: str) -> None:
    """Store a line for the next page that this browser opens."""
    with database.begin() as connection:
        connection.execute(update(sessions).filter_by(key=key).values(notice=storable(text)))


def take_notice(database: Engine, key: str) -> str | None:
    with database.begin() as connection:
        notice: str | None = connection.scalar(select(sessions.c.notice).filter_by(key=key))
        if notice is not None:
            connection.execute(update(sessions).filter_by(key=key).values(notice=None))
    return notice
