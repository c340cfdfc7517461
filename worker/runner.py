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
from saywhy.service.jobs import Job, LeaseLost, RetryLater
from saywhy.service.logs import describe, log_fields
from saywhy.service.settings import Settings
from saywhy.store import installations, jobs
from saywhy.store.counters import Tally
from saywhy.store.jobs import Claim
from worker.context import Context

# After this many failures, about 15 seconds, the check says that it could not be made.
REPORT_AFTER = 5
# A passing fault is tried for some minutes more, so that the check mends itself when GitHub is back.
LAST_ATTEMPT = 15
# While not even the failure can be reported, the job is kept for about a day.
LAST_UNREPORTED_ATTEMPT = 300
# A crash takes down every job in the process, so a suspect runs alone before it is blamed.
ALONE_AFTER_CRASHES = 2
MAX_CRASHES = 4
# How long a job may go on writing once the worker has been told to stop.
GRACE_SECONDS = 10

log = logging.getLogger(__name__)


class Handlers(Protocol):
    def handle(self, job: Job, context: Context) -> None: ...

    def give_up(self, job: Job, context: Context, reason: str) -> None: ...


def back_off(failures: int) -> float:
    longest = 60 if failures < LAST_ATTEMPT else 300
    return min(2.0 ** (failures - 1), longest) * random.uniform(0.8, 1)


class Runner:
    """Shared by all the threads of one worker process."""

    def __init__(
        self,
        settings: Settings,
        database: Engine,
        handlers: Handlers,
        scorer: Callable[[], Scorer],
        ring: Callable[[], None],
    ) -> None:
        self.tally = Tally()
        self.stopping_since: float | None = None
        self._settings, self._database, self._handlers = settings, database, handlers
        self._scorer, self._ring = scorer, ring
        self._held: dict[Claim, float | None] = {}
        """When each job began; None while it waits to run alone."""
        self._door = threading.Lock()
        self._room = threading.Condition()

    @property
    def busy(self) -> int:
        return len(self._held)

    @property
    def longest_running(self) -> float:
        now = time.monotonic()
        return now - min(filter(None, self._held.copy().values()), default=now)

    def stop(self) -> None:
        self.stopping_since = self.stopping_since or time.monotonic()

    def drain(self) -> None:
        """Run jobs until none is due."""
        first = True
        while True:
            with self._next() as held:
                if held is None:
                    return
                # Wake-ups may have merged, so each thread that finds work wakes one more.
                if first and jobs.any_due(self._database):
                    self._ring()
                first = False
                with log_fields(delivery=held.job.delivery_id, installation=held.job.installation_id, job=held.subject):
                    self._run(held)

    def renew_leases(self) -> None:
        for held in self._held.copy():
            jobs.renew(self._database, held, self._settings.lease_seconds)

    @contextlib.contextmanager
    def _next(self) -> Iterator[Claim | None]:
        """Jobs are claimed at the door. A suspect waits for an empty room, and keeps the door shut behind it."""
        with contextlib.ExitStack() as door:
            door.enter_context(self._door)
            held = None if self.stopping_since else jobs.claim(self._database, self._settings.lease_seconds)
            if held is None:
                yield None
                return
            with self._room:
                self._held[held] = None
                if ALONE_AFTER_CRASHES <= held.crashes < MAX_CRASHES:
                    self._room.wait_for(lambda: len(self._held) == 1)
                else:
                    door.close()
                self._held[held] = time.monotonic()
            try:
                yield held
            finally:
                with self._room:
                    del self._held[held]
                    self._room.notify_all()

    def _run(self, held: Claim) -> None:
        log.debug("Job started")
        started = time.monotonic()
        try:
            outcome = self._attempt(held)
        except LeaseLost:
            log.warning("The job is no longer ours; leaving it")
            outcome = "lease_lost"
        seconds = time.monotonic() - started
        self.tally.count("attempts", outcome)
        self.tally.observe("attempt_seconds", seconds)
        if outcome == "done":
            self.tally.observe("delivery_to_done_seconds", held.waited + seconds)
            with log_fields(seconds=round(seconds, 3)):
                log.info("Job done")

    def _attempt(self, held: Claim) -> str:
        if held.crashes >= MAX_CRASHES:
            reason = "the worker stopped each time that it tried this check"
            return self._failed(held, reason, last=True, report=held.crashes < 2 * MAX_CRASHES)
        try:
            self._handlers.handle(held.job, self._context(held))
        except LeaseLost:
            raise
        except Exception as error:
            if isinstance(error, RetryLater) and not error.counts:
                return self._put_back(held, describe(error), error)
            if not isinstance(error, RetryLater | SaywhyError):
                log.exception("The job raised an error")
            failures = held.attempts + 1
            if failures < REPORT_AFTER:
                return self._put_back(held, describe(error), error)
            passing = isinstance(error, RetryLater | OperationalError)
            return self._failed(held, describe(error), last=not passing or failures >= LAST_ATTEMPT)
        jobs.finish(self._database, held)
        return "done"

    def _failed(self, held: Claim, reason: str, *, last: bool, report: bool = True) -> str:
        """Say on GitHub that the check could not be made."""
        try:
            if report:
                self._handlers.give_up(held.job, self._context(held), reason)
        except LeaseLost:
            raise
        except Exception as error:
            log.warning("The failure could not be reported", exc_info=error)
            mendable = isinstance(error, RetryLater | SaywhyError | OperationalError)
            if not last or (mendable and held.attempts + 1 < LAST_UNREPORTED_ATTEMPT):
                return self._put_back(held, reason, error)
        if not last:
            return self._put_back(held, reason, None)
        log.error("Job failed: %s", reason)
        jobs.finish(self._database, held, reason)
        return "failed"

    def _put_back(self, held: Claim, reason: str, error: Exception | None) -> str:
        wish = error if isinstance(error, RetryLater) else RetryLater(reason)
        delay = back_off(held.attempts + 1) if wish.delay is None else wish.delay
        if wish.whole_installation:
            installations.pause(self._database, held.job.installation_id, delay)
        jobs.put_back(self._database, held, reason, delay, counts=wish.counts)
        log.warning("Job put back for %.0f s: %s", delay, reason)
        return "retried" if wish.counts else "postponed"

    def _context(self, held: Claim) -> Context:
        deadline = time.monotonic() + self._settings.job_seconds

        def guard() -> None:
            if not jobs.renew(self._database, held, self._settings.lease_seconds):
                raise LeaseLost
            if self.stopping_since and time.monotonic() > self.stopping_since + GRACE_SECONDS:
                raise RetryLater("the worker was stopping", 0, counts=False)
            if time.monotonic() > deadline:
                raise RetryLater(f"the check took longer than {self._settings.job_seconds:g} seconds")

        def enqueue(job: Job) -> None:
            jobs.enqueue(self._database, job, repeat=True)
            self._ring()

        return Context(self._settings, self._database, self._scorer, enqueue, guard)
