"""Cluster labelled messages, and fit a detector for a cluster. All features here are standardised."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.cluster import AgglomerativeClustering
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from training.retraining.targets import Array

LEAST_IN_A_CONVENTION = 6
SAME_KIND = 0.6
"""From this similarity on, a message counts as one of a convention's kind."""
MOST_DECOY_SIMILARITY = 0.8
"""If the median decoy is this similar, the examples share something other than words, such as their length."""

_LEAST_MEAN_COSINE = 0.14
_RIDGE, _FITTING_RIDGE = 3.0, 1.0
_REGULARISATION = 0.003
_FOLDS = 4
# A detector's scores are scaled so that the median other message has 0 and the median example has 1. These are the
# lowest score at which it may start to activate, and how much higher it is fully active.
_EARLIEST_START, _RAMP = 0.42, 0.12
_OTHERS_INACTIVE = 0.99
_LEAST_RECALL = 0.65
"""Cross-validation understates recall, because each fold's model lacks a quarter of the examples."""
# Where examples are worded in many ways, many decoys still belong to the convention. So a detector is kept inactive on
# decoys only while its recall stays high enough.
_DECOYS_INACTIVE, _WANTED_RECALL = 0.8, 0.85
_COUNTER_EXAMPLE_WEIGHT = 10


class Detector(NamedTuple):
    weights: Array
    bias: float

    def activations(self, features: Array) -> Array:
        activations: Array = np.clip(features @ self.weights + self.bias, 0, 1)
        return activations


class Similarity:
    """Measures how similar a message is to some examples: about 0 for most messages, and 1 for the examples."""

    def __init__(self, written: Array) -> None:
        covariance, identity = written.T @ written / len(written), np.eye(written.shape[1], dtype=written.dtype)
        self._whitening = np.linalg.inv(covariance + _RIDGE * identity)
        self.basis: Array = np.linalg.cholesky(np.linalg.inv(covariance + _FITTING_RIDGE * identity))
        """A whitening basis, in which length and language count for little beside a message's topic."""

    def direction(self, examples: Array) -> Array:
        centre = examples.mean(axis=0)
        direction: Array = self._whitening @ centre / (centre @ self._whitening @ centre)
        return direction


def cohesion(features: Array) -> float:
    """Return the mean cosine between two of these messages."""
    total = (features / np.linalg.norm(features, axis=1, keepdims=True)).sum(axis=0)
    return float(total @ total - len(features)) / (len(features) * (len(features) - 1))


def clusters(features: Array, rows: Array, least_cosine: float = _LEAST_MEAN_COSINE) -> Iterator[Array]:
    """Divide rows into groups of similar messages. Groups too small to learn are left out."""
    if len(rows) >= LEAST_IN_A_CONVENTION and least_cosine < 1:
        clustering = AgglomerativeClustering(
            None, metric="cosine", linkage="average", distance_threshold=1 - least_cosine
        )
        groups = clustering.fit_predict(features[rows])
        for group in np.flatnonzero(np.bincount(groups) >= LEAST_IN_A_CONVENTION):
            yield rows[groups == group]


def fit_detector(
    examples: Array, others: Array, decoys: Array, counter_examples: Array, basis: Array
) -> Detector | None:
    """Return None unless, in cross-validation, the detector finds most of the examples and almost nothing else."""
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
        np.quantile(scores[~is_example & ~is_decoy], _OTHERS_INACTIVE),
        min(np.quantile(scores[is_decoy], _DECOYS_INACTIVE), wanted),
    )
    if start > latest:
        return None
    slopes, offsets = zip(*models, strict=True)
    threshold, ramp = low + start * (high - low), _RAMP * (high - low)
    return Detector(basis @ np.mean(slopes, axis=0) / ramp, float((np.mean(offsets) - threshold) / ramp))
