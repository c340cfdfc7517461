"""Train a candidate from the stored labels, and activate it if it passes. The task and the command share this."""

import logging
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from saywhy.classifier.bundle import MANIFEST, SHIPPED, read_manifest
from saywhy.errors import SaywhyError
from saywhy.service.logs import describe
from saywhy.service.retraining import Outcome, Request, RetrainProgress
from saywhy.service.settings import Settings
from saywhy.store import bundles, labels, models, retrains
from worker.retrain.subprocesses import retraining

MOST_CORRECTIONS = 5000
MOST_JUDGED = 4000
_RENEW_SECONDS = 1.0

log = logging.getLogger(__name__)


class Retrain:
    """One retrain, whose lease the caller holds."""

    def __init__(
        self,
        settings: Settings,
        database: Engine,
        run_id: int,
        watch: Callable[[RetrainProgress], None] = lambda _: None,
    ) -> None:
        self._settings, self._database, self._id, self._watch = settings, database, run_id, watch
        self._progress = RetrainProgress("Starting", 0.0)
        self._stopped_because: str | None = None
        self._ended = threading.Event()

    def stop(self, why: str) -> None:
        """Stop the run. Any thread may call this."""
        self._stopped_because = why

    def run(self) -> None:
        """Retrain, and record the outcome or the error in the run's row."""
        threading.Thread(target=self._keep_lease, name="retrain-lease", daemon=True).start()
        # This folder gets emptied, so it has a hidden name that will not clash with an admin's own files.
        scratch = self._settings.data_dir / ".candidates"
        try:
            # A retrain that was killed may have left its candidate behind.
            shutil.rmtree(scratch, ignore_errors=True)
            self._retrain(self._settings.private_dir(scratch.name) / str(self._id))
        except KeyboardInterrupt:
            self._finish("failed", "It was interrupted.")
            raise
        except Exception as error:
            if not isinstance(error, SaywhyError):
                log.exception("Retrain %d failed", self._id)
            self._finish("failed", describe(error))
        finally:
            self._ended.set()
            shutil.rmtree(scratch / str(self._id), ignore_errors=True)

    def _retrain(self, out: Path) -> None:
        settings, database = self._settings, self._database
        parent = models.active_name(database)
        start = bundles.unpack(settings, database, parent) if parent else SHIPPED
        corrections = labels.corrections(database, MOST_CORRECTIONS)
        judged = labels.judged_messages(database, MOST_JUDGED)
        outcome = self._learn(Request(str(start), str(out), f"team-{self._id}", corrections, judged))
        if not (out / MANIFEST).exists():
            self._finish("rejected", outcome.reason)
            return

        measures = [models.Measure(*measure) for measure in outcome.measures]
        state: models.State = "passed" if outcome.passed else "rejected"
        name = models.add(database, out, state, outcome.reason, measures, read_manifest(start).name)
        if not outcome.passed:
            self._finish("rejected", outcome.reason, name)
        elif models.active_name(database) != parent:
            self._finish("rejected", "It passed, but another model was activated meanwhile. Retrain again.", name)
        elif self._renew():
            models.activate(settings, database, name)
            self._finish("promoted", outcome.reason, name)

    def _learn(self, request: Request) -> Outcome:
        minutes = self._settings.retrain_minutes
        deadline = time.monotonic() + 60 * minutes
        with closing(retraining(request)) as events:
            while not isinstance(event := next(events), Outcome):
                if self._stopped_because:
                    raise SaywhyError(self._stopped_because)
                if time.monotonic() > deadline:
                    raise SaywhyError(f"It was stopped after {minutes:g} minutes; SAYWHY_RETRAIN_MINUTES allows more.")
                if isinstance(event, RetrainProgress):
                    self._progress = event
                    self._watch(event)
        return event

    def _keep_lease(self) -> None:
        while not self._ended.wait(min(_RENEW_SECONDS, self._settings.lease_seconds / 4)):
            # Training continues while the database is down.
            with suppress(SQLAlchemyError):
                if not self._renew():
                    self.stop("Its lease ran out.")

    def _renew(self) -> bool:
        progress = self._progress
        return retrains.renew(self._database, self._id, self._settings.lease_seconds, progress.stage, progress.fraction)

    def _finish(self, state: retrains.State, message: str, model: str | None = None) -> None:
        log.info("Retrain %d: %s. %s", self._id, state, message)
        retrains.finish(self._database, self._id, state, message, model)
