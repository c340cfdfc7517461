"""The Celery task and its schedule. A request is a row in the database; a message only wakes a worker."""

import logging
import time
from contextlib import suppress

from celery import Celery
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from saywhy.errors import SaywhyError
from saywhy.service.broker import RETRAIN_QUEUE, RETRAIN_TASK, waiting
from saywhy.service.settings import Settings
from saywhy.store import labels, retrains
from saywhy.store.retention import DAY
from worker.retrain.run import Retrain
from worker.retrain.subprocesses import can_retrain

__all__ = ["Retrainer", "can_retrain"]

log = logging.getLogger(__name__)


class Retrainer:
    """Serves the retrain queue. Create it before the Celery worker starts, and only if `can_retrain()`."""

    def __init__(self, app: Celery, settings: Settings, database: Engine) -> None:
        self._app, self._settings, self._database = app, settings, database
        self._current: Retrain | None = None
        self._stopping = False

        @app.task(name=RETRAIN_TASK, shared=False)  # type: ignore[untyped-decorator]
        def retrain() -> None:
            try:
                self._take()
            except SQLAlchemyError:
                log.exception("The database was lost; a running retrain fails when its lease ends")

    def tick(self) -> None:
        """Do the periodic work, which includes resending a message that the broker lost.

        Call this every few seconds.
        """
        if self._stopping:
            return
        retrains.announce_worker(self._database)
        last = next(iter(retrains.recent(self._database, 1)), None)
        queued = last is not None and last.state == "queued"
        if self._is_scheduled(last):
            with suppress(SaywhyError):  # There are too few labels, or another worker was first.
                queued = bool(retrains.ask(self._database, "schedule"))
        if queued:
            try:
                if not waiting(self._app, RETRAIN_QUEUE):
                    self._app.send_task(RETRAIN_TASK, ignore_result=True)
            except Exception as error:  # The brokers' errors have no more specific base class.
                log.warning("The broker cannot be reached; the retrain waits in the database: %s", error)

    def stop(self) -> None:
        """Ask the retrain to stop. This takes no lock and does no I/O, so a signal handler may call it."""
        self._stopping = True
        if current := self._current:
            current.stop("The worker was stopped.")

    def _is_scheduled(self, last: retrains.RetrainRecord | None) -> bool:
        """Say whether the period has passed, and the last run either failed or had other labels."""
        days = self._settings.retrain_days
        if days is None or last is None:
            return days is not None
        if not last.finished or time.time() < last.asked_at + days * DAY:
            return False
        return (
            last.state == "failed"
            or labels.last_labelled_at(self._database) > last.asked_at
            or labels.count(self._database).usable != last.labels
        )

    def _take(self) -> None:
        for run in retrains.recent(self._database, 1):
            if not self._stopping and retrains.claim(self._database, run.id, self._settings.lease_seconds):
                self._current = Retrain(self._settings, self._database, run.id)
                if self._stopping:
                    self.stop()
                self._current.run()
