"""Claim due jobs, run their handler, and decide what a failure means."""

import contextlib
import logging
import random
import threading
import time
from collections.abc import Callable, Iterator
from typing import Protocol

from sqlalchemy import Engine
from sqlalchemy.exc import OperationalError

from saywhy.core.scoring import Scorer
from saywhy.errors import SaywhyError
from saywhy.service.jobs import Job, LeaseLost, PauseInstallation, RetryLater
from saywhy.service.logs import describe, log_fields
from saywhy.service.settings import Settings
from saywhy.store import installations, jobs
from saywhy.store.counters import Counters
from saywhy.store.jobs import ClaimedJob
from worker.context import JobContext

# After this many failures, which take about 15 seconds, the check says that it could not be made.
REPORT_AFTER = 5
# A temporary error is retried for some minutes more, so that the check is corrected when GitHub is back.
LAST_ATTEMPT = 15
# If not even the failure can be reported, the job is kept for about a day.
LAST_UNREPORTED_ATTEMPT = 300
# A job that has crashed a worker this often runs alone, so that no other job is blamed.
ALONE_AFTER_CRASHES = 2
MAX_CRASHES = 4
# How long a job may go on once the worker has been told to stop.
GRACE_SECONDS = 10
# Pauses that follow each other double in length up to this, unless GitHub asks for longer.
LONGEST_PAUSE_SECONDS = 600

log = logging.getLogger(__name__)


class Handlers(Protocol):
    def handle(self, job: Job, context: JobContext) -> None: ...

    def give_up(self, job: Job, context: JobContext, reason: str) -> None: ...


def back_off(failures: int) -> float:
    longest = 60 if failures < LAST_ATTEMPT else 300
    return min(2.0 ** (failures - 1), longest) * random.uniform(0.8, 1)


class Runner:
    """All threads of one worker process share one runner."""

    def __init__(
        self,
        settings: Settings,
        database: Engine,
        handlers: Handlers,
        scorer: Callable[[], Scorer],
        wake_worker: Callable[[], None],
        concurrency: int = 1,
    ) -> None:
        self.counters = Counters()
        self.stopping_since: float | None = None
        self._settings, self._database, self._handlers = settings, database, handlers
        self._scorer, self._wake_worker, self._concurrency = scorer, wake_worker, concurrency
        self._running: dict[ClaimedJob, float | None] = {}
        """When each job's attempt began. It is None while the job waits to run alone."""
        self._claiming = threading.Lock()
        self._job_ended = threading.Condition()

    @property
    def busy(self) -> int:
        return len(self._running)

    @property
    def longest_running(self) -> float:
        now = time.monotonic()
        return now - min(filter(None, self._running.copy().values()), default=now)

    def stop(self) -> None:
        self.stopping_since = self.stopping_since or time.monotonic()

    def drain(self) -> None:
        """Run jobs until none is due."""
        first = True
        while True:
            with self._claim_next() as claim:
                if claim is None:
                    return
                # Several notifications may have merged into one, so each thread that finds work wakes another.
                if first and jobs.any_due(self._database):
                    self._wake_worker()
                first = False
                job = claim.job
                with log_fields(delivery=job.delivery_id, installation=job.installation_id, job=claim.subject):
                    self._run(claim)

    def renew_leases(self) -> None:
        for claim in self._running.copy():
            jobs.renew(self._database, claim, self._settings.lease_seconds)

    @contextlib.contextmanager
    def _claim_next(self) -> Iterator[ClaimedJob | None]:
        """Claim the next job.

        One that must run alone waits for the others, and holds `_claiming` so that none starts.
        """
        with contextlib.ExitStack() as claiming:
            claiming.enter_context(self._claiming)
            claim = None if self.stopping_since else self._claim()
            if claim is None:
                yield None
                return
            with self._job_ended:
                self._running[claim] = None
                if ALONE_AFTER_CRASHES <= claim.crashes < MAX_CRASHES:
                    self._job_ended.wait_for(lambda: len(self._running) == 1)
                else:
                    claiming.close()
            try:
                yield claim
            finally:
                with self._job_ended:
                    del self._running[claim]
                    self._job_ended.notify_all()

    def _claim(self) -> ClaimedJob | None:
        """Claim a job. The last free thread is kept for an installation that has no job running in this process."""
        running = [claim.job.installation_id for claim in self._running.copy()]
        excluded = running if len(running) >= self._concurrency - 1 else ()
        return jobs.claim(self._database, self._settings.lease_seconds, excluded)

    def _run(self, claim: ClaimedJob) -> None:
        log.debug("Job started")
        started = time.monotonic()
        try:
            outcome = self._attempt(claim)
        except LeaseLost:
            log.warning("Another worker has taken over the job, or it was cancelled")
            outcome = "lease_lost"
        seconds = time.monotonic() - started
        self.counters.count("attempts", outcome)
        self.counters.observe("attempt_seconds", seconds)
        if outcome == "done":
            if claim.job.kind != "statuses":  # No delivery asks for this kind of job, and it may wait on purpose.
                self.counters.observe("delivery_to_done_seconds", claim.waited + seconds)
            with log_fields(seconds=round(seconds, 3)):
                log.info("Job done")

    def _attempt(self, claim: ClaimedJob) -> str:
        if claim.crashes >= MAX_CRASHES:
            reason = "the worker stopped each time that it tried this check"
            return self._failed(claim, reason, last=True, report=claim.crashes < 2 * MAX_CRASHES)
        try:
            self._handlers.handle(claim.job, self._context(claim))
        except LeaseLost:
            raise
        except Exception as error:
            if isinstance(error, RetryLater) and not error.counts:
                return self._put_back(claim, describe(error), error)
            if not isinstance(error, RetryLater | SaywhyError):
                log.exception("The job raised an error")
            failures = claim.attempts + 1
            if failures < REPORT_AFTER:
                return self._put_back(claim, describe(error), error)
            is_temporary = isinstance(error, RetryLater | OperationalError)
            return self._failed(claim, describe(error), last=not is_temporary or failures >= LAST_ATTEMPT)
        if claim.pauses:
            installations.reset_pauses(self._database, claim.job.installation_id)
        jobs.finish(self._database, claim)
        return "done"

    def _failed(self, claim: ClaimedJob, reason: str, *, last: bool, report: bool = True) -> str:
        """Report on GitHub that the check could not be made."""
        try:
            if report:
                self._handlers.give_up(claim.job, self._context(claim), reason)
        except LeaseLost:
            raise
        except Exception as error:
            log.warning("The failure could not be reported", exc_info=error)
            is_recoverable = isinstance(error, RetryLater | SaywhyError | OperationalError)
            if not last or (is_recoverable and claim.attempts + 1 < LAST_UNREPORTED_ATTEMPT):
                return self._put_back(claim, reason, error)
        if not last:
            return self._put_back(claim, reason, None)
        log.error("Job failed: %s", reason)
        jobs.finish(self._database, claim, reason)
        return "failed"

    def _put_back(self, claim: ClaimedJob, reason: str, error: Exception | None) -> str:
        retry = error if isinstance(error, RetryLater) else RetryLater(reason)
        delay = back_off(claim.attempts + 1) if retry.delay is None else retry.delay
        is_pause = isinstance(retry, PauseInstallation)
        if isinstance(retry, PauseInstallation):
            if retry.backs_off:
                delay = max(delay, min(delay * 2 ** min(claim.pauses, 10), LONGEST_PAUSE_SECONDS))
            installations.pause(self._database, claim.job.installation_id, delay, retry.cause, describe(retry))
            self.counters.count("pauses", retry.cause)
        jobs.put_back(self._database, claim, reason, delay, counts=retry.counts)
        level = logging.WARNING if retry.counts or is_pause else logging.INFO
        log.log(level, "%s for %.0f s: %s", "Installation paused" if is_pause else "Job put back", delay, reason)
        return "retried" if retry.counts else "postponed"

    def _context(self, claim: ClaimedJob) -> JobContext:
        """Create a context, which starts the job's clock.

        Reporting a failure gets a new one, with the full time limit.
        """
        seconds = self._settings.job_seconds
        started = self._running[claim] = time.monotonic()

        def check_deadline() -> None:
            if self.stopping_since and time.monotonic() > self.stopping_since + GRACE_SECONDS:
                raise RetryLater("the worker was stopping", 0, counts=False)
            if time.monotonic() > started + seconds:
                raise RetryLater(f"the check took longer than {seconds:g} seconds")

        def is_short_of_time() -> bool:
            return time.monotonic() > started + seconds / 2

        def guard() -> None:
            if not jobs.renew(self._database, claim, self._settings.lease_seconds):
                raise LeaseLost
            check_deadline()

        def enqueue(job: Job) -> None:
            jobs.enqueue(self._database, job, repeat=True)
            self._wake_worker()

        return JobContext(
            self._settings, self._database, self._scorer, enqueue, guard, check_deadline, is_short_of_time
        )
