"""The diffs that `collect` and `rebuild` keep in their state files, compressed."""

import argparse
import sqlite3
import zlib

from saywhy.core.change import Change
from saywhy.core.diff_parser import format_diff
from training.corpus.records import MAX_RECORD_CHARS

DIFFS_TABLE = "CREATE TABLE IF NOT EXISTS diffs (sha TEXT PRIMARY KEY, diff BLOB)"
"""A row without a diff marks a commit whose diff was requested but is not available."""


def add_diffs_option(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument("--diffs", action=argparse.BooleanOptionalAction, help=f"keep each commit's diff ({default})")


def save_diff(db: sqlite3.Connection, sha: str, change: Change | None) -> None:
    text = None if change is None else format_diff(change)
    packed = zlib.compress(text.encode(), 1) if text is not None and len(text) <= MAX_RECORD_CHARS // 4 else None
    db.execute("INSERT OR REPLACE INTO diffs VALUES (?, ?)", (sha, packed))


def load_diff(db: sqlite3.Connection, sha: str | None) -> str | None:
    row = db.execute("SELECT diff FROM diffs WHERE sha = ?", [sha]).fetchone()
    return zlib.decompress(row[0]).decode() if row and row[0] else None
