import keras
import numpy as np
import pytest
import tensorflow as tf

from training.fit import fitting
from training.fit.fitting import Run, Stage, TrainingFailed, fit, length_buckets, soft_loss, warm_adamw

INPUTS = np.random.default_rng(0).normal(size=(64, 4)).astype("float32")
TARGETS = (INPUTS[:, :1] > 0).astype("float32")
STAGE = Stage("test", 3, warm_adamw(0.1), soft_loss())


def batches(seed):
    return [(INPUTS[rows], TARGETS[rows]) for rows in np.random.default_rng(seed).permutation(64).reshape(4, 16)]


def network(*layers):
    keras.utils.set_random_seed(0)
    return keras.Sequential([keras.Input((4,)), keras.layers.Dropout(0.2), *layers, keras.layers.Dense(1)])


class SmallMemory(keras.layers.Layer):
    """Fails as a device does when a batch has more rows than fit."""

    def __init__(self, rows):
        super().__init__()
        self.rows, self.seen = rows, set()

    def call(self, x):
        return tf.ensure_shape(tf.numpy_function(self.hold, [x], x.dtype), [None, 4])

    def hold(self, x):
        if len(x) > self.rows:
            raise MemoryError
        self.seen.add(len(x))
        return x


def test_a_run_that_is_interrupted_ends_as_one_that_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "CHECKPOINT_SECONDS", 0)
    whole = network()
    expected = fit(whole, STAGE, batches, batches(0), Run())
    assert expected.validation[-1] < expected.validation[0]

    def interrupt(progress):
        if progress.done == 7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(network(), STAGE, batches, batches(0), Run(0, tmp_path, interrupt))
    resumed, steps = network(), []
    history = fit(resumed, STAGE, batches, batches(0), Run(0, tmp_path, lambda progress: steps.append(progress.done)))
    assert steps == [7, 8, 9, 10, 11, 12]
    assert history.training == pytest.approx(expected.training)
    np.testing.assert_allclose(resumed.get_weights()[0], whole.get_weights()[0], rtol=1e-5)


def test_it_stops_early_with_the_best_weights():
    model, opposite = network(), [(INPUTS, 1 - TARGETS)]
    history = fit(model, Stage("test", 20, warm_adamw(0.1), soft_loss(), patience=2), batches, opposite, Run())
    assert len(history.validation) == 3
    assert float(np.mean(soft_loss()(1 - TARGETS, model(INPUTS)))) == pytest.approx(history.validation[0], rel=1e-4)


def test_the_batch_is_halved_until_it_fits():
    memory = SmallMemory(rows=5)
    history = fit(network(memory), STAGE, batches, batches(0), Run())
    assert memory.seen == {4}
    assert history.validation[-1] < history.validation[0]


def test_it_gives_up_when_one_example_does_not_fit():
    with pytest.raises(TrainingFailed, match="smaller model"):
        fit(network(SmallMemory(rows=0)), STAGE, lambda seed: [(INPUTS[:2], TARGETS[:2])], [], Run())


def test_a_loss_that_is_no_number_fails_the_run():
    with pytest.raises(TrainingFailed, match="no longer a number"):
        fit(network(), STAGE, lambda seed: [(INPUTS * np.nan, TARGETS)], [], Run())


def test_buckets_hold_every_row_once_with_little_padding():
    rows = [[1] * length for length in np.random.default_rng(0).integers(1, 100, 1001)]
    made = length_buckets(rows, np.arange(1001), 16, seed=0)
    assert sorted(np.concatenate([targets for _, targets in made])) == list(range(1001))
    for inputs, targets in made:
        assert inputs["padding_mask"].sum(axis=1).tolist() == [len(rows[row]) for row in targets]
    assert sum(inputs["token_ids"].size for inputs, _ in made) < 1.1 * sum(map(len, rows))


def test_the_rate_warms_up_and_then_falls():
    optimizer, rates = warm_adamw(1.0)(100), []
    for step in (0, 10, 99):
        optimizer.iterations.assign(step)
        rates.append(float(optimizer.learning_rate))
    assert rates == pytest.approx([0.1, 1, 0], abs=0.01)


def test_balance_weighs_both_answers_alike_and_unknown_marks_not_at_all():
    targets = np.array([[1]] * 200 + [[0]] * 800 + [[np.nan]], "float32")
    losses = np.array(soft_loss(targets)(targets, np.zeros_like(targets)))
    assert losses[:200].sum() == pytest.approx(losses[200:].sum(), rel=0.01)
    assert losses[-1] == 0
