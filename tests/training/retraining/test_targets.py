import numpy as np
import pytest

from saywhy.core.scoring import Scores, Thresholds, lacks_what, lacks_why
from training.retraining import targets

THRESHOLDS = {"balanced": Thresholds(0.1, 0.03, 0.05), "strict": Thresholds(0.5, 0.7, 1.0)}


@pytest.mark.parametrize(
    ("marks", "scores", "is_met"),
    [
        ({"why": True}, (0.9, 0.6, 0.0), False),  # a strict repository would still flag it
        ({"why": True}, (0.1, 0.8, 0.0), True),
        ({"routine": True}, (0.9, 0.0, 0.6), True),
        ({"why": False}, (0.9, 0.01, 0.9), False),  # it would pass as routine
        ({"why": False}, (0.9, 0.2, 0.01), False),  # and this one on the benefit of the doubt
        ({"why": False}, (0.9, 0.01, 0.01), True),
        ({"what": True, "why": False}, (0.9, 0.01, 0.9), True),
        ({"what": True, "why": False}, (0.9, 0.2, 0.01), False),
        ({"what": True, "why": False, "routine": True}, (0.9, 0.2, 0.9), True),
        ({"what": False}, (0.3, 0.5, 0.5), False),
        ({"what": False, "why": False, "routine": False}, (0.05, 0.2, 0.2), True),
    ],
)
def test_a_label_is_met_when_the_verdict_follows_it(marks, scores, is_met):
    logits = targets.logit(np.array([scores]))
    demands = targets.demands_of(targets.signs_of([marks], logits), THRESHOLDS)
    assert demands.unmet(logits).any() != is_met


@pytest.mark.parametrize("mark", ["what", "why"])
def test_making_up_the_shortfall_of_a_reject_gets_the_message_flagged(mark):
    logits = np.full((1, 3), 4.0)
    demands = targets.demands_of(targets.signs_of([{mark: False}], logits), THRESHOLDS)
    scores = Scores(*1 / (1 + np.exp(-(logits + demands.signs * demands.shortfall(logits, 0.1))[0])))
    balanced = THRESHOLDS["balanced"]
    assert [lacks_what(scores, balanced), lacks_why(scores, balanced, "balanced")] == [mark == "what", mark == "why"]


def test_the_held_out_fifth_has_some_mistakes_and_hardly_changes_as_labels_come_in():
    texts = [f"Message {n}" for n in range(400)]
    few = targets.held_out(texts[:200], np.arange(200) < 3)
    assert (few[:3].sum(), few.sum()) == (1, 41)
    assert (targets.held_out(texts, np.zeros(400, bool))[:200] != few).sum() < 10
