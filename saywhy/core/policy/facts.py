"""What the policy needs to know about a repository. The App answers from the API, the Action from git and the event."""

from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from saywhy.core.change import Change
from saywhy.core.commit import Commit
from saywhy.core.policy.landing import Habit
from saywhy.core.policy.merge_settings import MergeSettings
from saywhy.core.policy.pull_request import Proposal


class BranchPush(Protocol):
    @property
    def branch(self) -> str: ...

    @property
    def default_branch(self) -> str: ...

    @property
    def before(self) -> str | None:
        """Return the branch's previous head, or None for a new branch."""

    @property
    def after(self) -> str: ...

    @property
    def forced(self) -> bool: ...


class Facts(Protocol):
    """Any answer may cost a request, so the policy asks only for what it needs."""

    def commits_between(self, base: str, head: str) -> list[Commit] | None:
        """Return `git log base..head`, oldest first, or None if the base is gone or shares no history."""

    def commits_ahead_of(self, branch: str, head: str) -> list[Commit] | None:
        """Return `commits_between` with the tip of a branch as the base."""

    def commits_without_base(self, push: BranchPush) -> list[Commit]:
        """Return the latest commits of a push that has nothing to be compared with, oldest first."""

    def is_protected(self, branch: str) -> bool: ...

    def known_as_landed(self, shas: Collection[str]) -> set[str]:
        """Return those of the commits that were seen on the default branch or a protected one."""

    def pull(self, number: int) -> Proposal | None:
        """Return a pull request, or None if it cannot be read."""

    def merged_pull(self, sha: str) -> Proposal | None:
        """Return the merged pull request that brought a commit, if one is known."""

    def merge_settings(self) -> MergeSettings: ...

    def ruleset_methods(self, branch: str) -> frozenset[str]:
        """Return those of merge, rebase and squash that the branch's rulesets allow."""

    def habit(self, branch: str) -> Habit: ...

    def changes(self, commits: Sequence[Commit]) -> Iterable[Change | None]: ...

    def pull_change(self, pull: Proposal) -> Change | None:
        """Return the whole diff of a pull request."""

    def recent_subjects(self, pull: Proposal) -> tuple[str, ...]:
        """Return the subjects of the latest commits on a pull request's base."""

    def template(self) -> str:
        """Return the pull request template, or an empty string."""

    def issue_text(self, number: int) -> str | None:
        """Return the title and the body of an issue that belongs to this repository."""
