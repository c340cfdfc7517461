"""Open the database, SQLite or PostgreSQL, and hide the few places where they differ."""

import fcntl
from pathlib import Path
from typing import Any

from sqlalchemy import (
    Connection,
    Double,
    Engine,
    Table,
    create_engine,
    event,
    func,
    inspect,
    make_url,
    select,
    text,
)
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.expression import FunctionElement

from saywhy.errors import SaywhyError
from saywhy.service.settings import Settings

REVISION = "0006"
"""The newest migration. It is named here so that Alembic is not imported when the database is up to date."""

MIGRATIONS = Path(__file__).with_name("migrations")
_MIGRATION_LOCK = int.from_bytes(b"saywhy")


def open_database(settings: Settings) -> Engine:
    """Connect, and create or upgrade the tables."""
    engine = connect(settings)
    try:
        _migrate(engine)
    except DBAPIError as error:
        cause = str(error.orig).strip().splitlines()[0]
        raise SaywhyError(f"cannot open the database at {engine.url.set(query={})}: {cause}") from error
    return engine


def connect(settings: Settings) -> Engine:
    """Return an engine that connects on first use, for a process that must start while the database is down."""
    try:
        url = make_url(settings.database_url)
    except (ArgumentError, ValueError):
        url = make_url("unknown://")
    if url.get_backend_name() in ("postgresql", "postgres"):
        # An unresponsive database must not delay a delivery past GitHub's limit of ten seconds.
        limits = {"connect_timeout": "4", "tcp_user_timeout": "8000", "keepalives_idle": "30"}
        url = url.set(drivername="postgresql+psycopg", query={**limits, **url.query})
        return create_engine(url, hide_parameters=True, pool_pre_ping=True, pool_size=8, pool_timeout=8)
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise SaywhyError("SAYWHY_DATABASE_URL must be postgresql://USER@HOST/NAME or sqlite:///FILE")
    settings.private_dir()
    path = Path(str(url.database))
    try:
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise SaywhyError(f"cannot create the database {path}: {error.strerror}") from error
    engine = create_engine(url, hide_parameters=True, pool_size=8, connect_args={"timeout": 8})
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def upsert(database: Engine | Connection, table: Table) -> sqlite.Insert:
    """Return an insert that has `on_conflict_do_update` and `on_conflict_do_nothing` in either dialect."""
    if database.dialect.name == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)  # type: ignore[return-value]


def storable(value: str) -> str:
    """Return text that both databases can store. Neither takes a lone surrogate, and PostgreSQL refuses NUL."""
    return value.encode(errors="replace").decode().replace("\0", "\ufffd")


class Now(FunctionElement[float]):
    """The database's clock in epoch seconds, so that leases work between machines whose clocks differ."""

    type = Double()
    inherit_cache = True


@compiles(Now, "sqlite")
def _sqlite_now(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(Now, "postgresql")
def _postgresql_now(*_: Any, **__: Any) -> str:
    return "date_part('epoch', statement_timestamp())"


def _configure_sqlite(connection: Any, _record: object) -> None:
    connection.execute("PRAGMA synchronous = FULL")
    # The system caches the file too. By default, each of the pool's connections would keep another 2 MB of it.
    connection.execute("PRAGMA cache_size = -256")
    # Deleted messages must not stay readable in the file's free pages.
    connection.execute("PRAGMA secure_delete = ON")


def _migrate(engine: Engine) -> None:
    with engine.connect() as connection:
        if _revision(connection) == REVISION:
            return
        connection.rollback()
        if engine.dialect.name == "postgresql":
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            _upgrade(connection)
            return
        with Path(f"{engine.url.database}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            _upgrade(connection)


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.execute(text("SELECT version_num FROM alembic_version")).scalar()


def _upgrade(connection: Connection) -> None:
    from alembic import command, config, util

    alembic = config.Config(attributes={"connection": connection})
    alembic.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        command.upgrade(alembic, "head")
    except util.CommandError as error:
        raise SaywhyError(f"the database is from a newer saywhy; upgrade this one ({error})") from error
    connection.commit()
