"""The worker process that `saywhy serve` and `saywhy worker` start: Celery, and its periodic tasks.

Jobs mostly wait for GitHub, so they run in threads that share one model. Nothing is forked,
because TensorFlow, ONNX Runtime and SQLite are not safe to use after a fork.
"""

import argparse
import contextlib
import logging
import os
import signal
import socket
import threading
import time

from celery.app.trace import setup_worker_optimizations
from celery.worker import state
from sqlalchemy.exc import SQLAlchemyError

from saywhy.core.scoring import Scorer
from saywhy.github.client import TIMEOUT_SECONDS
from saywhy.service.broker import CHECK_QUEUE, CHECK_TASK, RETRAIN_QUEUE, WorkerNotifier, create_celery
from saywhy.service.jobs import RetryLater
from saywhy.service.logs import configure_logging
from saywhy.service.periodic import every
from saywhy.service.processes import STOP_SECONDS, orphaned, release_memory
from saywhy.service.settings import Settings
from saywhy.store import jobs, retention, workers
from saywhy.store.database import connect
from saywhy.store.serving import ActiveModel
from worker import handlers
from worker.commands import worker
from worker.device import DeviceLock
from worker.redelivery import Recovery
from worker.retrain.task import Retrainer, can_retrain
from worker.runner import Runner
from worker.verification import verify_due

SWEEP_SECONDS = 0.5
ORPHAN_SECONDS = 2

log = logging.getLogger("worker.process")


class WorkerProcess:
    def __init__(self, settings: Settings, concurrency: int, only_queue: str | None) -> None:
        self._settings = settings
        self._name = f"{socket.gethostname()}:{os.getpid()}"
        self._database = connect(settings)
        self._celery = create_celery(settings)
        self._notifier = WorkerNotifier(self._celery)
        self._model = ActiveModel(settings, self._database)
        self._device = DeviceLock(self._database, settings.device)
        self._runner = Runner(settings, self._database, handlers, self._scorer, self._notifier.notify, concurrency)
        self._retrainer: Retrainer | None = None
        self._has_logged_stop = False
        self._threads: dict[str, int] = {}
        """The number of threads for each queue that this worker serves."""
        if only_queue != RETRAIN_QUEUE:
            self._wait_for_device()
            self._serve_checks(concurrency)
        if only_queue != CHECK_QUEUE and can_retrain():
            self._retrainer = Retrainer(self._celery, settings, self._database)
            self._threads[RETRAIN_QUEUE] = 1
            every(workers.HEARTBEAT_SECONDS, "look for a retrain", self._retrainer.tick)

    def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self._stop())
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # `_watch` notices when the parent has ended
        every(0.1, "watch the worker", self._watch)
        setup_worker_optimizations(self._celery, self._name)
        # This worker class installs no signal handlers. Prefetching is not limited,
        # because a thread's acknowledgement reaches the broker only with the next event.
        celery_worker = self._celery.WorkController(
            hostname=self._name,
            queues=list(self._threads),
            pool_cls="threads",
            concurrency=sum(self._threads.values()),
            prefetch_multiplier=0,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        log.info("Worker started for %s", " and ".join(self._threads))
        celery_worker.start()
        self._exit("Celery has stopped", 1)

    def _serve_checks(self, concurrency: int) -> None:
        settings, database, runner = self._settings, self._database, self._runner
        self._threads[CHECK_QUEUE] = concurrency
        # Celery's pool also has the retraining thread, which checks must not take.
        free_threads = threading.Semaphore(concurrency)

        @self._celery.task(name=CHECK_TASK, shared=False)  # type: ignore[untyped-decorator]
        def check() -> None:
            if not free_threads.acquire(blocking=False):
                return
            try:
                runner.drain()
            except SQLAlchemyError:
                log.exception("The database was lost; a running job becomes due again when its lease ends")
            finally:
                free_threads.release()

        every(settings.lease_seconds / 4, "renew leases", runner.renew_leases)
        every(SWEEP_SECONDS, "look for due jobs", self._sweep)
        every(workers.HEARTBEAT_SECONDS, "send a heartbeat", self._send_heartbeat)
        every(2, "delete old data", lambda: retention.delete_old_data(database, settings.retention_days))
        every(2, "verify installations", lambda: verify_due(settings, database, self._name))
        every(60, "recover missed deliveries", Recovery(settings, database, runner.counters).tick)
        runner.counters.keep_saving(database)

    def _stop(self) -> None:
        self._runner.stop()
        if self._retrainer:
            self._retrainer.stop()

    def _sweep(self) -> None:
        if self._runner.busy < self._threads[CHECK_QUEUE] and jobs.any_due(self._database):
            self._notifier.notify()

    def _wait_for_device(self) -> None:
        """Take no checks while workers with the other kind of device are running."""
        has_logged = False
        while conflict := self._device.conflict():
            if not has_logged:
                log.error("This worker is waiting: %s", conflict)
                has_logged = True
            workers.beat(self._database, workers.Worker(self._name, None, conflict))
            if orphaned():
                self._exit("Worker stopped", 0)
            time.sleep(1)

    def _scorer(self) -> Scorer:
        """Load the model, and only then take the device lock, so that a worker that cannot load it blocks no other."""
        scorer = self._model.scorer()
        if not self._device.hold():
            raise RetryLater("workers with another kind of device take the checks", 1, counts=False)
        return scorer

    def _send_heartbeat(self) -> None:
        try:
            if self._device.conflict():
                self._stop()  # the process that replaces this one waits in `_wait_for_device`
                return
            self._scorer()
            if not self._runner.busy:
                release_memory()
        finally:
            workers.beat(self._database, workers.Worker(self._name, self._model.name, self._model.problem))

    def _watch(self) -> None:
        """End the whole process if a job is stuck, because Python cannot kill a thread. The parent starts another."""
        runner, stop_seconds = self._runner, STOP_SECONDS
        if orphaned():
            self._stop()
            stop_seconds = ORPHAN_SECONDS
        if runner.stopping_since:
            if not self._has_logged_stop:
                self._has_logged_stop = True
                log.info("Worker stopping, with %d jobs running", runner.busy)
            if not state.active_requests:
                self._exit("Worker stopped", 0)
            if time.monotonic() > runner.stopping_since + stop_seconds:
                self._exit("Worker stopped with a job unfinished; it will be run again", 1)
        # A request that starts just before the deadline can need a new token and a second try.
        if runner.longest_running > self._settings.job_seconds + 4 * TIMEOUT_SECONDS:
            self._exit("A job is stuck; stopping the worker", 1)

    def _exit(self, why: str, status: int) -> None:
        # The alarm ends the process even if the database does not answer the calls below.
        signal.alarm(2)
        log.log(logging.ERROR if status else logging.INFO, why)
        self._runner.counters.try_to_save(self._database)
        with contextlib.suppress(SQLAlchemyError):
            workers.leave(self._database, self._name)
        os._exit(status)


def main() -> None:
    parser = argparse.ArgumentParser()
    worker.configure(parser)
    settings = Settings.from_environment()
    configure_logging(settings.log_level)
    args = parser.parse_args()
    WorkerProcess(settings, args.concurrency, args.queue).run()


if __name__ == "__main__":
    main()
