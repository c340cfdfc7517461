"""`saywhy check --event`: judge what a GitHub Actions event brings, by a config that the event cannot change."""

import argparse
from pathlib import Path

import msgspec

from saywhy import git
from saywhy.cli import judging
from saywhy.cli.action.checkout import FULL_CHECKOUT, branch_tip, require
from saywhy.cli.action.facts import GitFacts
from saywhy.core.commit import Commit
from saywhy.core.config.parsing import MAX_CONFIG_BYTES, parse_config
from saywhy.core.config.schema import CONFIG_PATHS, Config
from saywhy.core.policy.judging import judge_plan
from saywhy.core.policy.plan import Plan, plan_merge_group, plan_pull_request, plan_push, pushed_commits
from saywhy.core.rewrite.case import Reworder
from saywhy.core.scoring import Scorer
from saywhy.core.verdict import Verdict
from saywhy.errors import ConfigError, SaywhyError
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


def load_config(args: argparse.Namespace) -> tuple[Config, str]:
    """As `judging.load_config`, but from the base of a pull request or merge group, or a push's default branch."""
    if args.config:
        return judging.load_config(args)
    try:
        base = _trusted_commit(_read(args.event))
    except SaywhyError as error:
        # The checkout's config may not loosen the check, but it may well keep a required one from passing unread.
        raise ConfigError(str(error), enforcing=judging.load_config(args)[0].mode == "enforce") from None
    config, source = Config(), "the defaults"
    if base and (found := git.git("ls-tree", "--full-tree", "--name-only", base, "--", *CONFIG_PATHS).split()):
        path = min(found, key=CONFIG_PATHS.index)
        source = f"{path} at {base[:8]}"
        with git.start("cat-file", "blob", f"{base}:{path}") as process:
            assert process.stdout
            data = process.stdout.read(MAX_CONFIG_BYTES + 1)
        if process.returncode and len(data) <= MAX_CONFIG_BYTES:
            raise ConfigError(f"{source} could not be fetched. {FULL_CHECKOUT}", enforcing=True)
        config = parse_config(data, source)
    return config.at_strictness(args.strictness), source


def verdicts(
    path: Path, config: Config, scorer: Scorer | None, reword: Reworder | None, notes: list[str]
) -> list[Verdict]:
    """Judge the event, and add to `notes` what had to be assumed."""
    event = _read(path)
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


def _trusted_commit(event: WorkflowEvent) -> str | None:
    pull, group = event.pull_request, event.merge_group
    if base := pull.base.sha if pull else group.base_sha if group else None:
        require(base)
        return base
    if not event.push:
        return None
    require(event.after)
    if tip := branch_tip(event.repository.default_branch):
        return tip
    raise SaywhyError(f"The default branch, which holds the config, could not be fetched. {FULL_CHECKOUT}")


def _read(path: Path) -> WorkflowEvent:
    if len(data := judging.read_file(path, MAX_EVENT_BYTES + 1)) > MAX_EVENT_BYTES:
        raise SaywhyError(f"{path} is over the limit of {MAX_EVENT_BYTES:,} bytes.")
    try:
        return msgspec.json.decode(data, type=WorkflowEvent)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise SaywhyError(f"{path} is not a GitHub event: {error}") from None
