"""Give the commits of a push their statuses."""

from saywhy.core.commit import Commit
from saywhy.core.config.loaded import LoadedConfig
from saywhy.core.config.schema import CONFIG_PATHS
from saywhy.core.policy.description import TEMPLATE_NAME
from saywhy.core.policy.plan import plan_push, pushed_commits
from saywhy.github.errors import Refused
from saywhy.github.payloads import Pull
from saywhy.github.publisher import Status
from saywhy.service.jobs import PullRequest, Push, RetryLater
from saywhy.store import landed
from saywhy.store import statuses as stored
from saywhy.store.statuses import OWED, UNSURE, Posted
from worker.reports import status as wording
from worker.result import Result
from worker.steps import configs, records, statuses
from worker.steps.facts import ApiFacts
from worker.steps.judging import judged
from worker.steps.rulings import decided
from worker.steps.work import Work

QUOTA_KEPT_FOR_CHECKS = 0.2
"""Pushes wait while less than this share of the installation's hourly requests is left."""


def handle(work: Work, push: Push) -> None:
    work.repository.confirm_name(work.job.repository_id)
    if wait := work.repository.client.seconds_until_quota(QUOTA_KEPT_FOR_CHECKS):
        if push.branch == push.default_branch:
            configs.forget(work)
        raise RetryLater("the remaining requests are kept for checks and reviews", wait + 1, counts=False)
    try:
        wanted = _wanted(work, push)
    except Refused as error:
        wanted = _unchecked(work, push, configs.best_known(work), str(error))
    _queue(work, push, wanted)


def give_up(work: Work, push: Push, reason: str) -> None:
    if push.branch == push.default_branch:
        configs.forget(work)
    head = stored.known(work.database, work.job.repository_id, [push.after]).get(push.after)
    if head is None or (head.state == UNSURE and head.number is None):
        statuses.queue(work, _unchecked(work, push, configs.best_known(work), reason), {})


def _wanted(work: Work, push: Push) -> dict[str, Status]:
    facts = ApiFacts(work)
    if push.forced:
        _drop_superseded(work, facts, push)
    if push.branch == push.default_branch:
        _forget_changed_files(work, facts, push)
    loaded = configs.load(work)
    plan = plan_push(loaded.config, facts, push)
    if plan.ignored:
        return {}
    if not plan.landed and (pulls := work.repository.pulls_from(push.branch)):
        stored.note(work.database, work.job, [push.after], Posted(OWED, "", None), replace=False)
        _hand_over(work, push, pulls)
        return {}
    if loaded.error:
        return _unchecked(work, push, loaded, loaded.error)
    if plan.squashed_away:
        return {}
    commits = pushed_commits(facts, push, plan)
    if plan.landed:
        landed.record(work.database, work.job, _shas(commits))
    commits = _unsettled(work, commits) if plan.landed else _without_status(work, push, commits)
    if not commits:
        return {}
    result = judged(work, facts, Result(loaded, push.after), plan, commits)
    result = result._replace(entries=decided(work, result.entries))
    records.record_push(work, result, push.branch, has_landed=plan.landed)
    if loaded.observes:
        return {}
    return {str(entry.sha): wording.status(entry, loaded) for entry in statuses.most_wanted(result.entries)}


def _unchecked(work: Work, push: Push, loaded: LoadedConfig, problem: str) -> dict[str, Status]:
    """Record that the push could not be checked, and return the status that says so."""
    records.record_push(work, Result(loaded, push.after, problem=problem), push.branch)
    return {} if loaded.observes else {push.after: wording.unchecked(problem)}


def _drop_superseded(work: Work, facts: ApiFacts, push: Push) -> None:
    """Drop the queued statuses of the commits that a force push took off the branch."""
    if push.before and (queued := stored.queued_for(work.database, work.job.repository_id, branch=push.branch)):
        removed = facts.commits_ahead_of(push.after, push.before)
        superseded = queued if removed is None else queued.intersection(_shas(removed))
        stored.drop_queued(work.database, work.job.repository_id, superseded)


def _forget_changed_files(work: Work, facts: ApiFacts, push: Push) -> None:
    paths = None
    try:
        # A comparison shows only what changed since the merge base, and a force push can change more than that.
        if push.before and not push.forced and (comparison := facts.comparison(push.before, push.after)):
            paths = comparison.paths
    finally:
        if paths is None or not paths.isdisjoint(CONFIG_PATHS):
            configs.forget(work)
        if paths is None or any(TEMPLATE_NAME in path.lower() for path in paths):
            facts.forget_template()


def _without_status(work: Work, push: Push, commits: list[Commit]) -> list[Commit]:
    """Select the commits that have no status yet, so that a retried or redelivered push stays within its limit."""
    known = stored.known(work.database, work.job.repository_id, _shas(commits))
    unfinished = {sha for sha, posted in known.items() if posted.state in (UNSURE, "error")}
    was_begun = push.after in known and known[push.after].state != "error"
    return [commit for commit in commits if commit.sha in unfinished or not (was_begun or commit.sha in known)]


def _unsettled(work: Work, commits: list[Commit]) -> list[Commit]:
    """Leave out the commits whose status already follows a pull request's check."""
    known = stored.known(work.database, work.job.repository_id, _shas(commits))
    settled = {sha for sha, posted in known.items() if posted.number is not None and posted.state != UNSURE}
    return [commit for commit in commits if commit.sha not in settled]


def _queue(work: Work, push: Push, wanted: dict[str, Status]) -> None:
    statuses.queue(work, wanted, stored.known(work.database, work.job.repository_id, wanted), branch=push.branch)
    if not wanted:
        return
    # A pull request that was opened meanwhile may have been checked before these statuses were recorded.
    has_landed = push.branch == push.default_branch or landed.among(work.database, work.job.repository_id, [push.after])
    if not has_landed and (pulls := work.repository.pulls_from(push.branch)):
        stored.note(work.database, work.job, wanted, Posted(UNSURE, "", None))
        _hand_over(work, push, pulls)


def _hand_over(work: Work, push: Push, pulls: list[Pull]) -> None:
    for pull in pulls:
        work.follow_with(PullRequest(pull.number, push.after, previous_head_sha=push.before))


def _shas(commits: list[Commit]) -> list[str]:
    return [commit.sha for commit in commits if commit.sha]
