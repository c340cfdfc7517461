"""Fit the detectors of an adapter's units. Features here are standardised on the written messages."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.cluster import AgglomerativeClustering
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from training.retraining.lessons import Array

LEAST_IN_A_CONVENTION = 6
ALIKE = 0.6
"""The likeness from which a message is taken to be of a convention's kind."""

_LEAST_MEAN_COSINE = 0.14
_RIDGE = 3.0
_REGULARISATION = 0.003
_FOLDS = 4
# On a scale from the usual other message, 0, to the usual example, 1: where a unit may start to answer, and
# how much further on it answers in full.
_EARLIEST_START, _RAMP = 0.42, 0.12
_OTHERS_SILENT = 0.99
_LEAST_RECALL = 0.75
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
        covariance = written.T @ written / len(written)
        self._whitening = np.linalg.inv(covariance + _RIDGE * np.eye(len(covariance), dtype=covariance.dtype))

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


def detector_of(examples: Array, others: Array, counter_examples: Array) -> Detector | None:
    """None unless, in cross-validation, it finds most of the examples and next to nothing else."""
    features = np.vstack([examples, others, counter_examples])
    is_example = np.arange(len(features)) < len(examples)
    weights = np.concatenate(
        [
            np.full(len(examples), len(others) / len(examples)),
            np.ones(len(others)),
            np.full(len(counter_examples), _COUNTER_EXAMPLE_WEIGHT),
        ]
    )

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
    start = max(np.quantile(scores[~is_example], _OTHERS_SILENT), low + _EARLIEST_START * (high - low))
    ramp = _RAMP * (high - low)
    if ramp <= 0 or np.mean(scores[is_example] >= start + ramp) < _LEAST_RECALL:
        return None
    slopes, offsets = zip(*models, strict=True)
    return Detector(np.mean(slopes, axis=0) / ramp, float((np.mean(offsets) - start) / ramp))
