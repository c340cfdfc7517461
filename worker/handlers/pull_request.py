"""Bring a pull request's check, review and statuses up to date. No other job writes them while it is open."""

import logging
import time
from contextlib import suppress

from saywhy.core.commit import Commit
from saywhy.core.policy.plan import plan_pull_request
from saywhy.core.policy.pull_request import Proposal
from saywhy.github.errors import GitHubError, Refused, Unavailable
from saywhy.github.payloads import Pull
from saywhy.github.repository import LISTED_COMMITS, MAX_COMMITS, TooManyCommits
from saywhy.service.jobs import PullRequest, RetryLater
from saywhy.store import checks
from worker.reports.review import review
from worker.result import Result
from worker.steps import answers, configs, offers, records, shared_head, stale_head, statuses
from worker.steps.facts import ApiFacts
from worker.steps.judging import judged
from worker.steps.rulings import with_decisions
from worker.steps.work import DAY, Work

log = logging.getLogger(__name__)

_SETTLING_SECONDS = 5


def handle(work: Work, payload: PullRequest) -> None:
    ApiFacts(work).remember_merge_settings(payload.merge_settings)
    pull = work.pull(payload.number)
    shared_head.release_others(work, pull)
    if not pull.is_open:
        checks.record_close(work.database, work.job, is_merged=bool(pull.merged_at))
        return
    if not stale_head.is_checked(work, pull):
        _check(work, pull)
    stale_head.look_again(work, payload, pull)


def _check(work: Work, pull: Pull) -> None:
    with shared_head.locked(work, pull.head.sha):
        result, outage = _assess(work, pull)
        result = offers.with_offer(work, pull, with_decisions(work, result, pull.number, result.head))
        _publish_check(work, pull.number, pull.proposal, result, lambda other: _assess_whole(work, other))
    shown_at = time.time()
    # The check is published. It stays even if GitHub refuses what follows, such as a review of a locked conversation.
    try:
        _publish_review(work, pull, result)
    except Refused as error:
        log.warning("The review was refused: %s", error)
    offers.mark_shown(work, pull.number, result, shown_at)
    statuses.follow_check(work, result, pull.number, pull.proposal)
    if outage:
        raise outage


def give_up(work: Work, payload: PullRequest, reason: str) -> None:
    if checked_for(work, payload.number) == work.job.delivery_id:
        return  # Only the review or a status failed.
    head, proposal = payload.head_sha, None
    try:
        pull = work.pull(payload.number)
        shared_head.release_others(work, pull)
        if not pull.is_open:
            return
        head, proposal = pull.head.sha, pull.proposal
    except (Refused, Unavailable):
        if head is None:
            raise
    result = Result(configs.best_known(work), head, problem=reason)
    if checked_for(work, payload.number) is None:  # so that it is listed even if GitHub takes no check run
        records.record_check_run(work, result, proposal, is_published=False)
    with shared_head.locked(work, head):
        result = with_decisions(work, result, payload.number, head)
        _publish_check(work, payload.number, proposal, result)
    with suppress(Refused, Unavailable):
        statuses.follow_check(work, result, payload.number, proposal)


def checked_for(work: Work, number: int) -> str | None:
    """Return the delivery for which the check was last published, or None if its verdicts are not stored."""
    return work.state.get(_checked_key(number), str)


def _assess_whole(work: Work, pull: Pull) -> Result:
    result, outage = _assess(work, pull)
    if outage:
        raise outage
    return with_decisions(work, result, pull.number, pull.head.sha)


def _assess(work: Work, pull: Pull) -> tuple[Result, Unavailable | None]:
    """Return the result so far, and the temporary failure, if any, that left it incomplete."""
    try:
        loaded = configs.load(work)
    except Refused as error:
        return Result(configs.best_known(work), pull.head.sha, problem=f"The config could not be read. {error}"), None
    result = Result(loaded, pull.head.sha, problem=loaded.error)
    if loaded.error:
        return result, None
    facts = ApiFacts(work)
    plan = plan_pull_request(loaded.config, facts, pull.proposal)
    commits, failure = _read_commits(work, pull)
    result = result._replace(ignored=plan.ignored, commits=tuple(commits))
    if result.ignored:
        return result, None
    if failure:
        read = f"Only {len(commits):,} of {pull.commits:,} commits were checked." if commits else ""
        result = result._replace(problem=f"{read or 'The commits could not be read.'} {failure}")
    if commits:
        result = answers.with_answers(work, facts, judged(work, facts, result, plan, commits), plan)
    return result, failure if isinstance(failure, Unavailable) else None


def _read_commits(work: Work, pull: Pull) -> tuple[list[Commit], GitHubError | None]:
    if pull.commits > MAX_COMMITS:
        return [], TooManyCommits(pull.commits)
    failure: GitHubError | None = None
    if pull.commits > LISTED_COMMITS:
        try:
            return work.repository.compare(pull.base.sha, pull.head.sha).commits, None
        except (Refused, Unavailable) as error:
            failure = error
    try:
        commits = work.repository.pull_commits(pull)
    except Refused as error:
        return [], error
    is_whole = len(commits) >= pull.commits and (not commits or any(c.sha == pull.head.sha for c in commits))
    if not (is_whole or failure):
        raise RetryLater("GitHub's list of the commits does not match the pull request's head yet")
    return commits, failure


def _publish_check(
    work: Work, number: int, proposal: Proposal | None, result: Result, assess: shared_head.Assess | None = None
) -> None:
    sharing, shown = shared_head.publish(work, number, result, assess)
    records.record_check_run(work, result, proposal)
    if len(sharing) > 1 and not shown.loaded.observes:
        checks.share_conclusion(work.database, work.job, sharing, shown.head, shown.conclusion)
    work.state.put(_checked_key(number), work.job.delivery_id, work.context.settings.retention_days * DAY)


def _publish_review(work: Work, pull: Pull, result: Result) -> None:
    if result.problem and not (result.worth_a_review or result.loaded.observes):
        return  # nothing is known to be fixed
    if existing := work.publisher.find_review(pull.number):
        work.publisher.edit_review(pull.number, existing, review(result))
    elif result.worth_a_review and not (pull.draft or result.loaded.observes):
        _create_review(work, pull.number, review(result))


def _create_review(work: Work, number: int, body: str) -> None:
    """Post the review.

    A request that got no answer may still succeed, so no second one is sent until it has timed out.
    """
    key = f"reviewing:{number}"
    if work.state.get(key, bool):
        raise RetryLater("an earlier request to create the review may yet succeed", _SETTLING_SECONDS, counts=False)
    work.context.guard()
    work.state.put(key, True, work.repository.client.timeout + _SETTLING_SECONDS)
    try:
        work.publisher.create_review(number, body)
    except GitHubError as error:
        if error.status is not None:
            work.state.drop(key)
        raise


def _checked_key(number: int) -> str:
    return f"checked:{number}"
