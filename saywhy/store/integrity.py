"""Find out whether an open database is undamaged and can still be written to."""

import secrets
import shutil
from pathlib import Path

from sqlalchemy import Engine, inspect
from sqlalchemy.exc import DBAPIError

from saywhy.errors import SaywhyError
from saywhy.store.coordination import SharedState
from saywhy.store.schema import metadata

# A few bytes could fit into a page that a full database already has.
_TEST_WRITE_BYTES = 256 * 1024


class DamagedDatabase(SaywhyError):
    pass


def verify_database(database: Engine) -> None:
    """Raise `SaywhyError` with the cause if it is damaged, full or read-only. This reads all of a SQLite file."""
    address = database.url.set(query={})
    if damage := _damage(database):
        raise DamagedDatabase(f"the database at {address} is damaged ({damage}); restore it from a backup")
    state = SharedState(database)
    try:
        state.put("test-write", secrets.token_hex(_TEST_WRITE_BYTES // 2), 0)
        state.drop("test-write")
    except DBAPIError as error:
        raise SaywhyError(f"cannot write to the database at {address}: {_first_line(error.orig)}") from error


def free_bytes(database: Engine) -> int | None:
    """Return the free space on a SQLite file's disk. PostgreSQL does not report its own, which gives None."""
    if database.dialect.name != "sqlite":
        return None
    return shutil.disk_usage(Path(str(database.url.database)).parent).free


def _damage(database: Engine) -> str | None:
    try:
        with database.connect() as connection:
            if missing := sorted(metadata.tables.keys() - inspect(connection).get_table_names()):
                return f"missing tables: {', '.join(missing)}"
            if database.dialect.name != "sqlite":
                return None
            report = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar_one()
    except DBAPIError as error:
        return _first_line(error.orig)
    return None if report == "ok" else " ".join(report.replace("*** in database main ***", "").split())


def _first_line(error: BaseException | None) -> str:
    return str(error).strip().partition("\n")[0]
