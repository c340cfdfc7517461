"""What labels ask of a model, in calibrated logits, and which of them add up to a convention."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from saywhy.scoring import Scores, Strictness, Thresholds

Array = NDArray[Any]
WHAT, WHY, ROUTINE = range(3)

HELD_OUT = 0.2
ALIKE = 0.55
"""The cosine of two messages' features above which they are of one kind."""
NEARLY_THE_SAME = 0.8
_LEAST_IN_A_CONVENTION = 4


def logit(probabilities: Any) -> Array:
    clipped = np.clip(probabilities, 1e-3, 1 - 1e-3)
    logits: Array = np.log(clipped / (1 - clipped))
    return logits


class Demands(NamedTuple):
    """A row for each message, and a column for each mark."""

    signs: Array
    """1 where the logit must be above the line, -1 where below, and 0 where nothing is asked."""
    lines: Array

    def take(self, rows: Array) -> "Demands":
        return Demands(self.signs[rows], self.lines[rows])

    def unmet(self, logits: Array) -> Array:
        unmet: Array = self.signs * (logits - self.lines) < 0
        return unmet


def signs_of(labels: Sequence[Mapping[str, bool]], active_logits: Array) -> Array:
    """A `why` denied with no word on `routine` says that the message needed a reason, so it is not routine.

    Beside a label on `what`, it may be only the rubric's mark, and leaves housekeeping as it is.
    """
    signs = np.array([[2 * marks.get(mark, 0.5) - 1 for mark in Scores._fields] for marks in labels], np.float32)
    open_ended = (signs[:, WHY] < 0) & (signs[:, ROUTINE] == 0)
    signs[open_ended & ((signs[:, WHAT] == 0) | (active_logits[:, ROUTINE] < 0)), ROUTINE] = -1
    return signs


def demands_of(signs: Array, thresholds: Mapping[Strictness, Thresholds]) -> Demands:
    """A label is met only once the verdict follows it, and `balanced` flags far below a probability of a half."""
    lines = np.zeros_like(signs)
    lines[signs[:, WHY] > 0, WHY] = logit(thresholds["strict"].why)
    doubt = logit(thresholds["balanced"])
    is_vague = signs[:, WHAT] < 0
    lines[is_vague, WHAT] = doubt[WHAT]
    lines[~is_vague & (signs[:, WHY:] < 0).all(axis=1), WHY:] = doubt[WHY:]
    return Demands(signs, lines)


def held_out(texts: Sequence[str], is_wrong: Array) -> Array:
    """A fifth of the labels that the active model gets wrong, and a fifth of the others.

    They are chosen by hash, so a later retrain holds out much the same ones, which no model has learnt.
    """
    chosen = np.zeros(len(texts), bool)
    for group in (np.flatnonzero(is_wrong), np.flatnonzero(~is_wrong)):
        ranked = sorted(group, key=lambda row: hashlib.sha256(texts[row].encode()).digest())
        chosen[ranked[: math.ceil(len(ranked) * HELD_OUT)]] = True
    return chosen


def cosines(features: Array, others: Array) -> Array:
    def unit(rows: Array) -> Any:
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    table: Array = unit(features) @ unit(others).T
    return table


def in_a_convention(features: Array, signs: Array, is_wrong: Array) -> Array:
    """Which messages have several of their kind, labelled as they are, that the active model gets wrong."""
    kinds = np.unique(signs, axis=0, return_inverse=True)[1].ravel()
    alike = cosines(features, features[is_wrong]) >= ALIKE
    agreeing = (alike & (kinds[:, None] == kinds[is_wrong])).sum(axis=1)
    members: Array = agreeing >= _LEAST_IN_A_CONVENTION
    return members


def closeness(features: Array, corrected: Array, is_conventional: Array) -> Array:
    """At 0 and above, a message is so like the corrections that its answer is meant to change with theirs."""
    needed = np.where(is_conventional, ALIKE, NEARLY_THE_SAME)
    nearest: Array = (cosines(features, corrected) - needed).max(axis=1, initial=-1)
    return nearest


def meant_to_change(nearness: Array, most: float) -> Array:
    """The messages like the corrections, but no more than the nearest share `most` of all."""
    chosen: Array = (nearness >= 0) & (nearness >= np.quantile(nearness, 1 - most))
    return chosen
