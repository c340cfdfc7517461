"""What `collect` has gathered. A page's commits, its counts and the position after it are saved in one transaction."""

import hashlib
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from saywhy.core.change import ChangeReader
from saywhy.core.commit import Commit
from saywhy.errors import SaywhyError
from saywhy.git import is_bot
from training.corpus.diffs import DIFFS_TABLE, load_diff, save_diff
from training.corpus.records import Record, fingerprint
from training.corpus.scrub import scrub
from training.corpus.state import open_state
from training.corpus.writing import record_writer

MAX_MESSAGE_CHARS = 100_000
KEPT = "messages"

# Many bots commit under an ordinary account. Dropping a person with a name like a bot's does little harm to a corpus.
_BOT_NAME = re.compile(r"(?:^|[\s._-])bot$|^(?:dependabot|greenkeeper|renovate|github[ -]actions?)\b", re.I)
_SCHEMA = f"""
{DIFFS_TABLE};
CREATE TABLE IF NOT EXISTS messages (fingerprint BLOB NOT NULL UNIQUE, repo TEXT, sha TEXT, message TEXT);
CREATE TABLE IF NOT EXISTS places (source TEXT PRIMARY KEY, head TEXT, position INTEGER, done INTEGER);
CREATE TABLE IF NOT EXISTS counts (name TEXT PRIMARY KEY, count INTEGER);
CREATE TABLE IF NOT EXISTS exported (digest BLOB)
"""


class Place(NamedTuple):
    """How far a history or a list of repositories has been read."""

    source: str
    head: str | None = None
    """The commit from which a history is read, so that new commits do not shift its pages."""
    position: int = 0
    done: bool = False


class Collection:
    def __init__(self, connection: sqlite3.Connection, out: Path) -> None:
        self._db = connection
        self._out = out
        self.counts = Counter(dict(connection.execute("SELECT name, count FROM counts")))

    def place(self, source: str) -> Place:
        row = self._db.execute("SELECT head, position, done FROM places WHERE source = ?", [source]).fetchone()
        return Place(source, *row) if row else Place(source)

    def add(
        self, repo: str, commits: Sequence[Commit], before: Place, room: int | None, changes: ChangeReader | None
    ) -> Place:
        """Add commits in order until `room` messages are kept, and advance the position past those that were read."""
        counts: Counter[str] = Counter()
        kept = []
        with self._db:
            for commit in commits:
                if counts[KEPT] == room:
                    break
                outcome = self._take(repo, commit)
                counts[outcome] += 1
                if outcome == KEPT:
                    kept.append(commit)
            for commit, change in zip(kept, changes(kept), strict=True) if changes else ():
                save_diff(self._db, str(commit.sha), change)
            after = before._replace(position=before.position + counts.total())
            self._record(after, counts)
        self.counts += counts
        return after

    def move(self, place: Place, counted_as: str | None = None) -> None:
        counts = Counter([counted_as] if counted_as else [])
        with self._db:
            self._record(place, counts)
        self.counts += counts

    def export(self) -> None:
        """Write every message to the output file."""
        self.check_output()
        with self._db:  # While no digest is recorded, the next run accepts either the old file or the new one.
            self._db.execute("DELETE FROM exported")
            self._db.execute("INSERT INTO exported VALUES (NULL)")
        rows = self._db.execute("SELECT message, repo, sha FROM messages ORDER BY rowid")
        has_diffs = bool(self._db.execute("SELECT 1 FROM diffs").fetchone())
        with record_writer(self._out, has_diffs) as write:
            for message, repo, sha in rows:
                write(Record(message, repo, sha, diff=load_diff(self._db, sha)))
        with self._db:
            self._db.execute("UPDATE exported SET digest = ?", [_digest(self._out)])

    def check_output(self) -> None:
        """Refuse to replace a file that holds someone's work, such as labels typed into it."""
        row = self._db.execute("SELECT digest FROM exported").fetchone()
        if self._out.exists() and (row is None or row[0] not in (None, _digest(self._out))):
            raise SaywhyError(f"{self._out} is not as `collect` left it; move it away or choose another --out")

    def _take(self, repo: str, commit: Commit) -> str:
        if (commit.parents or 0) > 1:
            return "merges"
        if commit.bot or is_bot(commit.author, commit.email) or _BOT_NAME.search(commit.author):
            return "by bots"
        if len(commit.message) > MAX_MESSAGE_CHARS:
            return "too long"
        if not (message := scrub(commit.message)):
            return "blank"
        row = (fingerprint(message), repo, commit.sha, message)
        is_new = self._db.execute("INSERT OR IGNORE INTO messages VALUES (?, ?, ?, ?)", row).rowcount
        return KEPT if is_new else "duplicates"

    def _record(self, place: Place, counts: Counter[str]) -> None:
        self._db.execute("INSERT OR REPLACE INTO places VALUES (?, ?, ?, ?)", place)
        self._db.executemany(
            "INSERT INTO counts VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET count = count + excluded.count",
            counts.items(),
        )


@contextmanager
def open_collection(out: Path) -> Iterator[Collection]:
    if out.exists() and not out.is_file():
        raise SaywhyError(f"{out} is not a file; give --out a name such as messages.jsonl.gz")
    with open_state(out.with_name(f"{out.name}.state"), _SCHEMA) as connection:
        collection = Collection(connection, out)
        collection.check_output()
        yield collection


def _digest(path: Path) -> bytes:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()
