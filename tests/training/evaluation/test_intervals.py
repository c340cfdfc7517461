import numpy as np
import pytest
from sklearn.metrics import f1_score

from training.evaluation import intervals, metrics


def test_the_interval_of_a_share_is_the_binomial_one():
    flags = np.arange(2000) % 4 == 0
    estimate = intervals.share(flags, among=np.arange(2000) < 1000)
    margin = 1.96 * (0.25 * 0.75 / 1000) ** 0.5
    assert estimate == pytest.approx((0.25, 0.25 - margin, 0.25 + margin), abs=0.003)


def test_a_share_of_nothing_is_not_zero():
    assert intervals.share(np.ones(3, bool), np.zeros(3, bool)) is None


def test_drawing_counts_agrees_with_drawing_examples():
    random = np.random.default_rng(1)
    truth = random.integers(0, 3, 400)
    answer = np.where(random.random(400) < 0.7, truth, 0)
    drawn = [metrics.figures(truth[rows], answer[rows])["macro_f1"] for rows in random.integers(0, 400, (1000, 400))]
    expected = (f1_score(truth, answer, average="macro"), *np.percentile(drawn, [2.5, 97.5]))
    assert intervals.figures(metrics.confusion(truth, answer))["macro_f1"] == pytest.approx(expected, abs=0.008)
