"""A database that commit 6f666f5 wrote, at revision 0001, with invented data in every table. `write.py` made it.

It is about acme/widgets, repository 1001 of installation 1. Pull request 1 has a good and a vague message, 2 was
accepted, 3 rejected and 4 overridden. The job of 5 has failed. The job of 6, a command and a push are queued.
"""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import MetaData, func, select, update

from saywhy.store.database import connect

REPOSITORY_ID = 1001


@pytest.fixture
def released_settings(either_settings):
    """Settings for that database, on SQLite and then on PostgreSQL. `open_database` migrates it."""
    engine = connect(either_settings)
    dump = Path(__file__).with_name(f"{engine.dialect.name}.sql").read_text()
    if engine.dialect.name == "sqlite":
        with closing(sqlite3.connect(engine.url.database)) as connection:
            connection.executescript(dump)
    else:
        with psycopg.connect(either_settings.database_url) as connection:
            connection.execute(dump)
    _move_to_the_present(engine)
    engine.dispose()
    return either_settings


def all_rows(engine):
    """Every row as a dictionary, by table, whatever the revision."""
    tables = MetaData()
    tables.reflect(engine)
    with engine.connect() as connection:
        return {
            name: [dict(row) for row in connection.execute(select(table).order_by(*table.primary_key)).mappings()]
            for name, table in tables.tables.items()
        }


def _move_to_the_present(engine):
    """Shift all times, so that nothing has expired however old the dump is."""
    tables = MetaData()
    tables.reflect(engine)
    with engine.begin() as connection:
        age = time.time() - connection.scalar(select(func.max(tables.tables["workers"].c.seen_at)))
        for table in tables.sorted_tables:
            for column in [column for column in table.c if column.name.endswith("_at")]:
                connection.execute(update(table).where(column > 0).values({column: column + age}))
