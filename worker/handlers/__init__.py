"""One module for each kind of job. Each reads from GitHub, asks the judge and publishes the result."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from saywhy.github.errors import AccessDenied, InstallationGone, RateLimited, Refused, Unavailable
from saywhy.service.jobs import Job, Kind, PauseInstallation, RetryLater
from worker.context import JobContext
from worker.handlers import command, merge_group, pull_request, push, rerun, statuses
from worker.steps.work import Work
from worker.verification import follow_transfer

FIRST_ACCESS_RETRY_SECONDS = 30

log = logging.getLogger(__name__)

_HANDLERS: dict[Kind, ModuleType] = {
    "pull_request": pull_request,
    "push": push,
    "merge_group": merge_group,
    "rerun": rerun,
    "command": command,
    "statuses": statuses,
}


def handle(job: Job, context: JobContext) -> None:
    with _rescheduling():
        work = Work(job, context)
        follow_transfer(work.app, work.database, job)
        _HANDLERS[job.kind].handle(work, job.payload)


def give_up(job: Job, context: JobContext, reason: str) -> None:
    """Report on GitHub, after the last attempt, that the job could not be done."""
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
        raise PauseInstallation(str(error), error.seconds, "rate_limit", backs_off=error.is_secondary) from error
    except AccessDenied as error:
        raise PauseInstallation(str(error), FIRST_ACCESS_RETRY_SECONDS, "access_denied", backs_off=True) from error
    except Unavailable as error:
        raise RetryLater(str(error)) from error
    except InstallationGone as error:
        log.info("Dropped the job of an installation that was removed: %s", error)
