"""Serve a bundle, which turns texts into calibrated probabilities."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from saywhy.classifier.bundle import Manifest
from saywhy.classifier.change_model import ChangeModel, sigmoid
from saywhy.classifier.languages import identify
from saywhy.classifier.loading import Loading
from saywhy.core.scoring import ChangeScores, Estimate, Pair, Reading, Scorer, Scores, Unread, VerdictShifts
from saywhy.errors import SaywhyError

_TEXTS_AT_ONCE = 4096
_TOKENS_IN_A_BATCH = 256
_MAX_THREADS = 8


class Model(Protocol):
    def run(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Return one row for each text: its logits, and then any embedding and any verdict shifts."""


class OnnxModel:
    """Runs the ONNX graph. A batch holds only texts of one length, so no padding lets one text affect another."""

    def __init__(self, folder: Path, manifest: Manifest, begun: Loading | None = None) -> None:
        loading = begun or Loading(folder, manifest)
        self._session, self._tokens = loading.session.result(), loading.tokens.result()
        self._width = sum(output.shape[1] for output in self._session.get_outputs())

    def run(self, texts: Sequence[str]) -> NDArray[np.float32]:
        rows = self._tokens.encode(texts)
        batches = _batches_of_one_length(rows)
        outputs = np.empty((len(rows), self._width), np.float32)

        def run(batch: list[int]) -> None:
            token_ids = np.array([rows[index] for index in batch], np.int64)
            outputs[batch] = np.hstack(self._session.run(None, {"token_ids": token_ids}))

        if len(batches) == 1:
            run(batches[0])
        else:
            from concurrent.futures import ThreadPoolExecutor  # A single message never needs this import.

            with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
                list(pool.map(run, batches))
        return outputs


class Classifier:
    """Serves any bundle on either runtime. It never abstains."""

    def __init__(self, manifest: Manifest, model: Model, change_model: ChangeModel | None = None) -> None:
        self.manifest = manifest
        self.outputs = manifest.outputs
        self.change_model = change_model
        self._model = model

    def encode(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        """Return the logits, the embeddings and the verdict shifts. An output that the network lacks has no columns."""
        rows = self._rows(texts, None)
        shifts = len(VerdictShifts._fields) if self.manifest.has_verdict_shifts else 0
        return np.split(rows, [len(self.outputs), max(len(self.outputs), rows.shape[1] - shifts)], axis=1)

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._rows(texts, len(self.outputs))

    def probabilities(self, texts: Sequence[str]) -> NDArray[np.float64]:
        return calibrated(self.logits(texts), self.manifest.calibration)

    def _rows(self, texts: Sequence[str], columns: int | None) -> NDArray[np.float32]:
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        distinct = list(places)
        parts = [
            self._model.run(distinct[start : start + _TEXTS_AT_ONCE])[:, :columns].copy()
            for start in range(0, len(distinct), _TEXTS_AT_ONCE)
        ]
        rows = np.concatenate(parts) if parts else np.empty((0, len(self.outputs)), np.float32)
        return rows[[places[text] for text in texts]]


class MarkScorer(Scorer):
    """The judge's `Scorer`."""

    def __init__(self, classifier: Classifier) -> None:
        manifest = classifier.manifest
        self.name, self.thresholds = manifest.name, manifest.thresholds
        self.change_thresholds = manifest.change_thresholds
        self._classifier = classifier
        if classifier.outputs != Scores._fields:
            raise SaywhyError(
                f"the model {self.name} tells {', '.join(classifier.outputs)} apart; "
                "judging commits needs one trained on what, why and routine"
            )

    def read(self, texts: Sequence[str]) -> list[Reading | None]:
        manifest, change_model = self._classifier.manifest, self._classifier.change_model
        readable = list(filter(self._can_read, dict.fromkeys(texts)))
        logits, embeddings, shifts = self._classifier.encode(readable)
        scores = map(Scores._make, calibrated(logits, manifest.calibration).tolist())
        padding = change_model.padding(embeddings) if change_model and readable else [0.0] * len(readable)
        learnt = (VerdictShifts(*row) if any(row) else None for row in shifts.tolist())
        readings = dict(zip(readable, map(Reading, readable, scores, padding, embeddings, learnt), strict=True))
        return [readings.get(text) for text in texts]

    def score_changes(self, pairs: Sequence[Pair]) -> list[ChangeScores]:
        assert self._classifier.change_model
        return self._classifier.change_model.score(pairs)

    def estimate(self, commits: Sequence[Unread]) -> list[Estimate | None]:
        if self._classifier.manifest.has_verdict_shifts:  # The first stage knows nothing of a team's labels.
            return super().estimate(commits)
        assert self._classifier.change_model
        estimates = zip(commits, self._classifier.change_model.estimate(commits), strict=True)
        return [estimate if self._can_read(commit.text) else None for commit, estimate in estimates]

    def _can_read(self, text: str) -> bool:
        return identify(text) in self._classifier.manifest.languages


def calibrated(logits: NDArray[np.float32], calibration: Sequence[tuple[float, float]]) -> NDArray[np.float64]:
    slopes, offsets = np.array(calibration).T
    return sigmoid(logits * slopes + offsets)


def _batches_of_one_length(rows: Sequence[Sequence[int]]) -> list[list[int]]:
    by_length = defaultdict(list)
    for index, row in enumerate(rows):
        by_length[len(row)].append(index)
    batches: list[list[int]] = []
    for length, indices in sorted(by_length.items(), reverse=True):
        size = max(1, _TOKENS_IN_A_BATCH // length)
        batches += (indices[start : start + size] for start in range(0, len(indices), size))
    return batches
