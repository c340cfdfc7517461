"""Check the commits that a merge queue is about to land, so that a required check never stalls it."""

from contextlib import suppress

from saywhy.core.policy.plan import QUEUE_BRANCH, plan_merge_group
from saywhy.github.errors import Refused, Unavailable
from saywhy.service.jobs import MergeGroup
from worker.reports.check import check
from worker.result import Result
from worker.steps import configs, records
from worker.steps.facts import ApiFacts
from worker.steps.judging import judged
from worker.steps.rulings import decided, with_decisions
from worker.steps.work import Work


def handle(work: Work, group: MergeGroup) -> None:
    work.repository.confirm_name(work.job.repository_id)
    try:
        result = _assess(work, group)
    except Refused as error:
        give_up(work, group, str(error))
    else:
        _publish(work, group, result)


def give_up(work: Work, group: MergeGroup, reason: str) -> None:
    result = Result(configs.best_known(work), group.head_sha, problem=reason)
    with suppress(Unavailable):
        if pull := plan_merge_group(result.loaded.config, ApiFacts(work), group.head_ref).pull:
            result = with_decisions(work, result, pull.number, pull.head_sha)
    _publish(work, group, result)


def group_of(head_sha: str, external_id: str) -> MergeGroup | None:
    """Return the group that a check run was made for."""
    base_sha, _, head_ref = external_id.partition(" ")
    match = QUEUE_BRANCH.fullmatch(head_ref)
    return MergeGroup(head_sha, base_sha, head_ref, f"refs/heads/{match['base']}") if match else None


def _assess(work: Work, group: MergeGroup) -> Result:
    loaded, facts = configs.load(work), ApiFacts(work)
    plan = plan_merge_group(loaded.config, facts, group.head_ref)
    result = Result(loaded, group.head_sha, ignored=plan.ignored, problem=loaded.error)
    if plan.ignored:
        return result
    if not loaded.error:
        result = judged(work, facts, result, plan, work.repository.compare(group.base_sha, group.head_sha).commits)
    if plan.pull:
        return with_decisions(work, result, plan.pull.number, plan.pull.head_sha)
    return result._replace(entries=decided(work, result.entries))


def _publish(work: Work, group: MergeGroup, result: Result) -> None:
    # This check has no Override button, because the queue drops a failed group before anyone could press it. The pull
    # request's check has one.
    work.publisher.check(group.head_sha, f"{group.base_sha} {group.head_ref}", check(result, can_override=False))
    records.record_check_run(work, result)
