import json
import random

import pytest

from training.evaluation.degradation import RunMetrics, Trial, summary


def test_degradation_is_the_share_of_the_full_accuracy_that_is_lost():
    trials = [
        Trial(100, 0, 1, RunMetrics(0.7, 0.6, 0.5)),
        Trial(100, 1, 1, None),
        Trial(900, 0, 1, RunMetrics(0.4, 0.7, 0.6)),
        Trial(900, 1, 1, RunMetrics(0.6, 0.9, 0.8)),
        Trial(10, 0, 1, None),
    ]
    full, less, least = summary("model", trials)
    assert full[1:] == pytest.approx((900, 2, 0, 0.5, 0.8, 0.02**0.5, 0.7, None))
    assert less[1:] == pytest.approx((100, 2, 1, 0.7, 0.6, None, 0.5, 0.25))
    assert (least.failed, least.accuracy) == (1, None)


@pytest.fixture
def reviews(tmp_path):
    rng = random.Random(0)
    with (tmp_path / "reviews.jsonl").open("w") as stream:
        for n, split in enumerate(["train"] * 200 + ["validation", "validation", "test", "test"] * 10):
            text = f"{rng.choice(['plot', 'cast'])} {n} was {['dull', 'superb'][n % 2]}"
            print(json.dumps({"text": text, "label": n % 2, "split": split}), file=stream)
    return tmp_path / "reviews.jsonl"


def test_runs_are_made_once_and_never_mixed_with_others(cli, reviews, tmp_path):
    command = ("evaluate", "--degradation", "transformer-encoder", "--data", reviews, "--out", tmp_path)
    command += ("--sizes", 200, 100, "--runs", 1, "--rate", 0.003, "--epochs", 4, "--published", "100=70%")
    first = cli(*command, "--format", "json")
    assert first.status == 0, first.err
    assert [(row["examples"], row["accuracy"] > 0.9) for row in json.loads(first.out)] == [(200, True), (100, True)]
    assert (tmp_path / "degradation.png").read_bytes().startswith(b"\x89PNG")

    again = cli(*command)
    assert "transformer-encoder  200" in again.out
    assert "epoch" in first.err and "epoch" not in again.err
    assert "other data or options" in cli(*command, "--epochs", 1).err
    assert "scored on other examples" in cli(*command, "--split", "validation").err


def test_a_test_that_cannot_be_fair_is_refused(cli, reviews, tmp_path):
    command = ("evaluate", "--degradation", "transformer-encoder", "--data", reviews, "--out", tmp_path)
    assert "200 examples to train on" in cli(*command).err
    assert "other examples to score on" in cli(*command, "--sizes", 50, "--split", "train").err
