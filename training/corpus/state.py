"""The SQLite file in which a long job saves its progress, so that killing the job loses only the current step."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from saywhy.errors import SaywhyError

VERSION = 1


@contextmanager
def open_state(path: Path, schema: str) -> Iterator[sqlite3.Connection]:
    """Open or create the file, and lock it for this process. `with connection:` is one transaction."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SaywhyError(f"cannot write {path}: {error.strerror}") from None
    try:
        with closing(sqlite3.connect(path, timeout=0)) as connection:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            if connection.execute("PRAGMA user_version").fetchone()[0] > VERSION:
                raise SaywhyError(f"{path} was written by a newer saywhy; upgrade to go on with it")
            connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -48000;"
                "PRAGMA wal_autocheckpoint = 10000;"
                f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {VERSION}; COMMIT"
            )
            yield connection
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise SaywhyError(f"another saywhy is working on {path}") from None
        raise SaywhyError(f"cannot use {path}: {error}") from None
