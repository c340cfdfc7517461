import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score, precision_score, recall_score

from saywhy.classifier.runtime import calibrated
from training.corpus.records import Record
from training.evaluation import metrics
from training.evaluation.verdicts import GivenScores, cases_of, flags_of, judged
from training.export.calibration import FALSE_ALARM_BUDGETS, calibrate, choose_thresholds


@pytest.fixture(scope="module")
def sample():
    """Logits, and answers drawn with the probabilities that they stand for."""
    random = np.random.default_rng(0)
    logits = random.normal([3, -2, -2], 4, (1500, 3))
    return logits, random.random(logits.shape) < calibrated(logits, [(1, 0)] * 3)


def test_calibration_undoes_a_stretch_and_a_shift(sample):
    logits, truth = sample
    np.testing.assert_allclose(calibrate(logits / 2 + 1, truth.astype(float)), [(2, -2)] * 3, atol=0.35)


def test_an_output_with_no_labels_is_left_alone(sample):
    assert calibrate(sample[0], np.full((1500, 3), np.nan)) == [(1, 0)] * 3


def test_thresholds_keep_their_promises_and_their_order(sample):
    logits, truth = sample
    probabilities = calibrated(logits, [(1, 0)] * 3)
    records = [
        Record(f"Change number {number}", what=3 * what, why=3 * why, routine=int(routine))
        for number, (what, why, routine) in enumerate(truth.tolist())
    ]
    flags = {
        level: flags_of(judged(cases_of(records), GivenScores(records, probabilities, values), level))
        for level, values in choose_thresholds(probabilities, records).items()
    }
    acceptable = truth[:, 0] & (truth[:, 1] | truth[:, 2])
    for level, budget in FALSE_ALARM_BUDGETS.items():
        assert flags[level][acceptable].mean() <= budget
    assert flags["balanced"][~acceptable].mean() > 0.4
    assert (flags["strict"] == (probabilities[:, :2] < 0.5).any(axis=1)).all()
    assert (flags["lenient"] <= flags["balanced"]).all()
    assert (flags["balanced"] <= flags["strict"]).all()


@pytest.mark.parametrize(("classes", "average"), [(2, "binary"), (4, "macro")])
def test_figures_agree_with_scikit_learn(classes, average):
    truth, answer = np.random.default_rng(0).integers(classes, size=(2, 200))
    assert metrics.figures(truth, answer) == pytest.approx(
        {
            "accuracy": accuracy_score(truth, answer),
            "precision": precision_score(truth, answer, average=average),
            "recall": recall_score(truth, answer, average=average),
            "f1": f1_score(truth, answer, average=average),
            "macro_f1": f1_score(truth, answer, average="macro"),
        }
    )


@pytest.mark.parametrize(("yeses", "collapsed"), [(0, True), (1000, True), (15, True), (30, False), (200, False)])
def test_collapse_is_one_answer_or_nearly(yeses, collapsed):
    truth, answer = ((np.arange(1000) < count).astype(int) for count in (200, yeses))
    assert metrics.has_collapsed(truth, answer) is collapsed
