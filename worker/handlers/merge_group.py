"""Check the commits that a merge queue is about to land, so that a required check never stalls it."""

import re
from contextlib import suppress

from saywhy.github.errors import Refused, Unavailable
from saywhy.github.facts import Pull
from saywhy.service.jobs import MergeGroup
from saywhy.store import verdicts
from worker.reports.check import check
from worker.result import Result
from worker.steps import configs
from worker.steps.evidence import Gatherer
from worker.steps.judging import judged, with_decisions
from worker.steps.work import Work

_QUEUE_BRANCH = re.compile(r"(?:refs/heads/)?gh-readonly-queue/(?P<base>.+)/pr-(?P<number>[0-9]+)-[0-9a-f]+")


def handle(work: Work, group: MergeGroup) -> None:
    try:
        result = _assess(work, group)
    except Refused as error:
        give_up(work, group, str(error))
    else:
        _publish(work, group, result)


def give_up(work: Work, group: MergeGroup, reason: str) -> None:
    result = Result(configs.best_known(work), group.head_sha, problem=reason)
    with suppress(Unavailable):
        if pull := _pull(work, group):
            result = with_decisions(work, result, pull.number, pull.head.sha)
    _publish(work, group, result)


def group_of(head_sha: str, external_id: str) -> MergeGroup | None:
    """The group that a check run was made for."""
    base_sha, _, head_ref = external_id.partition(" ")
    match = _QUEUE_BRANCH.fullmatch(head_ref)
    return MergeGroup(head_sha, base_sha, head_ref, f"refs/heads/{match['base']}") if match else None


def _pull(work: Work, group: MergeGroup) -> Pull | None:
    """Each group adds one pull request to the group before it, and names it only in its branch."""
    match = _QUEUE_BRANCH.fullmatch(group.head_ref)
    try:
        return work.pull(int(match["number"])) if match else None
    except Refused:
        return None


def _assess(work: Work, group: MergeGroup) -> Result:
    pull = _pull(work, group)
    policy = configs.load(work)
    result = Result(policy, group.head_sha, problem=policy.error)
    if not policy.error:
        if pull and (ignored := configs.ignored_in(policy.config, pull)):
            return result._replace(ignored=ignored)
        commits = work.repository.compare(group.base_sha, group.head_sha).commits
        result = judged(work, result, commits, Gatherer(work), "landing")
    return with_decisions(work, result, pull.number, pull.head.sha) if pull else result


def _publish(work: Work, group: MergeGroup, result: Result) -> None:
    # No Override here: by the time it is pressed the queue has dropped the group. The pull request has one.
    work.publisher.check(group.head_sha, f"{group.base_sha} {group.head_ref}", check(result, can_override=False))
    verdicts.record(work.database, work.job, [entry.verdict for entry in result.entries], result.model)
