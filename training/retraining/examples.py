"""The labelled messages that a retrain learns from, and whether a model follows their labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saywhy.classifier.bundle import Manifest
from saywhy.classifier.change_model import sigmoid
from saywhy.core.assessor import Assessor, CachingScorer
from saywhy.core.change import FileChange
from saywhy.core.config.schema import Config
from saywhy.core.message import parse
from saywhy.core.scoring import ChangeScores, Pair, Reading, Scorer
from saywhy.errors import SaywhyError
from saywhy.service.retraining import LEAST_LABELS, Label
from training.evaluation.verdicts import judged
from training.retraining.targets import (
    CHANGE,
    TEXT,
    Array,
    Targets,
    logit,
    targets_of,
    wanted_findings,
    with_implied_marks,
)

_EFFECT_OF_A_DIFF = 2.0
"""Few diffs move a logit of the change model further than this from the one that the message has with no diff."""
_SOME_CHANGE = (FileChange("file", "modified"),)
"""Tells the judge that there was a diff. No rule can conclude anything from it."""


class LabelledMessages(NamedTuple):
    """Each field has one entry for each message."""

    texts: list[str]
    """As the encoder reads them."""
    labels: list[Label]
    targets: Targets
    change_logits: Array
    """The base logits of the change model, which are 0 if there is none."""

    def take(self, is_taken: Array) -> "LabelledMessages":
        rows = np.flatnonzero(is_taken)
        texts, labels = [self.texts[row] for row in rows], [self.labels[row] for row in rows]
        return LabelledMessages(texts, labels, self.targets.take(rows), self.change_logits[rows])

    def are_followed_by(self, scorer: Scorer) -> Array:
        """Say for each message whether its scores agree with its marks, and the judge gives the wanted verdict."""
        known = _KnownChanges(scorer, dict(zip(self.texts, sigmoid(self.change_logits).tolist(), strict=True)))
        verdicts = judged([(label.message, _SOME_CHANGE) for label in self.labels], known)
        has_verdict = [
            all(
                any(finding.rule == rule for finding in verdict.findings) == is_wanted
                for rule, is_wanted in wanted_findings(label).items()
            )
            for label, verdict in zip(self.labels, verdicts, strict=True)
        ]
        on_text = Targets(*(table[:, TEXT] for table in self.targets))
        return np.array(has_verdict & ~on_text.is_wrong(logit(known.score(self.texts))))


class _KnownChanges(CachingScorer):
    """A scorer whose change scores are given for each text, because the diffs are not stored."""

    def __init__(self, scorer: Scorer, change_scores: dict[str, list[float]]) -> None:
        super().__init__(scorer)
        self.change_thresholds = scorer.change_thresholds and scorer.change_thresholds._replace(screen=0)
        self._change_scores = change_scores

    def score_changes(self, pairs: Sequence[Pair]) -> list[ChangeScores]:
        return [ChangeScores(*self._change_scores[pair.reading.text]) for pair in pairs]


def examples_of(labels: Sequence[Label], scorer: Scorer, manifest: Manifest) -> LabelledMessages:
    """Merge the labels by the text that the model reads, so that no duplicate of a held-out message is trained on."""
    assessor = Assessor(Config(), scorer, "landing")
    readings: dict[str, Reading] = {}
    merged: dict[str, Label] = {}
    for label, reading in zip(labels, assessor.read([parse(label.message) for label in labels]), strict=True):
        if reading and reading.text:
            readings[reading.text] = reading
            merged[reading.text] = merged.get(reading.text, label).overruled_by(label)
    if len(merged) < LEAST_LABELS:
        raise SaywhyError(
            f"Too few labels: a retrain needs {LEAST_LABELS} labelled messages, and only {len(merged)} of the "
            f"{len(labels)} differ from each other and are in a language that the model reads."
        )
    labels = [with_implied_marks(label, readings[text].scores.routine) for text, label in merged.items()]
    targets = targets_of(labels, manifest)
    change_logits = np.zeros_like(targets.thresholds[:, CHANGE])
    if scorer.change_thresholds:
        change_logits = _change_logits(labels, [*readings.values()], targets, scorer)
    return LabelledMessages([*merged], labels, targets, change_logits)


def _change_logits(labels: Sequence[Label], readings: Sequence[Reading], targets: Targets, scorer: Scorer) -> Array:
    """Return the change logits.

    A label without a diff should hold for nearly any diff, so it gets unfavourable ones.
    """
    without_diff = logit(scorer.score_changes([Pair(reading, False, None) for reading in readings]))
    assumed = without_diff - _EFFECT_OF_A_DIFF * targets.signs[:, CHANGE]
    rows = zip(labels, assumed, strict=True)
    return np.array([logit(label.change_scores) if label.change_scores else row for label, row in rows])
