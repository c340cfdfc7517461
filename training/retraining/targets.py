"""Turn labels into targets for a model's calibrated logits, and choose the labels to hold out."""

import hashlib
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from saywhy.classifier.bundle import Manifest
from saywhy.core.scoring import LEAST_PROBABILITY, ChangeThresholds
from saywhy.service.retraining import Label

Array = NDArray[Any]
COLUMNS = 8
TEXT_WHAT, TEXT_WHY, ROUTINE, WHAT, WHY, SPEAK, NEED, MISMATCH = range(COLUMNS)
"""The first three are the scores that `strict` reads. The rest are those that `VerdictShifts` move."""
TEXT, CHANGE = slice(TEXT_WHAT, WHAT), slice(SPEAK, COLUMNS)

HELD_OUT = 0.2


def logit(probabilities: Any) -> Array:
    clipped = np.clip(probabilities, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    logits: Array = np.log(clipped / (1 - clipped))
    return logits


class Targets(NamedTuple):
    """A row for each message, and a column for each score."""

    signs: Array
    """1 where the logit must be above its threshold, -1 where below, and 0 where it may be anything."""
    thresholds: Array

    def take(self, rows: Array) -> "Targets":
        return Targets(self.signs[rows], self.thresholds[rows])

    def unmet(self, logits: Array) -> Array:
        unmet: Array = self.signs * (logits - self.thresholds) < 0
        return unmet

    def is_wrong(self, logits: Array) -> Array:
        """Say for each message whether any of its targets is unmet."""
        return np.asarray(self.unmet(logits).any(axis=1))

    def shortfall(self, logits: Array, margin: float) -> Array:
        """Return how far each logit has to move to be `margin` past its threshold."""
        distance: Array = np.maximum(self.signs * (self.thresholds - logits) + margin * np.abs(self.signs), 0)
        return distance


def wanted_findings(label: Label) -> dict[str, bool]:
    """Say for each rule that the label settles whether `balanced` should give a finding."""
    marks = label.marks
    wanted = {rule: not is_accepted for rule, is_accepted in label.decisions.items()}
    if "what" in marks:
        wanted["what"] = not marks["what"]
    if marks.get("why") or marks.get("routine"):
        wanted["why"] = False
    elif marks.get("why") is False and marks.get("routine") is False:
        wanted["why"] = True
    if wanted.get("what"):  # a vague message is flagged whether or not it is also asked why
        wanted.pop("why", None)
    return wanted


def with_implied_marks(label: Label, routine_score: float) -> Label:
    """Treat `why: no` without a `routine` mark as "this needed a reason".

    Together with a `what` mark it may only describe the text, so a message that the model finds routine stays routine.
    """
    marks = label.marks
    if marks.get("why") is False and "routine" not in marks and ("what" not in marks or routine_score < 0.5):
        return label.overruled_by(Label(label.message, {"routine": False}))
    return label


def targets_of(labels: Sequence[Label], manifest: Manifest) -> Targets:
    signs, thresholds = np.zeros((len(labels), COLUMNS), np.float32), np.full((len(labels), COLUMNS), 0.5)
    for row, label in enumerate(labels):
        change = manifest.change_thresholds
        on_verdict = _beside_the_change(label, change) if change else _from_the_text_alone(label, manifest)
        for column, (is_above, threshold) in (_on_the_text(label, manifest) | on_verdict).items():
            signs[row, column], thresholds[row, column] = 1 if is_above else -1, threshold
    return Targets(signs, logit(thresholds))


_Wanted = dict[int, tuple[bool, float]]
"""For each column, whether its score must be above a threshold or below it, and that threshold."""


def _on_the_text(label: Label, manifest: Manifest) -> _Wanted:
    """Return the targets of the marks, which hold at every strictness, and that of a rejected `what`."""
    marks, wanted = label.marks, {}
    vague = False, manifest.thresholds["balanced"].what
    if "what" in marks:
        wanted[TEXT_WHAT] = wanted[WHAT] = (True, 0.5) if marks["what"] else vague
    if "why" in marks:
        wanted[TEXT_WHY] = wanted[WHY] = (True, manifest.thresholds["strict"].why) if marks["why"] else (False, 0.5)
    if "routine" in marks:
        wanted[ROUTINE] = marks["routine"], 0.5
    if label.decisions.get("what") is False:
        wanted[WHAT] = vague
    return wanted


def _beside_the_change(label: Label, thresholds: ChangeThresholds) -> _Wanted:
    findings, wanted = wanted_findings(label), {}
    needs_reason = findings.get("why", label.marks.get("routine") is False and not findings.get("what"))
    if findings.get("what") or needs_reason:
        wanted[SPEAK] = True, max(thresholds.speak, thresholds.speak_without_diff)
    elif label.marks.get("routine") or label.decisions.get("what") or label.decisions.get("why"):
        wanted[SPEAK] = False, thresholds.speak
    if needs_reason:
        wanted[NEED] = True, 0.5
    if findings.get("why"):
        wanted[WHY] = False, 0.5
    if label.decisions.get("match"):
        wanted[MISMATCH] = False, thresholds.mismatch
    return wanted


def _from_the_text_alone(label: Label, manifest: Manifest) -> _Wanted:
    """Return the targets for a text-only model, which asks why only if both `why` and `routine` are very low."""
    balanced, wanted = manifest.thresholds["balanced"], {}
    if label.decisions.get("what"):
        wanted[WHAT] = True, 0.5
    if wanted_findings(label).get("why"):
        wanted |= {WHY: (False, balanced.why), ROUTINE: (False, balanced.routine)}
    elif label.decisions.get("why"):
        wanted[ROUTINE] = True, 0.5
    return wanted


def held_out(texts: Sequence[str], is_wrong: Array) -> Array:
    """Choose a fifth of the labels that the active model gets wrong, and a fifth of the others.

    They are chosen by hash, so a later retrain holds out much the same ones, which no model has learnt.
    """
    chosen = np.zeros(len(texts), bool)
    for group in (np.flatnonzero(is_wrong), np.flatnonzero(~is_wrong)):
        ranked = sorted(group.tolist(), key=lambda row: hashlib.sha256(texts[row].encode()).digest())
        chosen[ranked[: math.ceil(len(ranked) * HELD_OUT)]] = True
    return chosen
