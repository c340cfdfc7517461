"""Decide whether and how a push, a pull request or a merge group is judged."""

import re
from collections.abc import Collection
from typing import NamedTuple

from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.policy.facts import BranchPush, Facts
from saywhy.core.policy.landing import Landing, choose_landing, own_commits
from saywhy.core.policy.pull_request import Proposal, ignored_part
from saywhy.core.verdict import Stage

QUEUE_BRANCH = re.compile(r"(?:refs/heads/)?gh-readonly-queue/(?P<base>.+)/pr-(?P<number>[0-9]{1,9})-[0-9a-f]+")


class Plan(NamedTuple):
    stage: Stage = "landing"
    ignored: str | None = None
    """What the config ignores here, such as "the label wip"."""
    squashed_away: bool = False
    """Whether these are pushed commits that a squash merge will discard."""
    landed: bool = False
    """Whether these are commits that were pushed to the default branch or a protected one."""
    pull: Proposal | None = None
    """The pull request that is judged, or the one that a merge group adds."""
    landing: Landing | None = None
    """How the pull request will be merged. It is None for a push and for a merge group."""

    @property
    def skip_reason(self) -> str | None:
        if self.ignored:
            return f"the config ignores {self.ignored}"
        return "squashed away when its pull request merges" if self.squashed_away else None


def plan_pull_request(config: Config, facts: Facts, pull: Proposal) -> Plan:
    if ignored := ignored_part(config, pull):
        return Plan(ignored=ignored, pull=pull)
    return Plan("draft" if pull.draft else "landing", pull=pull, landing=_landing(config, facts, pull.base_branch))


def plan_merge_group(config: Config, facts: Facts, head_ref: str) -> Plan:
    """Plan a merge group. It adds one pull request to the previous group, and only its branch name says which."""
    queued = QUEUE_BRANCH.fullmatch(head_ref)
    if queued is None:
        return Plan()
    if pull := facts.pull(int(queued["number"])):
        return Plan(ignored=ignored_part(config, pull), pull=pull)
    return Plan(ignored=f"the branch {queued['base']}" if config.ignore.ignores_branch(queued["base"]) else None)


def plan_push(config: Config, facts: Facts, push: BranchPush) -> Plan:
    """Plan a push. A commit on the default branch or a protected one has landed, and any other is still a draft."""
    if config.ignore.ignores_branch(push.branch):
        return Plan(ignored=f"the branch {push.branch}")
    if push.branch == push.default_branch or facts.is_protected(push.branch):
        return Plan(landed=True)
    return Plan("draft", squashed_away=_landing(config, facts, push.default_branch).squash)


def pushed_commits(facts: Facts, push: BranchPush, plan: Plan) -> list[Commit]:
    """Return what a push adds to its branch, less what it takes from the default branch."""
    is_default = push.branch == push.default_branch
    # After a rebase, `before..after` would hold all that the default branch has gained.
    added = facts.commits_between(push.before, push.after) if push.before and (is_default or not push.forced) else None
    if is_default:
        return facts.commits_without_base(push) if added is None else added
    # A protected branch can be thousands of commits ahead, so it is compared only after a merge.
    if added is not None and plan.landed and own_commits(added) == added:
        return added
    ahead = facts.commits_ahead_of(push.default_branch, push.after)
    if ahead is None:
        return facts.commits_without_base(push) if added is None else added
    shas = {commit.sha for commit in ahead}
    return ahead if added is None else [commit for commit in added if commit.sha in shas]


def landed_among(facts: Facts, pull: Proposal, shas: Collection[str]) -> set[str]:
    """Return those of a pull request's commits that are already on the default branch or a protected one."""
    branch = None if pull.is_from_fork else pull.head_branch
    if branch and (branch == pull.default_branch or facts.is_protected(branch)):
        return set(shas)
    return facts.known_as_landed(shas)


def _landing(config: Config, facts: Facts, branch: str) -> Landing:
    settings = facts.merge_settings()
    return choose_landing(config.merge, settings, lambda: facts.ruleset_methods(branch), lambda: facts.habit(branch))
