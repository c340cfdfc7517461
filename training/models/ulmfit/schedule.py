"""ULMFiT's phases, its one-cycle schedule, and the optimiser that gives each layer its own rate."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import keras
from keras import ops

Tensor = Any

RISING_SHARE = 0.25
STARTING_RATE = 1 / 25
MOMENTUMS = (0.8, 0.7, 0.6)
"""The momentum at the start of a cycle, at its peak rate, and at its end."""
LAYER_RATIO = 2.6


class Phase(NamedTuple):
    """One cycle of training for the highest layer groups."""

    name: str
    groups: int | None
    """How many groups are trained, counted from the top. None means all."""
    epochs: int
    rate: float
    """The peak rate of the highest group."""
    spread: float = 1.0
    """The ratio of the highest group's rate to the lowest group's."""
    weight_decay: float = 0.01

    def rates(self, groups: int) -> list[float]:
        """Return the peak rate of each group, lowest first. A frozen group gets 0."""
        frozen = 0 if self.groups is None else groups - self.groups
        return [0.0 if n < frozen else self.rate / self.spread ** (1 - n / (groups - 1)) for n in range(groups)]


def pretraining(epochs: int) -> list[Phase]:
    return [Phase("pretrain", None, epochs, 0.01)]


def adaptation(epochs: int) -> list[Phase]:
    return [Phase("adapt the last layer", 1, 1, 0.04), Phase("adapt all layers", None, epochs, 0.004)]


def unfreezing(rate: float, epochs: int) -> list[Phase]:
    """Return the phases of gradual unfreezing. `epochs` is the length of the last phase."""
    return [
        Phase("last layer", 1, 4, rate, 25, 0.1),
        Phase("last two layers", 2, 2, rate, LAYER_RATIO**4, 0.1),
        Phase("last three layers", 3, 2, rate / 2, LAYER_RATIO**4, 0.1),
        Phase("all layers", None, epochs, rate / 10, LAYER_RATIO**4, 0.1),
    ]


def one_cycle(progress: Tensor, start: float, peak: float, end: float) -> Tensor:
    """Follow half a cosine from `start` to `peak`, then a longer one to `end`, as progress goes from 0 to 1."""

    def eased(share: Tensor) -> Tensor:
        return (1 - ops.cos(math.pi * ops.clip(share, 0.0, 1.0))) / 2

    rise, fall = eased(progress / RISING_SHARE), eased((progress - RISING_SHARE) / (1 - RISING_SHARE))
    return start + (peak - start) * rise + (end - peak) * fall


class OneCycleAdamW(keras.optimizers.Adam):  # type: ignore[misc]
    """AdamW whose rate and momentum follow one cycle, with a peak rate for each layer group."""

    def __init__(self, phase: Phase, groups: Sequence[Sequence[keras.Variable]], steps: int) -> None:
        super().__init__(learning_rate=phase.rate, beta_2=0.99, global_clipnorm=1.0)
        self._steps = steps
        self._decay = phase.weight_decay
        self._shares = {
            id(variable): rate / phase.rate
            for group, rate in zip(groups, phase.rates(len(groups)), strict=True)
            for variable in group
        }

    def update_step(self, gradient: Tensor, variable: Any, learning_rate: Tensor) -> None:
        progress = ops.cast(self.iterations, "float32") / self._steps
        owned = self._trainable_variables[self._get_variable_index(variable)]
        rate = learning_rate * self._shares[id(owned)] * one_cycle(progress, STARTING_RATE, 1.0, 0.0)
        if len(variable.shape) > 1:
            self.assign_sub(variable, variable * rate * self._decay)
        constant, self.beta_1 = self.beta_1, one_cycle(progress, *MOMENTUMS)  # type: ignore[has-type]
        super().update_step(gradient, variable, rate)
        self.beta_1 = constant
