"""Publish the check of a commit that may be the head of several open pull requests.

GitHub keeps checks by commit, so the last verdict written would count for all of them, and a second pull request,
into a branch that the config ignores, would pass the first. So they share one run, which shows the worst verdict.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from saywhy.events import run_id_for
from saywhy.github.errors import NotFound
from saywhy.github.facts import Pull
from saywhy.jobs import PullRequest
from saywhy.store import jobs
from worker.handlers.judging import with_decisions
from worker.handlers.work import DAY, Work
from worker.reports.check import check
from worker.result import Result

MAX_SHARING = 10
"""Each one's job judges them all."""
_WORST_FIRST = ("failure", "neutral", "success", "skipped")

Assess = Callable[[Pull], Result]


class _Sharing(NamedTuple):
    head: str
    numbers: list[int]


def publish(work: Work, number: int, result: Result, assess: Assess | None) -> None:
    """Without `assess`, when a failure is being reported, the others are neither read nor forgotten."""
    head = result.head
    # In this order: a job that ends in between has left its number in a run.
    under_way = jobs.pulls_under_way(work.database, work.job, head)
    runs = [run for run in work.publisher.check_runs(head) if run.numbers]
    others = sorted({*under_way, *(other for run in runs for other in run.numbers)} - {number})
    if assess is None or not others:
        work.publisher.check(head, run_id_for([number, *others[:MAX_SHARING]]), check(result), runs)
        return

    pulls = _open_at(work, head, others)
    if len(pulls) < MAX_SHARING:
        results = {number: result} | {pull.number: assess(pull) for pull in pulls}
        numbers = sorted(results, key=lambda one: (_WORST_FIRST.index(results[one].conclusion), one))
        shown = results[numbers[0]]
    else:
        numbers = [number, *(pull.number for pull in pulls)]
        problem = f"This commit is the head of more open pull requests than the limit of {MAX_SHARING}."
        shown = with_decisions(work, Result(result.policy, head, problem=problem), number, head)
    for one in numbers if pulls else ():
        work.remember(_key(work, one), _Sharing(head, numbers), 365 * DAY)
    work.publisher.check(head, run_id_for(numbers), check(shown, sharing=numbers), runs)


def release_others(work: Work, pull: Pull) -> None:
    """Once a pull request is closed or has moved on, its verdict must not stay on the others."""
    shared = work.recall(_key(work, pull.number), _Sharing)
    if shared and not _is_open_at(pull, shared.head):
        for number in set(shared.numbers) - {pull.number}:
            work.follow_with(PullRequest(number, shared.head))
        work.forget(_key(work, pull.number))


def _open_at(work: Work, head: str, numbers: Iterable[int]) -> list[Pull]:
    pulls: list[Pull] = []
    for number in numbers:
        with suppress(NotFound):
            if len(pulls) < MAX_SHARING and _is_open_at(pull := work.pull(number), head):
                pulls.append(pull)
    return pulls


def _is_open_at(pull: Pull, head: str) -> bool:
    return pull.is_open and pull.head.sha == head


def _key(work: Work, number: int) -> str:
    return f"sharing:{work.job.repository_id}:{number}"
