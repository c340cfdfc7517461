"""Read diffs from GitHub, several at a time. A diff is kept only in memory, and is never stored or logged."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context

from saywhy.core.change import Change, FileChange, bounded_change
from saywhy.core.commit import Commit
from saywhy.core.policy.landing import own_commits
from saywhy.core.policy.pull_request import Proposal
from saywhy.github.errors import Refused, Unavailable
from saywhy.github.repository import Repository
from worker.steps.diff_cache import Diff, DiffCache
from worker.steps.work import HOUR, Work

MAX_DIFFS = 100
"""The diffs of this many of a job's commits are read, newest first."""
MAX_EXTRA_PAGES = 50
"""One answer holds 300 of a commit's files. A job makes this many requests for further files."""
DIFF_ATTEMPTS = 4
"""This is one fewer than the runner makes before it reports that it could not check."""
CACHE_BYTES = 1_000_000
"""Compressed, this holds several hundred diffs of a usual size."""
_AT_ONCE = 12

Fetch = Callable[[Repository], Sequence[FileChange] | None]

_recent = DiffCache(CACHE_BYTES)


class DiffReader:
    """Reads the diffs of one job. In `unread` and `patch_ids`, the key None stands for the whole pull request."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._known: dict[str, Diff] = {}
        self._within_cap: set[str | None] = set()
        self._extra_pages = threading.Semaphore(MAX_EXTRA_PAGES)
        self._failures: list[Unavailable] = []
        self._failed_attempts: int | None = None
        self.unread: set[str | None] = set()
        self.patch_ids: dict[str | None, str] = {}

    def limit_to(self, commits: Sequence[Commit]) -> None:
        """Choose the commits whose diffs may be read, from all of the job's commits, oldest first."""
        self._within_cap = {commit.sha for commit in own_commits(commits)[-MAX_DIFFS:]}

    def of_commits(self, commits: Sequence[Commit]) -> Iterator[Change | None]:
        """Start the requests, and return their results as they are asked for."""

        def fetch(sha: str) -> Fetch:
            return lambda repository: repository.commit_files(sha, self._may_read_page)

        shas = [str(commit.sha) for commit in commits if commit.sha in self._within_cap]
        readings = self._start({sha: fetch(sha) for sha in shas})
        return self._results([(commit.sha, readings.get(str(commit.sha))) for commit in commits])

    def of_pull(self, pull: Proposal) -> Change | None:
        name = f"{pull.base_sha}...{pull.head_sha}"
        readings = self._start({name: lambda repository: repository.pull_files(pull)})
        (change,) = self._results([(None, readings[name])])
        return change

    def _start(self, fetches: dict[str, Fetch]) -> dict[str, Future[Diff | None]]:
        """Read in threads that end with the last request, so that one job's diffs never wait for another's."""
        if self._failed_attempts is None:
            self._failed_attempts = self._work.state.get(self._failures_key, int) or 0
        pool = ThreadPoolExecutor(_AT_ONCE, "diffs")
        try:
            return {name: pool.submit(copy_context().run, self._read, name, fetch) for name, fetch in fetches.items()}
        finally:
            pool.shutdown(wait=False)

    def _read(self, name: str, fetch: Fetch) -> Diff | None:
        key = f"{self._work.job.repository_id}:{name}"
        diff = self._known.get(name) or _recent.get(key)
        if diff is None and (diff := self._fetch(fetch)) and diff.change:
            _recent.put(key, diff)
        if diff:
            self._known[name] = diff
        return diff

    def _fetch(self, fetch: Fetch) -> Diff | None:
        if len(self._failures) >= _AT_ONCE or self._work.context.is_short_of_time():
            return None
        try:
            files = fetch(self._work.repository_for_this_thread())
        except Refused:  # such as a diff that is too large for GitHub to make
            return None
        except Unavailable as error:  # an outage, or a diff on which GitHub times out every time
            self._failures.append(error)
            return None
        return None if files is None else Diff(bounded_change(files), patch_id(files))

    def _results(self, readings: list[tuple[str | None, Future[Diff | None] | None]]) -> Iterator[Change | None]:
        try:
            diffs = [(sha, reading.result() if reading else None) for sha, reading in readings]
        finally:
            for _, reading in readings:
                if reading:
                    reading.cancel()
        attempts = (self._failed_attempts or 0) + 1
        if self._failures and attempts < DIFF_ATTEMPTS:
            self._work.state.put(self._failures_key, attempts, HOUR)
            raise self._failures[0]
        self.unread.update(sha for sha, diff in diffs if diff is None)
        self.patch_ids.update((sha, diff.patch_id) for sha, diff in diffs if diff)
        yield from (diff.change if diff else None for _, diff in diffs)

    def _may_read_page(self) -> bool:
        return not self._work.context.is_short_of_time() and self._extra_pages.acquire(blocking=False)

    @property
    def _failures_key(self) -> str:
        return f"diff-failures:{self._work.job.subject}:{self._work.job.delivery_id}"


def patch_id(files: Iterable[FileChange]) -> str:
    """Hash the changed lines without their numbers and context, so that a rebase keeps the id."""
    digest = hashlib.sha256()
    for file in sorted(files):
        lines = [line for line in file.patch.split("\n") if line.startswith(("+", "-"))]
        digest.update(repr((file.path, file.status, file.previous_path, file.added, file.removed, lines)).encode())
    return digest.hexdigest()
