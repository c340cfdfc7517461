"""Fit one detector, with its shifts, for each convention that the labels show."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from saywhy.classifier.networks.adapter import Adapter
from training.retraining import detectors, messages
from training.retraining.graph import Network
from training.retraining.targets import CHANGE, COLUMNS, TEXT, TEXT_WHAT, TEXT_WHY, WHAT, WHY, Array, Targets

MOST_DETECTORS = 256
_MOST_TRIALS = 40
_COHESION_STEP = 0.05
"""A group that cannot be learnt is split into groups whose mean cosine is higher by this much."""
_OUTLIER_SIMILARITY = 0.3
"""From this similarity on, a message joins a group that has the same labels."""
_WIDER_RAMP = 2
_MARGIN = 2.0
"""How far past its threshold a logit is moved."""
_COVERED = 0.9
"""The share of a convention's examples that its shift must move past the margin."""


class Encoded(NamedTuple):
    """Texts with the active model's features and calibrated logits."""

    texts: Array
    features: Array
    logits: Array

    def take(self, rows: Array) -> "Encoded":
        return Encoded(*(column[rows] for column in self))


def encode(
    network: Network,
    texts: Sequence[str],
    report: Callable[[float], None] = lambda _: None,
    change_logits: Array | int = 0,
) -> Encoded:
    marks, features = network.read(texts, report)
    outputs = network.adapter.shifts(features)
    outputs[:, TEXT] += marks
    outputs[:, CHANGE] += change_logits
    offsets = np.array(network.manifest.calibration, np.float32)[:, 1]
    outputs[:, TEXT] += offsets / _slopes(network)
    return Encoded(np.array(texts, object), features, outputs @ _to_logits(network))


def _slopes(network: Network) -> Array:
    return np.array(network.manifest.calibration, np.float32)[:, 0]


def _to_logits(network: Network) -> Array:
    """Return the matrix from a network's outputs to calibrated logits. A verdict shift adds to the text's logit."""
    matrix = np.eye(COLUMNS, dtype=np.float32)
    matrix[TEXT_WHAT, WHAT] = matrix[TEXT_WHY, WHY] = 1
    matrix[TEXT] *= _slopes(network)[:, None]
    return matrix


class AdapterTrainer:
    """Adds detectors to the active model's adapter. The `rehearsed` messages should keep their scores."""

    def __init__(
        self, network: Network, written: Encoded, rehearsed: Encoded, labelled: Encoded, targets: Targets
    ) -> None:
        self._network, self._labelled, self._targets = network, labelled, targets
        self._to_logits = _to_logits(network)
        self._mean, self._deviation = written.features.mean(axis=0), written.features.std(axis=0) + 1e-6
        self._ordinary = list(written.texts)
        self._similarity = detectors.Similarity(self._standardised(written))
        self._examples, self._rehearsed = self._standardised(labelled), self._standardised(rehearsed)
        self._directions: list[Array] = []
        self.adapter = self._pruned()
        self._logits = self.logits(labelled)

    @property
    def conventions(self) -> int:
        return len(self._directions)

    def logits(self, encoded: Encoded) -> Array:
        """Return the candidate's calibrated logits."""
        shifts = self.adapter.shifts(encoded.features) - self._network.adapter.shifts(encoded.features)
        logits: Array = encoded.logits + shifts @ self._to_logits
        return logits

    def similarity(self, encoded: Encoded) -> Array:
        """Return each text's similarity to the nearest of the conventions that were learnt."""
        directions = np.reshape(self._directions, (-1, len(self._mean)))
        nearest: Array = (self._standardised(encoded) @ directions.T).max(axis=1, initial=0)
        return nearest

    def fit(self, report: Callable[[float], None]) -> None:
        """Try the most cohesive groups with the most mistakes first, and split a group that cannot be learnt."""
        labellings = np.unique(self._targets.signs, axis=0, return_inverse=True)[1].ravel()
        groups = [
            self._with_outliers(group, labellings == labelling)
            for labelling in np.unique(labellings)
            for group in detectors.clusters(self._examples, np.flatnonzero(labellings == labelling))
        ]
        for trial in range(_MOST_TRIALS):
            is_wrong = self._targets.is_wrong(self._logits)
            groups.sort(key=lambda rows: float(is_wrong[rows].sum()) * detectors.cohesion(self._examples[rows]) ** 2)
            if not groups or not is_wrong[groups[-1]].any():
                return
            report(trial / _MOST_TRIALS)
            if not self._fit_convention(rows := groups.pop()):
                closer = detectors.cohesion(self._examples[rows]) + _COHESION_STEP
                groups += detectors.clusters(self._examples, rows, closer)

    def _with_outliers(self, rows: Array, labelled_alike: Array) -> Array:
        """Add the unusual wordings that clustering left out, which help a detector to generalise."""
        is_near = self._examples @ self._similarity.direction(self._examples[rows]) >= _OUTLIER_SIMILARITY
        return np.union1d(rows, np.flatnonzero(labelled_alike & is_near))

    def _fit_convention(self, rows: Array) -> bool:
        examples, contradicts = self._examples[rows], self._contradicting(rows)
        direction = self._similarity.direction(examples)
        texts = list(self._labelled.texts[rows])
        decoys = self._standardised(encode(self._network, messages.decoys(texts, self._ordinary)))
        if np.median(decoys @ direction) >= detectors.MOST_DECOY_SIMILARITY:
            return False
        unrelated = np.delete(self._examples, [*rows, *np.flatnonzero(contradicts)], axis=0)
        others = np.vstack([self._rehearsed, unrelated])
        # Rehearsing the old scores on messages of the convention's own kind would teach its opposite.
        others = others[others @ direction < detectors.SAME_KIND]
        opposed = self._examples[contradicts]
        if self._needed(rows)[WHY] < 0:
            reasoned = encode(self._network, messages.with_reasons(texts))
            opposed = np.vstack([opposed, self._standardised(reasoned)])
        detector = detectors.fit_detector(examples, others, decoys, opposed, self._similarity.basis)
        if detector:
            self._add(detector, rows)
            self._directions.append(direction)
        return detector is not None

    def _contradicting(self, rows: Array) -> Array:
        """Say which labelled messages have the opposite target for a score that these rows need changed."""
        return np.asarray((self._targets.signs * self._needed(rows) < 0).any(axis=1))

    def _needed(self, rows: Array) -> Array:
        """Return the direction in which each score has to move for these rows, or 0."""
        needed: Array = self._targets.unmet(self._logits)[rows].any(axis=0) * self._targets.signs[rows[0]]
        return needed

    def _add(self, detector: detectors.Detector, rows: Array) -> None:
        targets = self._targets.take(rows)
        shortfall = targets.shortfall(self._logits[rows], _MARGIN)
        # Where the model already gets most of a convention right, the quantile would miss its few mistakes.
        worst = np.where(targets.unmet(self._logits[rows]), shortfall, 0).max(axis=0)
        shift = targets.signs[0] * np.maximum(np.quantile(shortfall, _COVERED, axis=0), worst * _COVERED) * (worst > 0)
        if shift[TEXT_WHY] > 0:
            # A message that is only somewhat similar then gets part of the shift, which is too little for `strict`.
            detector = detectors.Detector(detector.weights / _WIDER_RAMP, detector.bias / _WIDER_RAMP)
        self._logits = self._logits + detector.activations(self._examples)[:, None] * shift
        # In the graph, a detector takes raw features and adds to the network's raw outputs.
        weights, old = detector.weights / self._deviation, self.adapter
        self.adapter = Adapter(
            old.layers,
            np.column_stack([old.kernel, weights]).astype(np.float32),
            np.append(old.bias, detector.bias - self._mean @ weights).astype(np.float32),
            np.vstack([old.output, np.linalg.solve(self._to_logits.T, shift).round(4)]).astype(np.float32),
        )

    def _pruned(self) -> Adapter:
        """Drop the detectors that cover the fewest labels, so that a model does not grow with every retrain."""
        old = self._network.adapter
        served = old.activations(self._labelled.features).sum(axis=0)
        kept = np.argsort(-served, kind="stable")[: MOST_DETECTORS - _MOST_TRIALS]
        return Adapter(old.layers, old.kernel[:, kept], old.bias[kept], old.output[kept])

    def _standardised(self, encoded: Encoded) -> Array:
        features: Array = (encoded.features - self._mean) / self._deviation
        return features
