"""Choose the texts in which a suggestion may look for the author's reason."""

import functools
import re

from saywhy.core.commit import Commit
from saywhy.core.evidence import DESCRIPTION, MAX_SOURCE_LENGTH, Evidence, Source
from saywhy.core.policy.facts import Facts
from saywhy.core.policy.pull_request import Proposal

MAX_SEARCHED = 250
"""Reasons are searched for at most this many flagged commits, because each makes the model score many passages."""
MAX_ISSUES = 5
MAX_TRACED = 20
"""The pull request of a landed commit is looked up for this many flagged commits."""

_CLOSES = re.compile(
    r"(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s{1,3}"
    r"(?:(?P<short>[\w.-]{1,40}/[\w.-]{1,100})?#|GH-|https?://[^/\s]{1,100}/(?P<long>[\w.-]{1,40}/[\w.-]{1,100})/issues/)"
    r"(?P<number>[0-9]{1,9})\b"
)


class PullEvidence:
    """The `evidence` of `judge` for the commits of one pull request: its description and the issues that it closes."""

    def __init__(self, facts: Facts, pull: Proposal, *, sole: bool) -> None:
        self._facts = facts
        self._pull = pull
        self._sole = sole
        self._searched: set[Commit] = set()
        self._issues: dict[int, str | None] = {}

    def __call__(self, commit: Commit) -> Evidence:
        if len(self._searched) >= MAX_SEARCHED and commit not in self._searched:
            return Evidence()
        self._searched.add(commit)
        description = self._pull.body.strip()[:MAX_SOURCE_LENGTH]
        sources = [Source(DESCRIPTION, description)] if description else []
        sources += self._closed_issues(f"{commit.message[:MAX_SOURCE_LENGTH]}\n{description}")
        template = self._template if description else ""
        return Evidence(self._pull.title, tuple(sources), template, self._sole, self._recent_subjects)

    @functools.cached_property
    def _recent_subjects(self) -> tuple[str, ...]:
        return self._facts.recent_subjects(self._pull)

    @functools.cached_property
    def _template(self) -> str:
        return self._facts.template()

    def _closed_issues(self, text: str) -> list[Source]:
        """Read only this repository's issues, because the token may see some that the pull request's readers cannot."""
        own = self._pull.repository.lower()
        matches = (m for m in _CLOSES.finditer(text) if (m["short"] or m["long"] or own).lower() == own)
        numbers = dict.fromkeys(int(match["number"]) for match in matches)
        for number in numbers:
            if number not in self._issues and len(self._issues) < MAX_ISSUES:
                self._issues[number] = self._facts.issue_text(number)
        found = ((number, self._issues.get(number)) for number in numbers)
        return [Source(f"issue #{number}", words[:MAX_SOURCE_LENGTH]) for number, words in found if words]


class LandedEvidence:
    """The `evidence` of `judge` for commits that have landed: that of the pull request that brought each."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._found: dict[str | None, Evidence] = {}

    def __call__(self, commit: Commit) -> Evidence:
        if commit.sha and commit.sha not in self._found and len(self._found) < MAX_TRACED:
            pull = self._facts.merged_pull(commit.sha)
            self._found[commit.sha] = PullEvidence(self._facts, pull, sole=True)(commit) if pull else Evidence()
        return self._found.get(commit.sha, Evidence())
