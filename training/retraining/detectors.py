"""Fit the detectors of an adapter's units. Features here are standardised on the written messages."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.cluster import AgglomerativeClustering
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from training.retraining.targets import Array

LEAST_IN_A_CONVENTION = 6
ALIKE = 0.6
"""The likeness from which a message is taken to be of a convention's kind."""
DECOYS_ALIKE = 0.8
"""If the usual decoy is as alike as this, the examples share something other than words, such as their length."""

_LEAST_MEAN_COSINE = 0.14
_RIDGE, _FITTING_RIDGE = 3.0, 1.0
_REGULARISATION = 0.003
_FOLDS = 4
# On a scale from the usual other message, 0, to the usual example, 1: where a unit may start to answer, and
# how much further on it answers in full.
_EARLIEST_START, _RAMP = 0.42, 0.12
_OTHERS_SILENT = 0.99
_LEAST_RECALL = 0.65
"""In cross-validation, which understates it: each fold's model lacks a quarter of the examples."""
# Where examples are worded in many ways, many a decoy is still of their kind. So a unit is silent on decoys
# only as far as its recall can bear.
_DECOYS_SILENT, _WANTED_RECALL = 0.8, 0.85
_COUNTER_EXAMPLE_WEIGHT = 10


class Detector(NamedTuple):
    weights: Array
    bias: float

    def answers(self, features: Array) -> Array:
        answers: Array = np.clip(features @ self.weights + self.bias, 0, 1)
        return answers


class Likeness:
    """How far a message goes the way of some examples: about 0 for most messages, and 1 for the examples."""

    def __init__(self, written: Array) -> None:
        covariance, identity = written.T @ written / len(written), np.eye(written.shape[1], dtype=written.dtype)
        self._whitening = np.linalg.inv(covariance + _RIDGE * identity)
        self.basis: Array = np.linalg.cholesky(np.linalg.inv(covariance + _FITTING_RIDGE * identity))
        """In it, what all messages vary in, such as length and language, counts for little beside their topic."""

    def direction(self, examples: Array) -> Array:
        centre = examples.mean(axis=0)
        direction: Array = self._whitening @ centre / (centre @ self._whitening @ centre)
        return direction


def cohesion(features: Array) -> float:
    """The mean cosine between two of these messages."""
    total = (features / np.linalg.norm(features, axis=1, keepdims=True)).sum(axis=0)
    return float(total @ total - len(features)) / (len(features) * (len(features) - 1))


def kinds(features: Array, rows: Array, least_cosine: float = _LEAST_MEAN_COSINE) -> Iterator[Array]:
    """Divide rows into groups of similar messages. Groups too small to learn are left out."""
    if len(rows) >= LEAST_IN_A_CONVENTION and least_cosine < 1:
        clustering = AgglomerativeClustering(
            None, metric="cosine", linkage="average", distance_threshold=1 - least_cosine
        )
        groups = clustering.fit_predict(features[rows])
        for group in np.flatnonzero(np.bincount(groups) >= LEAST_IN_A_CONVENTION):
            yield rows[groups == group]


def detector_of(
    examples: Array, others: Array, decoys: Array, counter_examples: Array, basis: Array
) -> Detector | None:
    """None unless, in cross-validation, it finds most of the examples and next to nothing else."""
    parts = examples, others, decoys, counter_examples
    features, part = np.vstack(parts) @ basis, np.repeat(np.arange(len(parts)), [len(rows) for rows in parts])
    is_example, is_decoy = part == 0, part == 2
    weights = np.array([(len(others) + len(decoys)) / len(examples), 1, 1, _COUNTER_EXAMPLE_WEIGHT])[part]

    def fitted(rows: Array) -> tuple[Array, float]:
        model = LogisticRegression(C=_REGULARISATION, max_iter=300).fit(features[rows], is_example[rows], weights[rows])
        return model.coef_[0], float(model.intercept_[0])

    folds = StratifiedKFold(_FOLDS, shuffle=True, random_state=0).split(features, is_example)
    scores, models = np.empty(len(features)), []
    for known, unseen in folds:
        slope, offset = fitted(known)
        models.append((slope, offset))
        scores[unseen] = features[unseen] @ slope + offset

    low, high = np.median(scores[~is_example]), np.median(scores[is_example])
    if high <= low:
        return None
    scores = (scores - low) / (high - low)
    wanted, latest = np.quantile(scores[is_example], [1 - _WANTED_RECALL, 1 - _LEAST_RECALL]) - _RAMP / 2
    start = max(
        _EARLIEST_START,
        np.quantile(scores[~is_example & ~is_decoy], _OTHERS_SILENT),
        min(np.quantile(scores[is_decoy], _DECOYS_SILENT), wanted),
    )
    if start > latest:
        return None
    slopes, offsets = zip(*models, strict=True)
    line, ramp = low + start * (high - low), _RAMP * (high - low)
    return Detector(basis @ np.mean(slopes, axis=0) / ramp, float((np.mean(offsets) - line) / ramp))
