import keras
import numpy as np
import pytest

from training.models.ulmfit.schedule import MOMENTUMS, OneCycleAdamW, Phase, one_cycle, unfreezing


def test_layers_thaw_from_the_top_at_the_papers_rates():
    phases = unfreezing(0.05, 1)
    assert [phase.epochs for phase in phases] == [4, 2, 2, 1]
    assert [phase.rates(5) for phase in phases] == [
        [0, 0, 0, 0, 0.05],
        pytest.approx([0, 0, 0, 0.05 / 2.6, 0.05]),
        pytest.approx([0, 0, 0.025 / 2.6**2, 0.025 / 2.6, 0.025]),
        pytest.approx([0.005 / 2.6**n for n in (4, 3, 2, 1, 0)]),
    ]


def test_one_cycle_passes_through_its_three_values():
    assert np.array(one_cycle(np.float32([0, 0.25, 1]), *MOMENTUMS)) == pytest.approx([0.8, 0.7, 0.6])


def moves(phase, gradients, start=0.0):
    groups = [[keras.Variable(np.full((1, 1), start, "float32"))] for _ in range(2)]
    variables = [group[0] for group in groups]
    optimizer = OneCycleAdamW(phase, groups, steps=8)
    places = [[start, start]]
    for gradient in gradients:
        optimizer.apply([keras.ops.full((1, 1), gradient)] * 2, variables)
        places.append([variable.numpy().item() for variable in variables])
    return -np.diff(places, axis=0)


def test_each_group_follows_the_cycle_at_its_own_rate():
    steps = moves(Phase("", None, 1, rate=0.1, spread=10, weight_decay=0), [0.5] * 8)
    np.testing.assert_allclose(steps[:, 1], 10 * steps[:, 0], rtol=1e-3)
    assert steps[0, 1] == pytest.approx(0.1 / 25, rel=1e-3)
    assert steps[:, 1].argmax() == 2
    assert steps[-1, 1] < 0.01


def test_weights_decay_with_no_gradient():
    steps = moves(Phase("", None, 1, rate=0.5, weight_decay=0.1), [0.0], start=1.0)
    assert steps[0] == pytest.approx(0.5 / 25 * 0.1, rel=1e-3)
