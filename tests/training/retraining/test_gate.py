import numpy as np
import pytest

from saywhy.core.scoring import Thresholds
from training.corpus.records import Record
from training.evaluation.verdicts import GivenScores
from training.retraining import gate, targets

ACTIVE = gate.Figures(np.array([0, 0, 0, 1, 1], bool), macro_f1=0.9, false_alarms=0.02, caught=0.5)
BETTER = ACTIVE._replace(is_right=np.ones(5, bool))


@pytest.mark.parametrize(
    ("candidate", "passed", "reason"),
    [
        (BETTER._replace(macro_f1=0.895), True, "5 of 5 held-out corrections right, against the active model's 2"),
        (ACTIVE, False, "not clearly better"),
        (ACTIVE._replace(is_right=np.array([1, 1, 0, 0, 1], bool)), False, "not clearly better"),
        (BETTER._replace(macro_f1=0.88), False, "macro-F1 falls by 0.020"),
        (BETTER._replace(false_alarms=0.04), False, "false alarms rise by 0.020"),
        (BETTER._replace(caught=0.4), False, "caught falls by 0.100"),
    ],
)
def test_a_candidate_must_gain_on_corrections_and_lose_little_on_the_regression_set(candidate, passed, reason):
    outcome = gate.decide(ACTIVE, candidate)
    assert (outcome.passed, reason in outcome.reason) == (passed, True)


def test_thresholds_follow_the_scores_so_that_as_many_messages_fall_under_them():
    active = np.random.default_rng(0).normal(0, 3, (500, 3))
    thresholds = {"balanced": Thresholds(0.1, 0.03, 0.05), "lenient": Thresholds(0.1, 0.0, 1.0)}
    assert gate.recalibrated(thresholds, active, active) == thresholds

    candidate = active * [1, 1.5, 1] + [0, 0, 1]
    moved = gate.recalibrated(thresholds, active, candidate)
    before, after = active < targets.logit(thresholds["balanced"]), candidate < targets.logit(moved["balanced"])
    assert (before != after).sum() <= 1
    assert moved["lenient"] == thresholds["lenient"]


@pytest.mark.parametrize(("changed", "is_excused"), [(4, True), (40, False)])
def test_a_convention_may_overrule_the_rubric_on_only_a_few_messages(changed, is_excused):
    records = [Record(f"Add item {n}", what=3, why=3 * (n % 2), routine=0) for n in range(200)]
    scores = np.array([[1, record.strict and n >= changed, 0] for n, record in enumerate(records)], float)
    similarity = np.where(np.arange(200) < changed, np.linspace(1, 0.7, 200), 0)
    figures = gate.figures(
        GivenScores(records, scores, Thresholds(0.1, 0.03, 0.05)), np.ones(1, bool), records, similarity
    )
    assert [figures.macro_f1 == 1, figures.false_alarms == 0] == [is_excused] * 2
