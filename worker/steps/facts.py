"""The App's facts, which it reads from the API and caches."""

import functools
from collections.abc import Collection, Iterable, Sequence

from saywhy.core.change import Change
from saywhy.core.commit import Commit
from saywhy.core.evidence import MAX_SOURCE_LENGTH, RECENT_SUBJECTS
from saywhy.core.policy.description import find_template
from saywhy.core.policy.facts import BranchPush
from saywhy.core.policy.landing import Habit, habit_of
from saywhy.core.policy.merge_settings import MergeSettings
from saywhy.core.policy.pull_request import Proposal
from saywhy.github.errors import NotFound, Refused
from saywhy.github.repository import Comparison, Repository
from saywhy.store import landed
from worker.steps.diffs import DiffReader
from worker.steps.work import DAY, HOUR, Work

CACHE_SECONDS = 6 * HOUR
"""How long a branch's rulesets and the way that its pull requests landed are kept."""


class ApiFacts:
    """Answers the policy's questions for one job."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self.diffs = DiffReader(work)
        self._comparisons: dict[tuple[str, str], Comparison | None] = {}
        self._merged_pulls: dict[str, Proposal | None] = {}

    def comparison(self, base: str, head: str) -> Comparison | None:
        if (base, head) not in self._comparisons:
            try:
                self._comparisons[base, head] = self._work.repository.compare(base, head)
            except NotFound:
                self._comparisons[base, head] = None
        return self._comparisons[base, head]

    def commits_between(self, base: str, head: str) -> list[Commit] | None:
        comparison = self.comparison(base, head)
        return comparison.commits if comparison else None

    def commits_ahead_of(self, branch: str, head: str) -> list[Commit] | None:
        try:
            return self.commits_between(branch, head)
        except Refused:  # such as a branch that is thousands of commits ahead
            return None

    def commits_without_base(self, push: BranchPush) -> list[Commit]:
        return self._work.repository.latest_commits(push.after)

    def is_protected(self, branch: str) -> bool:
        return self._work.repository.is_protected(branch)

    def known_as_landed(self, shas: Collection[str]) -> set[str]:
        return landed.among(self._work.database, self._work.job.repository_id, shas)

    def pull(self, number: int) -> Proposal | None:
        try:
            return self._work.pull(number).proposal
        except Refused:
            return None

    def merged_pull(self, sha: str) -> Proposal | None:
        if sha not in self._merged_pulls:
            self._merged_pulls[sha] = self._work.repository.merged_pull(sha)
        return self._merged_pulls[sha]

    def merge_settings(self) -> MergeSettings:
        return self._work.state.get("merge-settings", MergeSettings) or MergeSettings()

    def remember_merge_settings(self, settings: MergeSettings | None) -> None:
        """Store the settings from a pull request's webhook, so that pushes and re-runs can use them too."""
        if settings not in (None, MergeSettings()) and settings != self.merge_settings():
            self._work.state.put("merge-settings", settings, 90 * DAY)

    def ruleset_methods(self, branch: str) -> frozenset[str]:
        fetch = functools.partial(self._work.repository.merge_methods, branch)
        return self._work.cached(self._key("rulesets", branch), frozenset[str], CACHE_SECONDS, fetch)

    def habit(self, branch: str) -> Habit:
        def fetch() -> Habit:
            return habit_of(self._work.repository.landed_pulls(branch) or [])

        return self._work.cached(self._key("habit", branch), Habit, CACHE_SECONDS, fetch)

    def forget_merge_method(self, branch: str) -> None:
        for name in ("rulesets", "habit"):
            self._work.forget(self._key(name, branch))

    def changes(self, commits: Sequence[Commit]) -> Iterable[Change | None]:
        return self.diffs.of_commits(commits)

    def pull_change(self, pull: Proposal) -> Change | None:
        return self.diffs.of_pull(pull)

    def recent_subjects(self, pull: Proposal) -> tuple[str, ...]:
        def fetch() -> tuple[str, ...]:
            try:
                commits = self._work.repository.latest_commits(pull.base_branch)
            except Refused:
                return ()
            return tuple(commit.message[:120].partition("\n")[0] for commit in commits[-RECENT_SUBJECTS:])

        return self._work.cached(self._key("subjects", pull.base_branch), tuple[str, ...], DAY, fetch)

    def template(self) -> str:
        def fetch() -> str:
            return next(filter(None, map(_template_of, self._work.with_organisation())), "")

        return self._work.cached(self._key("template"), str, DAY, fetch)

    def forget_template(self) -> None:
        self._work.forget(self._key("template"))

    def issue_text(self, number: int) -> str | None:
        return None if self._work.context.is_short_of_time() else self._work.repository.issue_text(number)

    def _key(self, name: str, branch: str = "") -> str:
        return f"{name}:{self._work.job.repository_id}:{branch}"


def _template_of(repository: Repository) -> str:
    def read(path: str) -> str:
        return (repository.file(path, MAX_SOURCE_LENGTH) or b"").decode("utf-8-sig", "replace")

    try:
        return find_template(read, repository.paths_in)
    except Refused:
        return ""
