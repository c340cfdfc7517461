import numpy as np
import pytest

from saywhy.classifier.bundle import SHIPPED, read_manifest
from saywhy.core.scoring import ChangeThresholds, Thresholds
from saywhy.service.retraining import Label
from training.retraining import targets
from training.retraining.targets import MISMATCH, NEED, ROUTINE, SPEAK, TEXT_WHAT, TEXT_WHY, WHAT, WHY

TEXT_ONLY = read_manifest(SHIPPED)._replace(
    thresholds={"balanced": Thresholds(0.1, 0.03, 0.05), "strict": Thresholds(0.5, 0.7, 1.0)}, change_thresholds=None
)
WITH_CHANGES = TEXT_ONLY._replace(change_thresholds=ChangeThresholds(0.6, 0.4, 0.9))


def wanted(manifest, routine_score=0.9, **said):
    """Return each target as its threshold, which is negative where the score must be below it."""
    label = targets.with_implied_marks(Label("Add it", **said), routine_score)
    (signs,), (thresholds,) = targets.targets_of([label], manifest)
    return {column: round(float(signs[column] / (1 + np.exp(-thresholds[column]))), 2) for column in signs.nonzero()[0]}


@pytest.mark.parametrize(
    ("decisions", "with_changes", "text_only"),
    [
        ({"why": True}, {SPEAK: -0.6}, {ROUTINE: 0.5}),
        ({"what": True}, {SPEAK: -0.6}, {WHAT: 0.5}),
        ({"match": True}, {MISMATCH: -0.9}, {}),
        ({"why": False}, {WHY: -0.5, SPEAK: 0.6, NEED: 0.5}, {WHY: -0.03, ROUTINE: -0.05}),
        ({"what": False}, {WHAT: -0.1, SPEAK: 0.6}, {WHAT: -0.1}),
        ({"what": False, "why": False}, {WHAT: -0.1, SPEAK: 0.6}, {WHAT: -0.1}),
    ],
)
def test_a_decision_has_no_target_for_what_strict_reads(decisions, with_changes, text_only):
    assert wanted(WITH_CHANGES, decisions=decisions) == with_changes
    assert wanted(TEXT_ONLY, decisions=decisions) == text_only


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ({"why": True}, {TEXT_WHY: 0.7, WHY: 0.7}),
        ({"routine": True}, {ROUTINE: 0.5, SPEAK: -0.6}),
        ({"routine": False}, {ROUTINE: -0.5, SPEAK: 0.6, NEED: 0.5}),
        ({"why": False}, {TEXT_WHY: -0.5, WHY: -0.5, ROUTINE: -0.5, SPEAK: 0.6, NEED: 0.5}),
        ({"what": True, "why": False}, {TEXT_WHAT: 0.5, WHAT: 0.5, TEXT_WHY: -0.5, WHY: -0.5}),
        ({"what": False, "routine": True}, {TEXT_WHAT: -0.1, WHAT: -0.1, ROUTINE: 0.5, SPEAK: 0.6}),
    ],
)
def test_a_mark_moves_the_score_of_the_text_and_the_default_verdict(marks, expected):
    assert wanted(WITH_CHANGES, marks=marks) == expected


def test_a_missing_reason_is_wanted_where_the_model_does_not_find_the_message_routine():
    assert wanted(WITH_CHANGES, 0.1, marks={"what": True, "why": False})[SPEAK] > 0


def test_the_held_out_fifth_has_some_mistakes_and_hardly_changes_as_labels_come_in():
    texts = [f"Message {n}" for n in range(400)]
    few = targets.held_out(texts[:200], np.arange(200) < 3)
    assert (few[:3].sum(), few.sum()) == (1, 41)
    assert (targets.held_out(texts, np.zeros(400, bool))[:200] != few).sum() < 10
