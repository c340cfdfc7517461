"""Fit new adapter units: they move the corrected messages, and leave every other where it was."""

from collections.abc import Callable
from typing import Any, NamedTuple

import keras
import numpy as np

from training.fitting import Batch, Run, Stage, fit, warm_adamw
from training.retraining.lessons import Array

UNITS = 64
_RATE = 4e-3
_STEPS_IN_AN_EPOCH = 100
_MOVED, _KEPT, _NEAR = 32, 64, 32
"""Of each batch."""
_NEAREST = 300
_DILUTION, _NOISE = 0.5, 0.3
_SHORTFALL, _OVERSHOOT = 3.0, 0.2
_BEND = 0.1
# Shifts are several logits, and Adam's steps are small.
_GAIN = 16.0


class Lesson(NamedTuple):
    """Standardised features, and the shifts in calibrated logits that are wanted of the new units."""

    moved: Array
    moves: Array
    directions: Array
    """1 or -1 where going further that way does little harm; 0 where the mark is to stay."""
    is_conventional: Array
    kept: Array
    """The nearest to the moved come first."""
    keeps: Array


def learn(lesson: Lesson, report: Callable[[float], None]) -> tuple[Array, Array, Array]:
    """The kernel, the bias and the output weights of the new units."""
    keras.utils.set_random_seed(0)
    features = keras.Input(lesson.moved.shape[1:])
    units = keras.layers.Dense(UNITS, "relu", kernel_initializer=keras.initializers.VarianceScaling(0.1))
    output = keras.layers.Dense(lesson.moves.shape[1], use_bias=False, kernel_initializer="zeros")
    network = keras.Model(features, output(units(features)) * _GAIN)

    def epoch(seed: int) -> list[Batch]:
        dice = np.random.default_rng(seed)
        return [_batch(lesson, dice) for _ in range(_STEPS_IN_AN_EPOCH)]

    epochs = int(np.clip(len(lesson.moved) // 25, 5, 30))
    run = Run(report=lambda progress: report(progress.done / progress.total))
    fit(network, Stage("adapt", epochs, warm_adamw(_RATE), _loss), epoch, [], run)
    return units.kernel.numpy(), units.bias.numpy(), output.kernel.numpy() * _GAIN


def _batch(lesson: Lesson, dice: np.random.Generator) -> Batch:
    def any_kept(count: int) -> Array:
        return dice.integers(len(lesson.kept), size=count)

    moved = dice.integers(len(lesson.moved), size=_MOVED)
    kept = np.concatenate([any_kept(_KEPT), dice.integers(min(_NEAREST, len(lesson.kept)), size=_NEAR)])
    # Blended with an unrelated message, an example stands for one of its kind in other words. A lone
    # correction has no kind to stand for.
    share = dice.uniform(0, _DILUTION, (_MOVED, 1)) * lesson.is_conventional[moved, None]
    blended = (1 - share) * lesson.moved[moved] + share * lesson.kept[any_kept(_MOVED)]
    features = np.concatenate([blended, lesson.kept[kept]])
    features += _NOISE * lesson.kept[any_kept(len(features))]
    shifts = np.concatenate([lesson.moves[moved], lesson.keeps[kept]])
    directions = np.concatenate([lesson.directions[moved], np.zeros_like(lesson.keeps[kept])])
    return features.astype(np.float32), np.hstack([shifts, directions]).astype(np.float32)


def _loss(targets: Any, shifts: Any) -> Any:
    """Huber's, so that a few rehearsed messages of a convention's own kind cannot outvote it."""
    ops = keras.ops
    wanted, directions = ops.split(targets, 2, axis=1)
    errors = shifts - wanted
    weights = ops.where(directions == 0, 1.0, ops.where(directions * errors < 0, _SHORTFALL, _OVERSHOOT))
    return ops.mean(weights * keras.losses.huber(wanted[..., None], shifts[..., None], _BEND) / _BEND, axis=-1)
