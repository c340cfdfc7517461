"""Keep the active model loaded in a long-lived process, and replace it when another is activated."""

import logging
import threading
import time
from functools import partial

from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from saywhy.classifier import load_scorer
from saywhy.classifier.active import bundle_folder, point_to
from saywhy.classifier.bundle import SHIPPED, verify
from saywhy.core.scoring import Scorer
from saywhy.errors import SaywhyError
from saywhy.service.logs import describe
from saywhy.service.settings import Settings
from saywhy.store import bundles, models

RETRY_SECONDS = 60

log = logging.getLogger(__name__)


class ActiveModel:
    """Threads may share this object. While one thread loads a new model, the others are given the old one."""

    def __init__(self, settings: Settings, database: Engine) -> None:
        self._settings, self._database = settings, database
        self._lock = threading.Lock()
        self._scorer: Scorer | None = None
        self._tried: str | None = None
        self._tried_at = 0.0
        self.problem: str | None = None
        """Why the active model could not be loaded, if another one is serving."""

    @property
    def name(self) -> str | None:
        """The name of the model that is serving, or None until one has loaded."""
        return self._scorer.name if self._scorer else None

    def scorer(self) -> Scorer:
        try:
            wanted = models.active_name(self._database)
        except SQLAlchemyError:
            if self._scorer is None:
                raise
            return self._scorer
        if self._is_due(wanted) and self._lock.acquire(blocking=self._scorer is None):
            try:
                if self._is_due(wanted):
                    self._switch(wanted)
            finally:
                self._lock.release()
        if self._scorer is None:
            raise SaywhyError(self.problem)
        return self._scorer

    def _is_due(self, wanted: str | None) -> bool:
        may_retry = self.problem is not None and time.monotonic() - self._tried_at >= RETRY_SECONDS
        return self._scorer is None or wanted != self._tried or may_retry

    def _switch(self, wanted: str | None) -> None:
        try:
            self._scorer, self.problem = self._load(wanted), None
            point_to(self._settings, wanted)
            log.info("Serving the model %s", self.name)
        except (SaywhyError, SQLAlchemyError, OSError) as error:
            self.problem = describe(error)
            log.error("The active model did not load: %s", self.problem)
        self._tried, self._tried_at = wanted, time.monotonic()
        if self._scorer is None and wanted:
            # A required check must finish, so a process with no earlier model falls back to the shipped one.
            self._scorer = self._load(None)

    def _load(self, name: str | None) -> Scorer:
        load = partial(load_scorer, device=self._settings.device, exact_scores=True)
        if name is None:
            verify(SHIPPED)
            return load(None)
        if self._scorer is None:
            try:
                verify(bundle_folder(self._settings, name))
                return load(bundle_folder(self._settings, name))
            except SaywhyError:
                log.info("Fetching the model %s from the database", name)
        return load(bundles.unpack(self._settings, self._database, name))
