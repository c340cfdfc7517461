"""What labels ask of a model, in calibrated logits, and which of them are held out."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from saywhy.core.scoring import Scores, Strictness, Thresholds

Array = NDArray[Any]
WHAT, WHY, ROUTINE = range(3)

HELD_OUT = 0.2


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

    def is_wrong(self, logits: Array) -> Array:
        """For each message, whether any of its labels is unmet."""
        return np.asarray(self.unmet(logits).any(axis=1))

    def shortfall(self, logits: Array, margin: float) -> Array:
        """How far each logit is from being `margin` past its line; 0 if it is there."""
        distance: Array = np.maximum(self.signs * (self.lines - logits) + margin * np.abs(self.signs), 0)
        return distance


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
        ranked = sorted(group.tolist(), key=lambda row: hashlib.sha256(texts[row].encode()).digest())
        chosen[ranked[: math.ceil(len(ranked) * HELD_OUT)]] = True
    return chosen
