"""Wait for the API to show the head that a webhook announced.

A pull request that is read just after its webhook can still show the previous head. A webhook that arrives late looks
the same, so the head that the API shows is always checked, and the job then comes back a few times to look again.
"""

from typing import NamedTuple

from saywhy.github.payloads import Pull
from saywhy.service.jobs import PullRequest, RetryLater
from worker.steps.work import HOUR, Work

_DELAYS = (1, 2, 4, 8, 15, 30, 60, 120, 240)
_FEW_LOOKS = 4
"""This many attempts are enough, unless the API still shows the head that the webhook says was replaced."""


class _Wait(NamedTuple):
    delivery_id: str
    checked_head: str
    looks: int


def is_checked(work: Work, pull: Pull) -> bool:
    """Return whether this job has already checked the head that the API shows, and is only looking again."""
    wait = _wait(work)
    return wait is not None and wait.checked_head == pull.head.sha


def look_again(work: Work, payload: PullRequest, pull: Pull) -> None:
    """Put the job back if the API may be behind the webhook."""
    wait = _wait(work)
    looks = wait.looks if wait else 0
    most = len(_DELAYS) if pull.head.sha == payload.previous_head_sha else _FEW_LOOKS
    if payload.head_sha not in (None, pull.head.sha) and looks < most:
        work.state.put(_key(work), _Wait(work.job.delivery_id, pull.head.sha, looks + 1), HOUR)
        raise RetryLater("GitHub does not show the head that the webhook named", _DELAYS[looks], counts=False)
    if wait:
        work.state.drop(_key(work))


def _wait(work: Work) -> _Wait | None:
    wait = work.state.get(_key(work), _Wait)
    return wait if wait and wait.delivery_id == work.job.delivery_id else None


def _key(work: Work) -> str:
    return f"stale-head:{work.job.subject}"
