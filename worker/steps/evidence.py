"""Fetch each commit's change, and the text that a suggestion is made from."""

import functools
import re
from collections.abc import Sequence

from saywhy.core.change import Change, FileChange, bounded_change
from saywhy.core.commit import Commit
from saywhy.core.evidence import DESCRIPTION, TEMPLATE_PATHS, Evidence, Source
from saywhy.github.errors import Refused, Unavailable
from saywhy.github.facts import Pull
from saywhy.github.repository import Repository
from worker.steps.work import DAY, HOUR, Work

MAX_DIFFS = 50
DIFF_ATTEMPTS = 4
"""One fewer than the runner makes before it reports that it could not check."""
MAX_SEARCHED = 250
"""Flagged commits whose reason is looked for, which costs the model many passages each."""
MAX_ISSUES = 5
MAX_TEXT_LENGTH = 20_000

_CLOSES = re.compile(
    r"(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s{1,3}"
    r"(?:(?P<short>[\w.-]{1,40}/[\w.-]{1,100})?#|GH-|https?://[^/\s]{1,100}/(?P<long>[\w.-]{1,40}/[\w.-]{1,100})/issues/)"
    r"(?P<number>[0-9]{1,9})\b"
)


class Gatherer:
    """Without a pull request, there are only the changes."""

    def __init__(self, work: Work, pull: Pull | None = None, *, sole: bool = True) -> None:
        self._work = work
        self._pull = pull
        self._sole = sole
        self._diffs_left = MAX_DIFFS
        self._searches_left = MAX_SEARCHED
        self.unread_diffs = 0
        self._issues: dict[int, Source | None] = {}

    def __call__(self, commit: Commit) -> Evidence:
        if self._pull is None or not self._searches_left:
            return Evidence()
        self._searches_left -= 1
        description = (self._pull.body or "").strip()[:MAX_TEXT_LENGTH]
        sources = [Source(DESCRIPTION, description)] if description else []
        sources += self._closed_issues(f"{commit.message[:MAX_TEXT_LENGTH]}\n{description}")
        return Evidence(self._pull.title, tuple(sources), self._template if description else "", self._sole)

    def changes(self, commits: Sequence[Commit]) -> list[Change | None]:
        return [bounded_change(self._files(commit)) or None for commit in commits]

    def _files(self, commit: Commit) -> tuple[FileChange, ...]:
        if self._diffs_left:
            self._diffs_left -= 1
            try:
                return self._work.repository.commit_files(commit.sha) if commit.sha else self._pull_files
            except Refused:  # a diff that is too large for GitHub to make
                return ()
            except Unavailable:  # an outage, or else a diff on which GitHub times out every time
                if self._may_try_again():
                    raise
                self._diffs_left = 0
        self.unread_diffs += commit.sha is not None
        return ()

    def _may_try_again(self) -> bool:
        key = f"diff-failures:{self._work.job.subject}"
        failures = (self._work.recall(key, int) or 0) + 1
        self._work.remember(key, failures, HOUR / 6)
        return failures < DIFF_ATTEMPTS

    @functools.cached_property
    def _pull_files(self) -> tuple[FileChange, ...]:
        return self._work.repository.pull_files(self._pull) if self._pull else ()

    def _closed_issues(self, text: str) -> list[Source]:
        """Of this repository only: the token may read others that the pull request's readers may not."""
        own = self._work.repository.name.lower()
        matches = (m for m in _CLOSES.finditer(text) if (m["short"] or m["long"] or own).lower() == own)
        numbers = dict.fromkeys(int(match["number"]) for match in matches)
        for number in numbers:
            if number not in self._issues and len(self._issues) < MAX_ISSUES:
                issue = self._work.repository.issue(number)
                words = f"{issue.title}\n\n{issue.body or ''}"[:MAX_TEXT_LENGTH] if issue else ""
                self._issues[number] = Source(f"issue #{number}", words) if words else None
        return [source for number in numbers if (source := self._issues.get(number))]

    @functools.cached_property
    def _template(self) -> str:
        for repository in self._work.with_organisation():
            fetch = functools.partial(_template_of, repository)
            if text := self._work.cached(f"template:{repository.name.lower()}", str, DAY, fetch):
                return text
        return ""


def _template_of(repository: Repository) -> str:
    try:
        found = next(filter(None, (repository.file(path, MAX_TEXT_LENGTH) for path in TEMPLATE_PATHS)), b"")
    except Refused:
        return ""
    return found.decode("utf-8-sig", "replace")
