"""Serve a bundle: texts in, calibrated probabilities out."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from saywhy.classifier.bundle import Manifest
from saywhy.classifier.languages import identify
from saywhy.classifier.loading import Loading
from saywhy.core.scoring import Scores, Strictness, Thresholds
from saywhy.errors import SaywhyError

_TEXTS_AT_ONCE = 4096
_TOKENS_IN_A_BATCH = 256
_MAX_THREADS = 8


class Model(Protocol):
    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]: ...


class OnnxModel:
    """Texts share a batch only with texts of the same length. With no padding, none can affect another."""

    def __init__(self, folder: Path, manifest: Manifest, begun: Loading | None = None) -> None:
        self._width = len(manifest.outputs)
        loading = begun or Loading(folder, manifest)
        self._session, self._tokens = loading.session.result(), loading.tokens.result()

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        rows = self._tokens.encode(texts)
        batches = _batches_of_one_length(rows)
        logits = np.empty((len(rows), self._width), np.float32)

        def run(batch: list[int]) -> None:
            token_ids = np.array([rows[index] for index in batch], np.int64)
            logits[batch] = self._session.run(None, {"token_ids": token_ids})[0]

        if len(batches) == 1:
            run(batches[0])
        else:
            from concurrent.futures import ThreadPoolExecutor  # which one message does not wait for

            with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
                list(pool.map(run, batches))
        return logits


class Classifier:
    """Any bundle, on either runtime. It answers for every text."""

    def __init__(self, manifest: Manifest, model: Model) -> None:
        self.manifest = manifest
        self.outputs = manifest.outputs
        self._model = model

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        distinct = list(places)
        logits = np.empty((len(distinct), len(self.outputs)), np.float32)
        for start in range(0, len(distinct), _TEXTS_AT_ONCE):
            span = slice(start, start + _TEXTS_AT_ONCE)
            logits[span] = self._model.logits(distinct[span])
        return logits[[places[text] for text in texts]]

    def probabilities(self, texts: Sequence[str]) -> NDArray[np.float64]:
        return calibrated(self.logits(texts), self.manifest.calibration)


class MarkScorer:
    """The judge's `Scorer`."""

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier
        if classifier.outputs != Scores._fields:
            raise SaywhyError(
                f"the model {self.name} tells {', '.join(classifier.outputs)} apart; "
                "judging commits needs one trained on what, why and routine"
            )

    @property
    def name(self) -> str:
        return self._classifier.manifest.name

    @property
    def thresholds(self) -> Mapping[Strictness, Thresholds]:
        return self._classifier.manifest.thresholds

    def score(self, texts: Sequence[str]) -> list[Scores | None]:
        languages = self._classifier.manifest.languages
        readable = [text for text in dict.fromkeys(texts) if identify(text) in languages]
        rows = self._classifier.probabilities(readable).tolist()
        scores = {text: Scores(*row) for text, row in zip(readable, rows, strict=True)}
        return [scores.get(text) for text in texts]


def calibrated(logits: NDArray[np.float32], calibration: Sequence[tuple[float, float]]) -> NDArray[np.float64]:
    slopes, offsets = np.array(calibration).T
    probabilities: NDArray[np.float64] = 0.5 + 0.5 * np.tanh((logits * slopes + offsets) / 2)
    return probabilities


def _batches_of_one_length(rows: Sequence[Sequence[int]]) -> list[list[int]]:
    by_length = defaultdict(list)
    for index, row in enumerate(rows):
        by_length[len(row)].append(index)
    batches: list[list[int]] = []
    for length, indices in sorted(by_length.items(), reverse=True):
        size = max(1, _TOKENS_IN_A_BATCH // length)
        batches += (indices[start : start + size] for start in range(0, len(indices), size))
    return batches
