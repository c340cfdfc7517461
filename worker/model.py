"""The one model that a worker's threads share."""

import threading

from saywhy.classifier import load_scorer
from saywhy.logs import describe
from saywhy.scoring import Scorer


class SharedModel:
    def __init__(self) -> None:
        self.name: str | None = None
        self.problem: str | None = None
        self._scorer: Scorer | None = None
        self._lock = threading.Lock()

    def get(self) -> Scorer:
        with self._lock:
            if self._scorer is None:
                try:
                    self._scorer = load_scorer()
                except Exception as error:
                    self.problem = describe(error)
                    raise
                self.name, self.problem = self._scorer.name, None
            return self._scorer
