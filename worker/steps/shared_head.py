"""Publish the check of a commit that may be the head of several open pull requests.

GitHub stores checks by commit, so the last verdict written would count for all of them. A second pull request into an
ignored branch could then make the first one pass. So they share one run, which shows the worst verdict.
"""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from typing import NamedTuple

from saywhy.github.errors import NotFound
from saywhy.github.events import run_id_for
from saywhy.github.payloads import Pull
from saywhy.service.jobs import PullRequest, RetryLater
from saywhy.store import jobs
from worker.reports.check import check
from worker.result import Result
from worker.steps.rulings import with_decisions
from worker.steps.work import DAY, Work

MAX_SHARING = 10
"""The job of each pull request judges all that share its head, so their number is limited."""
_WORST_FIRST = ("failure", "neutral", "success", "skipped")
_KEPT_SECONDS = 365 * DAY

Assess = Callable[[Pull], Result]


class _Sharing(NamedTuple):
    head: str
    numbers: list[int]


def locked(work: Work, head: str) -> AbstractContextManager[None]:
    """Let one job at a time judge and publish for a head, so that an older verdict cannot overwrite a newer one."""
    return work.locked("head", head, "another pull request with this head is being checked")


def publish(work: Work, number: int, result: Result, assess: Assess | None) -> tuple[list[int], Result]:
    """Return the pull requests that share the check run, and the result that it shows.

    Call this inside `locked`. A failure is reported without `assess`, and the other pull requests are not read.
    """
    head = result.head
    under_way = jobs.pulls_under_way(work.database, work.job, head)
    runs = [run for run in work.publisher.check_runs(head) if run.numbers]
    others = sorted({*under_way, *(other for run in runs[:1] for other in run.numbers)} - {number})
    if assess is None or not others:
        numbers = [number, *others[:MAX_SHARING]]
        if others:
            work.state.put(_key(number), _Sharing(head, numbers), _KEPT_SECONDS)
        work.publisher.check(head, run_id_for(numbers), check(result), runs)
        return numbers, result

    pulls = _open_at(work, head, others)
    numbers, shown = _worst_first(work, number, result, pulls, assess)
    for pull in pulls:
        release_others(work, pull)  # This must happen before the record of its previous head is overwritten.
    for one in numbers if pulls else ():
        work.state.put(_key(one), _Sharing(head, numbers), _KEPT_SECONDS)
    # A pull request that left this head before the record was written could not update the others.
    if len(_open_at(work, head, (pull.number for pull in pulls))) < len(pulls):
        raise RetryLater("a pull request with this head was closed, or moved on", 0, counts=False)
    work.publisher.check(head, run_id_for(numbers), check(shown, sharing=numbers), runs)
    return numbers, shown


def release_others(work: Work, pull: Pull) -> None:
    """Remove a pull request's verdict from the shared check once it is closed or has a new head."""
    shared = work.state.get(_key(pull.number), _Sharing)
    if shared and not _is_open_at(pull, shared.head):
        for number in set(shared.numbers) - {pull.number}:
            work.follow_with(PullRequest(number, shared.head))
        work.state.drop(_key(pull.number))


def _worst_first(
    work: Work, number: int, result: Result, pulls: list[Pull], assess: Assess
) -> tuple[list[int], Result]:
    """Return the numbers of all that share the head, worst verdict first, and the first one's result."""
    if len(pulls) >= MAX_SHARING:
        problem = f"This commit is the head of more open pull requests than the limit of {MAX_SHARING}."
        refusal = with_decisions(work, Result(result.loaded, result.head, problem=problem), number, result.head)
        return [number, *(pull.number for pull in pulls)], refusal
    results = {number: result} | {pull.number: assess(pull) for pull in pulls}
    numbers = sorted(results, key=lambda one: (_WORST_FIRST.index(results[one].conclusion), one))
    return numbers, results[numbers[0]]


def _open_at(work: Work, head: str, numbers: Iterable[int]) -> list[Pull]:
    pulls: list[Pull] = []
    for number in numbers:
        with suppress(NotFound):
            if len(pulls) < MAX_SHARING and _is_open_at(pull := work.pull(number), head):
                pulls.append(pull)
    return pulls


def _is_open_at(pull: Pull, head: str) -> bool:
    return pull.is_open and pull.head.sha == head


def _key(number: int) -> str:
    return f"sharing:{number}"
