"""The Action's facts: from git and the event, and from the API where the job's token allows it.

Of the event's text only commit ids and branch names reach git, and only as whole arguments.
"""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from saywhy import git
from saywhy.cli.action.checkout import branch_tip, obtain
from saywhy.core.change import Change
from saywhy.core.commit import Commit
from saywhy.core.policy.description import find_template
from saywhy.core.policy.facts import BranchPush
from saywhy.core.policy.landing import MERGE_METHODS, RECENT, Habit, habit_of, habit_of_commits
from saywhy.core.policy.merge_settings import MergeSettings
from saywhy.core.policy.pull_request import Proposal
from saywhy.git.diffs import change_between, commit_changes
from saywhy.github.errors import GitHubError, Refused
from saywhy.github.payloads import WorkflowEvent

if TYPE_CHECKING:
    from saywhy.github.repository import Repository

T = TypeVar("T")


class GitFacts:
    def __init__(self, event: WorkflowEvent) -> None:
        self._event = event

    @cached_property
    def _api(self) -> "Repository | None":
        """Return the API client. PyGithub is imported on first use, because the import is slow on a fresh runner."""
        url, token = os.environ.get("GITHUB_API_URL"), os.environ.get("GITHUB_TOKEN")
        name = self._event.repository.full_name or os.environ.get("GITHUB_REPOSITORY")
        if not (url and token and name):
            return None
        from saywhy.github.client import Client
        from saywhy.github.repository import Repository

        return Repository(Client.with_token(url, token), name)

    def pull_commits(self, pull: Proposal) -> list[Commit]:
        git.resolve_range(f"{pull.base_sha}..{pull.head_sha}")  # raises if the two share no history
        return git.list_commits([pull.head_sha, *(f"^{base}" for base in _bases(pull))])

    def commits_between(self, base: str, head: str) -> list[Commit] | None:
        is_related = obtain(base) and git.ask("merge-base", base, head)
        return git.list_commits([head, f"^{base}"]) if is_related else None

    def commits_ahead_of(self, branch: str, head: str) -> list[Commit] | None:
        tip = branch_tip(branch)
        return self.commits_between(tip, head) if tip else None

    def commits_without_base(self, push: BranchPush) -> list[Commit]:
        from saywhy.github.client import PAGE_SIZE

        listed = self._event.commits
        return git.list_commits([push.after, f"^{listed[0].id}^@" if listed else f"--max-count={PAGE_SIZE}"])

    def is_protected(self, branch: str) -> bool:
        if self._event.ref == f"refs/heads/{branch}" and "GITHUB_REF_PROTECTED" in os.environ:
            return os.environ["GITHUB_REF_PROTECTED"] == "true"
        return bool(self._ask(lambda api: api.is_protected(branch)))

    def known_as_landed(self, shas: Collection[str]) -> set[str]:
        pull, tip = self._event.pull_request, branch_tip(self._event.repository.default_branch)
        if not (pull and tip):
            return set()
        return set(shas) - set(git.git("rev-list", pull.head.sha, f"^{tip}", "--").split())

    def pull(self, number: int) -> Proposal | None:
        return self._ask(lambda api: api.pull(number, self._event.repository.id).proposal)

    def merged_pull(self, sha: str) -> Proposal | None:
        return self._ask(lambda api: api.merged_pull(sha))

    def merge_settings(self) -> MergeSettings:
        pull = self._event.pull_request
        return ((pull and pull.base.repo) or self._event.repository).merge_settings

    def ruleset_methods(self, branch: str) -> frozenset[str]:
        methods = self._ask(lambda api: api.merge_methods(branch))
        return MERGE_METHODS if methods is None else methods

    def habit(self, branch: str) -> Habit:
        if (landed := self._ask(lambda api: api.landed_pulls(branch))) is not None:
            return habit_of(landed)
        pull = self._event.pull_request
        tip = pull.base.sha if pull else branch_tip(branch)
        return habit_of_commits([*git.read_commits(["--first-parent", f"--max-count={RECENT}", tip])] if tip else [])

    def changes(self, commits: Sequence[Commit]) -> Iterable[Change | None]:
        return commit_changes(commits)

    def pull_change(self, pull: Proposal) -> Change | None:
        return change_between(git.git("merge-base", pull.head_sha, *_bases(pull)), pull.head_sha)

    def recent_subjects(self, pull: Proposal) -> tuple[str, ...]:
        return git.recent_subjects(pull.base_sha)

    def template(self) -> str:
        """Read the template from the default branch, as GitHub does, or else from the base."""
        pull = self._event.pull_request
        tips = filter(None, [branch_tip(self._event.repository.default_branch), pull.base.sha if pull else None])
        return next(filter(None, map(_template_at, tips)), "")

    def issue_text(self, number: int) -> str | None:
        return self._ask(lambda api: api.issue_text(number))

    def is_public(self, name: str) -> bool:
        """Return whether another repository is known to be public."""
        from saywhy.github.repository import Repository

        return bool(self._ask(lambda api: Repository(api.client, name).is_public()))

    def _ask(self, question: Callable[["Repository"], T]) -> T | None:
        """Return the API's answer, or None if there is no token, it lacks the permission, or GitHub is down."""
        try:
            return question(self._api) if self._api else None
        except GitHubError as error:
            if not isinstance(error, Refused):
                self._api = None  # Every further request would wait for the same failure.
            return None


def _template_at(tip: str) -> str:
    def paths_in(folder: str) -> list[str]:
        return (git.ask("ls-tree", "--full-tree", "--name-only", "-z", tip, "--", f"{folder}/") or "").split("\0")[:-1]

    return find_template(lambda path: git.ask("cat-file", "blob", f"{tip}:{path}"), paths_in)


def _bases(pull: Proposal) -> list[str]:
    """Return the bases to compare with. The event's base can be older than what the author has since merged in."""
    tip = branch_tip(pull.base_branch)
    if tip and git.count_commits([pull.head_sha, f"^{pull.base_sha}", f"^{tip}"]):
        return [pull.base_sha, tip]
    return [pull.base_sha]
