"""`saywhy check --event`: judge what a GitHub Actions event brings."""

from pathlib import Path

import msgspec

from saywhy import git
from saywhy.cli.action.checkout import require
from saywhy.cli.action.facts import GitFacts
from saywhy.cli.configs import read_file
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.policy.judging import judge_plan
from saywhy.core.policy.plan import Plan, plan_merge_group, plan_pull_request, plan_push, pushed_commits
from saywhy.core.rewrite.case import Reworder
from saywhy.core.scoring import Scorer
from saywhy.core.verdict import Verdict
from saywhy.errors import SaywhyError
from saywhy.github.payloads import WorkflowEvent
from saywhy.render.findings import assumption

MAX_EVENT_BYTES = 25 * 2**20
"""GitHub's own limit on a payload."""
_LANDED = (
    "Some flagged commits have already landed on a protected branch, so do not reword them. "
    "A label in the config's `ignore.labels` lets such a pull request pass."
)
_UNREAD_PULL = (
    "The queued pull request could not be read, so its labels and its branch excuse nothing here. "
    "To have them count, give the job the permission `pull-requests: read`."
)


def verdicts(
    path: Path, config: Config, scorer: Scorer | None, reword: Reworder | None, notes: list[str]
) -> list[Verdict]:
    """Judge the event, and add to `notes` what had to be assumed."""
    event = read_event(path)
    facts = GitFacts(event)
    plan, commits = _plan(event, config, facts)
    if plan.landing and plan.landing.squash:
        notes.append(assumption(plan.landing))
    if event.merge_group and not plan.pull and not plan.ignored:
        notes.append(_UNREAD_PULL)
    judged = judge_plan(plan, commits, config, scorer, facts, reword=reword)
    if any(verdict.has_landed and verdict.commit.sha for verdict in judged):
        notes.append(_LANDED)
    return judged


def _plan(event: WorkflowEvent, config: Config, facts: GitFacts) -> tuple[Plan, list[Commit]]:
    if pull := event.pull_request:
        require(pull.base.sha, pull.head.sha)
        return plan_pull_request(config, facts, pull.proposal), facts.pull_commits(pull.proposal)
    if group := event.merge_group:
        require(group.base_sha, group.head_sha)
        commits = git.list_commits(git.resolve_range(f"{group.base_sha}..{group.head_sha}"))
        return plan_merge_group(config, facts, group.head_ref), commits
    if push := event.push:
        require(push.after)
        plan = plan_push(config, facts, push)
        return plan, pushed_commits(facts, push, plan)
    return Plan(), []


def read_event(path: Path) -> WorkflowEvent:
    if len(data := read_file(path, MAX_EVENT_BYTES + 1)) > MAX_EVENT_BYTES:
        raise SaywhyError(f"{path} is over the limit of {MAX_EVENT_BYTES:,} bytes.")
    try:
        return msgspec.json.decode(data, type=WorkflowEvent)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise SaywhyError(f"{path} is not a GitHub event: {error}") from None
