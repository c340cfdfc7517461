"""The worker process that `saywhy serve` and `saywhy worker` start: Celery, and the chores around it.

Jobs mostly wait for GitHub, so they run in threads that share one model. Nothing is forked, which
TensorFlow, ONNX Runtime and SQLite would each mind.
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

from saywhy.service.broker import CHECK_QUEUE, CHECK_TASK, RETRAIN_QUEUE, WorkerNotifier, create_celery
from saywhy.service.logs import configure_logging
from saywhy.service.periodic import every
from saywhy.service.processes import STOP_SECONDS, orphaned, release_memory
from saywhy.service.settings import Settings
from saywhy.store import installations, jobs, retention, workers
from saywhy.store.database import connect
from saywhy.store.serving import ActiveModel
from worker import handlers
from worker.commands import worker
from worker.redelivery import Recovery
from worker.retrain.task import Retrainer, can_retrain
from worker.runner import Runner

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
        self._runner = Runner(settings, self._database, handlers, self._model.scorer, self._notifier.notify)
        self._retrainer: Retrainer | None = None
        self._said_stopping = False
        self._threads: dict[str, int] = {}
        """For each queue that this worker serves."""
        if only_queue != RETRAIN_QUEUE:
            self._serve_checks(concurrency)
        if only_queue != CHECK_QUEUE and can_retrain():
            self._retrainer = Retrainer(self._celery, settings, self._database)
            self._threads[RETRAIN_QUEUE] = 1
            every(workers.HEARTBEAT_SECONDS, "look for a retrain", self._retrainer.tick)

    def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self._stop())
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # if the parent goes, `_watch` sees it
        every(0.1, "watch the worker", self._watch)
        setup_worker_optimizations(self._celery, self._name)
        # The embeddable worker, which leaves signals and the terminal to us. No limit on prefetching,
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
        # Checks leave the retrain its thread, as it leaves them theirs.
        places = threading.Semaphore(concurrency)

        @self._celery.task(name=CHECK_TASK, shared=False)  # type: ignore[untyped-decorator]
        def check() -> None:
            if not places.acquire(blocking=False):
                return
            try:
                runner.drain()
            except SQLAlchemyError:
                log.exception("The database was lost; a job in hand falls due again when its lease ends")
            finally:
                places.release()

        every(settings.lease_seconds / 4, "renew leases", runner.renew_leases)
        every(SWEEP_SECONDS, "look for due jobs", self._sweep)
        every(workers.HEARTBEAT_SECONDS, "report for duty", self._beat)
        every(2, "delete old data", lambda: retention.delete_old_data(database, settings.retention_days))
        every(60, "resume installations", lambda: installations.resume_those_heard_from(database))
        every(60, "recover missed deliveries", Recovery(settings, database, runner.tally).tick)
        runner.tally.keep_saving(database)

    def _stop(self) -> None:
        self._runner.stop()
        if self._retrainer:
            self._retrainer.stop()

    def _sweep(self) -> None:
        if self._runner.busy < self._threads[CHECK_QUEUE] and jobs.any_due(self._database):
            self._notifier.notify()

    def _beat(self) -> None:
        try:
            self._model.scorer()
            if not self._runner.busy:
                release_memory()
        finally:
            workers.beat(self._database, workers.Worker(self._name, self._model.name, self._model.problem))

    def _watch(self) -> None:
        """A thread cannot be killed, so the process ends in its place. Its parent starts another."""
        runner, patience = self._runner, STOP_SECONDS
        if orphaned():
            self._stop()
            patience = ORPHAN_SECONDS
        if runner.stopping_since:
            if not self._said_stopping:
                self._said_stopping = True
                log.info("Worker stopping, with %d jobs in hand", runner.busy)
            if not state.active_requests:
                self._exit("Worker stopped", 0)
            if time.monotonic() > runner.stopping_since + patience:
                self._exit("Worker stopped with a job unfinished; it will be run again", 1)
        if runner.longest_running > 1.2 * self._settings.job_seconds:
            self._exit("A job is stuck; stopping the worker", 1)

    def _exit(self, why: str, status: int) -> None:
        # Whatever becomes of the farewells below, the alarm ends the process.
        signal.alarm(2)
        log.log(logging.ERROR if status else logging.INFO, why)
        self._runner.tally.try_to_save(self._database)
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
