"""Read diffs from GitHub."""

import functools
from collections.abc import Callable, Sequence

from saywhy.core.change import Change, FileChange, bounded_change
from saywhy.core.commit import Commit
from saywhy.core.policy.pull_request import Proposal
from saywhy.github.errors import Refused, Unavailable
from worker.steps.work import HOUR, Work

MAX_DIFFS = 50
DIFF_ATTEMPTS = 4
"""This is one fewer than the runner makes before it reports that it could not check."""


class DiffReader:
    def __init__(self, work: Work) -> None:
        self._work = work
        self._left = MAX_DIFFS
        self.unread = 0

    def of_commits(self, commits: Sequence[Commit]) -> list[Change | None]:
        return [self._read(functools.partial(self._work.repository.commit_files, str(c.sha))) for c in commits]

    def of_pull(self, pull: Proposal) -> Change | None:
        return self._read(lambda: self._work.repository.pull_files(pull))

    def _read(self, fetch: Callable[[], tuple[FileChange, ...]]) -> Change | None:
        if self._left:
            self._left -= 1
            try:
                return bounded_change(fetch()) or None
            except Refused:  # a diff that is too large for GitHub to make
                return None
            except Unavailable:  # an outage, or else a diff on which GitHub times out every time
                if self._may_try_again():
                    raise
                self._left = 0
        self.unread += 1
        return None

    def _may_try_again(self) -> bool:
        key = f"diff-failures:{self._work.job.subject}"
        failures = (self._work.state.get(key, int) or 0) + 1
        self._work.state.put(key, failures, HOUR / 6)
        return failures < DIFF_ATTEMPTS
