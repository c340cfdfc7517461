"""What happens once a job is claimed: read from GitHub, ask the judge, publish. One module for each kind of job."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from saywhy.github.errors import InstallationGone, RateLimited, Refused, Unavailable
from saywhy.service.jobs import Job, Kind, RetryLater
from worker.context import Context
from worker.handlers import command, merge_group, pull_request, push, rerun
from worker.steps.work import Work

log = logging.getLogger(__name__)

_HANDLERS: dict[Kind, ModuleType] = {
    "pull_request": pull_request,
    "push": push,
    "merge_group": merge_group,
    "rerun": rerun,
    "command": command,
}


def handle(job: Job, context: Context) -> None:
    with _rescheduling():
        _HANDLERS[job.kind].handle(Work(job, context), job.payload)


def give_up(job: Job, context: Context, reason: str) -> None:
    """After the last attempt: say on GitHub that the job could not be done."""
    try:
        with _rescheduling():
            _HANDLERS[job.kind].give_up(Work(job, context), job.payload, reason)
    except Refused as error:
        log.warning("Nowhere to report the failed job: %s", error)


@contextmanager
def _rescheduling() -> Iterator[None]:
    try:
        yield
    except RateLimited as error:
        raise RetryLater(str(error), error.seconds, counts=False, whole_installation=True) from error
    except Unavailable as error:
        raise RetryLater(str(error)) from error
    except InstallationGone as error:
        log.info("Dropped the job of an installation that is removed or suspended: %s", error)
