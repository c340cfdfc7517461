"""`saywhy corpus collect`: gather messages from GitHub's REST API and from local clones."""

import argparse
import contextlib
import itertools
import math
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from saywhy import git
from saywhy.cli.arguments import positive
from saywhy.core.change import ChangeReader
from saywhy.core.commit import Commit
from saywhy.errors import SaywhyError
from saywhy.git.diffs import commit_changes
from saywhy.github.client import PAGE_SIZE
from saywhy.github.errors import Unavailable
from saywhy.github.history import HistoryReader, ListedRepository, Unreadable
from saywhy.render.progress import Meter, meter, say
from training.corpus.collection import KEPT, Collection, Place, open_collection
from training.corpus.diffs import add_diffs_option
from training.corpus.options import repository_name
from training.corpus.remote import connect

_READ = "repositories"
_CLONE_STEP = 2000
_DROPPED = ("merges", "by bots", "duplicates", "blank", "too long")
_SKIPPED = ("empty", "blocked", "renamed", "missing", "forked", "unreadable")


class _LimitReached(Exception):
    """The corpus has as many messages as `--limit` asks for."""


def configure(parser: argparse.ArgumentParser) -> None:
    sources = parser.add_argument_group("sources (any mix)")
    many = {"nargs": "+", "action": "extend", "default": []}
    for flag, kind, metavar, summary in (
        ("--clone", Path, "DIR", "local repositories, from HEAD"),
        ("--repo", repository_name, "OWNER/NAME", "repositories on GitHub"),
        ("--org", str, "NAME", "the public repositories of organisations"),
    ):
        sources.add_argument(flag, type=kind, metavar=metavar, help=summary, **many)  # type: ignore[arg-type]
    sources.add_argument("--since", type=int, metavar="ID", help="all public repositories after this id")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=".jsonl or .csv, with .gz to compress")
    parser.add_argument("--limit", type=positive, metavar="N", help="stop when the file has N messages")
    parser.add_argument("--per-repo", type=positive, metavar="N", help="read only the newest N commits of each")
    parser.add_argument("--forks", action="store_true", help="read the forks that --org and --since list")
    add_diffs_option(parser, "by default only from clones, as on GitHub each costs a request")


def run(args: argparse.Namespace) -> int:
    uses_github = bool(args.repo or args.org or args.since is not None)
    if not (uses_github or args.clone):
        raise SaywhyError("name a source: --clone DIR, --repo OWNER/NAME, --org NAME or --since ID")
    if str(args.out) == "-":
        raise SaywhyError("--out must be a file, so that a stopped run can go on")
    with open_collection(args.out) as collection:
        try:
            with meter(args.limit) as progress, contextlib.suppress(_LimitReached):
                collector = Collector(collection, progress, args.limit, args.per_repo, args.forks, args.diffs)
                for folder in args.clone:
                    collector.read_clone(folder)
                if uses_github:
                    _read_github(collector, args)
        except (KeyboardInterrupt, SaywhyError):
            if collection.counts[KEPT]:
                _finish(collection, args.out)
                say("Stopped early. The same command goes on from here.")
            raise
        _finish(collection, args.out)
    return 0


class Collector:
    def __init__(
        self,
        collection: Collection,
        progress: Meter,
        limit: int | None,
        per_repo: int | None,
        forks: bool,
        diffs: bool | None,
    ) -> None:
        self._collection = collection
        self._progress = progress
        self._limit = limit
        self._per_repo = per_repo
        self._forks = forks
        self._diffs = diffs

    def read_clone(self, folder: Path) -> None:
        folder = folder.resolve()
        with contextlib.ExitStack() as stack:
            try:
                stack.enter_context(contextlib.chdir(folder))
                head = git.git("rev-list", "--ignore-missing", "--max-count=1", "HEAD", "--")
            # `--clone ~/src/*` usually includes a few folders that cannot be read.
            except (OSError, git.GitError) as error:
                self._count_once(f"missing {str(folder)!a}", "missing")
                say(f"Skipped {folder}: {getattr(error, 'strerror', error)}")
                return
            # A different HEAD or depth gives a different sequence of commits. Those seen before count as duplicates.
            place = self._collection.place(f"clone {str(folder)!a} {head} {self._per_repo}")
            if place.done:
                return
            if head:
                name = _clone_name()
                depth = [f"--max-count={self._per_repo}"] if self._per_repo else []
                commits = itertools.islice(git.read_commits([*depth, head]), place.position, None)
                while step := list(itertools.islice(commits, _CLONE_STEP)):
                    place = self._add(name, step, place, None if self._diffs is False else commit_changes)
            self._collection.move(place._replace(done=True), _READ if head else "empty")

    def read_repository(self, history: HistoryReader, name: str, *, just_listed: bool = False) -> None:
        key = name.casefold()
        place = self._collection.place(f"repo {key}")
        if place.done or place.position >= (self._per_repo or math.inf):
            return
        self._room()
        try:
            self._read_pages(history, name if just_listed else history.confirm_name(name), place)
        except Unreadable as error:
            self._count_once(f"{error.reason} {key}", error.reason)
            if not just_listed:
                say(f"Skipped {name}: {error}")
        except Unavailable as error:
            # An outage must stop the run, but one broken repository must not stop every later run too.
            if error.status is None or self._count_once(f"failed {key} {self._collection.counts[KEPT]}", None):
                raise
            self._count_once(f"unreadable {key}", "unreadable")
            say(f"Skipped {name}, which failed in two runs: {error}")

    def read_listing(self, history: HistoryReader, repositories: Iterator[ListedRepository]) -> None:
        for repository in repositories:
            if self._forks or not repository.fork:
                self.read_repository(history, repository.name, just_listed=True)
            else:
                self._count_once(f"forked {repository.name.casefold()}", "forked")

    def public_repositories(self, history: HistoryReader, since: int) -> Iterator[ListedRepository]:
        """Yield all public repositories, continuing after the last one that was finished."""
        place = self._collection.place(f"since {since} {self._per_repo} {self._forks}")
        self._room()
        while page := history.public_repositories(max(since, place.position)):
            for repository in page:
                yield repository
                place = place._replace(position=repository.id)
                self._collection.move(place)

    def _read_pages(self, history: HistoryReader, name: str, place: Place) -> None:
        changes = partial(map, lambda commit: history.change(name, commit.sha)) if self._diffs else None
        while not place.done and place.position < (self._per_repo or math.inf):
            self._room()
            pages, offset = divmod(place.position, PAGE_SIZE)
            page = history.commits(name, place.head, pages + 1)
            self._count_once(f"read {name.casefold()}", _READ)
            wanted = page.commits[offset : self._per_repo and self._per_repo - pages * PAGE_SIZE]
            if wanted:
                place = self._add(name, wanted, place._replace(head=place.head or wanted[0].sha), changes)
            if not wanted or (page.is_last and offset + len(wanted) == len(page.commits)):
                place = place._replace(done=True)
                self._collection.move(place)

    def _add(self, name: str, commits: list[Commit], place: Place, changes: ChangeReader | None) -> Place:
        after = self._collection.add(name, commits, place, self._room(), changes)
        counts = self._collection.counts
        self._progress.show(counts[KEPT], f"{counts[KEPT]:,} messages, now {name}")
        if after.position < place.position + len(commits):
            raise _LimitReached
        return after

    def _room(self) -> int | None:
        if self._limit is None:
            return None
        if (room := self._limit - self._collection.counts[KEPT]) <= 0:
            raise _LimitReached
        return room

    def _count_once(self, event: str, counted_as: str | None) -> bool:
        """Return whether this is counted for the first time, over all runs."""
        if is_first := not self._collection.place(event).done:
            self._collection.move(Place(event, done=True), counted_as)
        return is_first


def _read_github(collector: Collector, args: argparse.Namespace) -> None:
    history = connect()
    for name in args.repo:
        collector.read_repository(history, name)
    for organisation in args.org:
        collector.read_listing(history, history.repositories_of(organisation))
    if args.since is not None:
        collector.read_listing(history, collector.public_repositories(history, args.since))


def _clone_name() -> str:
    """Return `owner/name` from the URL of `origin`, or else the name of the folder."""
    url = git.git("config", "--default", "", "--get", "remote.origin.url").strip()
    if hosted := re.fullmatch(r"(?:(?!file:)\w+://[^/]+/|[^/:]+:(?!//))/?(.+?)(?:\.git)?/?", url):
        return hosted[1]
    root = Path(git.git("rev-parse", "--absolute-git-dir").strip())
    return root.parent.name if root.name == ".git" else root.name.removesuffix(".git")


def _finish(collection: Collection, out: Path) -> None:
    counts = collection.counts
    if not counts[KEPT]:
        raise SaywhyError(f"found no messages, so {out} was not written")
    collection.export()
    print(f"{out}: {counts[KEPT]:,} messages; repositories read: {counts[_READ]:,}")
    for title, names in (("Commits dropped", _DROPPED), ("Repositories skipped", _SKIPPED)):
        if parts := [f"{counts[name]:,} {name}" for name in names if counts[name]]:
            print(f"{title}: {', '.join(parts)}")
