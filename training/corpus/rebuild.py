"""`saywhy corpus rebuild` and `index`. An index holds labels, but not other people's messages and diffs."""

import argparse
import os
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import msgspec

from saywhy.errors import SaywhyError
from saywhy.render.progress import meter, say
from training.corpus import fetching
from training.corpus.diffs import DIFFS_TABLE, add_diffs_option, load_diff, save_diff
from training.corpus.options import (
    REPOSITORY,
    add_files,
    add_force,
    refuse_to_replace,
    repository_name,
)
from training.corpus.records import SPLITS, Record, read_records
from training.corpus.remote import connect
from training.corpus.scrub import scrub
from training.corpus.split import split_paths, write_splits
from training.corpus.state import open_state
from training.corpus.writing import write_records

DATA = Path(__file__).parent.parent / "data"
INDEX = DATA / "index.csv.gz"
CONTRAST = DATA / "contrast.jsonl"

_SCHEMA = f"{DIFFS_TABLE}; CREATE TABLE IF NOT EXISTS messages (sha TEXT PRIMARY KEY, message TEXT)"
_SHA = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")

Fetch = Callable[[str, Sequence[str], bool], Generator[fetching.Batch, None, None]]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for `saywhy train`")
    parser.add_argument("--via", choices=("git", "api"), default="git", help="how to fetch (git)")
    parser.add_argument(
        "--git-url",
        default="https://github.com/{repo}.git",
        metavar="PATTERN",
        help="address or path of each repository, with {repo} for OWNER/NAME, or {name} (GitHub)",
    )
    parser.add_argument(
        "--repo",
        type=repository_name,
        nargs="+",
        action="extend",
        metavar="OWNER/NAME",
        help="fetch only these",
    )
    parser.add_argument("--index", default=INDEX, metavar="FILE", help="an index other than saywhy's own")
    add_diffs_option(parser, "by default if the index has marks that were given beside diffs")
    add_force(parser)


def run(args: argparse.Namespace) -> int:
    entries = [_checked(entry, args.index) for entry in read_records(args.index, key="sha")]
    chosen = _by_repository(entries, args.repo)
    state = args.out / "rebuild.state"
    paths = split_paths(args.out)
    contrast = args.out / CONTRAST.name
    diffs = any(entry.has_change_fields for entry in entries) if args.diffs is None else args.diffs
    with open_state(state, _SCHEMA) as db:
        known = {sha for (sha,) in db.execute("SELECT sha FROM messages")}
        if not known:
            refuse_to_replace([*paths.values(), contrast], args.force)
        if diffs:
            known &= {sha for (sha,) in db.execute("SELECT sha FROM diffs")}
        wanted = {repo: [sha for sha in shas if sha not in known] for repo, shas in chosen.items()}
        gone, unreachable = _fetch_all(db, {repo: shas for repo, shas in wanted.items() if shas}, _fetcher(args), diffs)
        if not db.execute("SELECT 1 FROM messages").fetchone():
            raise SaywhyError("no message could be fetched, so nothing was written")
        counts = write_splits(args.out, _with_messages(db, entries, diffs))
    write_records(contrast, read_records(CONTRAST))

    totals = Counter(entry.split or "train" for entry in entries)
    for split, path in paths.items():
        print(f"{path}: {counts[split]:,} of {totals[split]:,} messages")
    print(f"Commits that are gone from their repository: {gone:,}")
    if unreachable:
        print(
            f"Repositories that could not be read: {len(unreachable):,}, with {unreachable.total():,} commits. "
            "The same command tries them again."
        )
    return 1 if unreachable else 0


def configure_index(parser: argparse.ArgumentParser) -> None:
    add_files(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="such as index.csv.gz")
    add_force(parser)


def run_index(args: argparse.Namespace) -> int:
    refuse_to_replace([args.out], args.force)
    entries = []
    for path in args.files:
        stem = Path(path).name.partition(".")[0]
        for record in read_records(path, needs_text=False):
            split = record.split or (stem if stem in SPLITS else None)
            entries.append(
                msgspec.structs.replace(_checked(record, path), message="", diff=None, split=split, extra={})
            )
    entries.sort(
        key=lambda entry: (entry.repo, entry.what or 0, entry.why or 0, entry.routine or 0, entry.need or 0, entry.sha)
    )
    print(f"{args.out}: {write_records(args.out, entries):,} commits")
    return 0


def _checked(entry: Record, source: str | Path) -> Record:
    """Validate an entry. An index may come from anyone, and its fields go into URLs and git's arguments."""
    if not (REPOSITORY.fullmatch(entry.repo or "") and _SHA.fullmatch(entry.sha or "")):
        raise SaywhyError(
            f"{source}: an index needs a repo as OWNER/NAME and a full sha, not {entry.repo!r} and {entry.sha!r}"
        )
    return entry


def _by_repository(entries: Iterable[Record], only: Sequence[str] | None) -> dict[str, list[str]]:
    shas = defaultdict(list)
    for entry in entries:
        shas[str(entry.repo)].append(str(entry.sha))
    spelling = {repo.casefold(): repo for repo in shas}
    if absent := [name for name in only or () if name.casefold() not in spelling]:
        raise SaywhyError(f"the index has no commits of {', '.join(absent)}")
    return {repo: shas[repo] for repo in (spelling[name.casefold()] for name in only or shas)}


def _fetcher(args: argparse.Namespace) -> Fetch:
    if args.via == "api":
        return partial(fetching.by_api, connect())
    pattern: str = args.git_url
    if "{repo}" not in pattern and "{name}" not in pattern:
        raise SaywhyError("--git-url needs {repo} or {name} where each repository's name goes")
    if ":" not in pattern:
        pattern = str(Path(pattern).expanduser().absolute())
    # GitHub asks for a password when a repository is deleted, and git's errors must be in English to be recognised.
    os.environ.update(GIT_TERMINAL_PROMPT="0", LC_ALL="C")

    def fetch(repo: str, shas: Sequence[str], diffs: bool) -> Generator[fetching.Batch, None, None]:
        return fetching.by_git(pattern.replace("{repo}", repo).replace("{name}", repo.partition("/")[2]), shas, diffs)

    return fetch


def _fetch_all(
    db: sqlite3.Connection, wanted: dict[str, list[str]], fetch: Fetch, diffs: bool
) -> tuple[int, Counter[str]]:
    """Save the commits that can be fetched. Count those that no longer exist, and those of unreachable repositories."""
    gone = done = 0
    unreachable: Counter[str] = Counter()
    total = sum(map(len, wanted.values()))
    with meter(total) as progress:
        for repo, shas in wanted.items():
            left = set(shas)
            progress.show(done, f"{done:,} of {total:,} commits, now {repo}")
            try:
                with closing(fetch(repo, shas, diffs)) as batches:
                    for batch in batches:
                        _save(db, batch, diffs)
                        left -= batch.keys()
                        now = done + len(shas) - len(left)
                        progress.show(now, f"{now:,} of {total:,} commits, now {repo}")
                gone += len(left)
            except fetching.Unreachable as error:
                unreachable[repo] = len(left)
                say(f"Cannot read {repo}: {' '.join(str(error).split())}")
            done += len(shas)
    return gone, unreachable


def _save(db: sqlite3.Connection, batch: fetching.Batch, diffs: bool) -> None:
    with db:
        for sha, fetched in batch.items():
            db.execute("INSERT OR REPLACE INTO messages VALUES (?, ?)", (sha, scrub(fetched.message)))
            if diffs:
                save_diff(db, sha, fetched.change)


def _with_messages(db: sqlite3.Connection, entries: Iterable[Record], diffs: bool) -> Iterator[Record]:
    # Sorting by SHA makes any part of a file a random sample of it.
    for entry in sorted(entries, key=lambda entry: entry.sha or ""):
        if row := db.execute("SELECT message FROM messages WHERE sha = ?", [entry.sha]).fetchone():
            yield msgspec.structs.replace(entry, message=row[0], diff=load_diff(db, entry.sha) if diffs else None)
