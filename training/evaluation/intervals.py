"""Figures with 95% bootstrap intervals.

Every figure here is a function of counts, so drawing the examples again with replacement is one multinomial
draw of the counts, and costs the same for a thousand examples as for a million.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from training.evaluation import metrics

RESAMPLES = 2000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def figures(confusion: NDArray[Any]) -> dict[str, Estimate]:
    """Accuracy, precision, recall, F1 and macro-F1."""
    resampled = metrics.figures_of(_resampled(confusion))
    return {name: _estimate(value, resampled[name]) for name, value in metrics.figures_of(confusion).items()}


def share(flags: metrics.Flags, among: metrics.Flags) -> Estimate | None:
    """How many of `among` are flagged; None if there are none to flag."""
    if not among.any():
        return None
    counts = np.bincount(flags[among], minlength=2)
    return _estimate(metrics.share(flags, among), _resampled(counts)[:, 1] / among.sum())


def _resampled(counts: NDArray[Any]) -> NDArray[np.int64]:
    total = counts.sum()
    draws = np.random.default_rng(0).multinomial(total, counts.ravel() / total, RESAMPLES)
    return draws.reshape(RESAMPLES, *counts.shape)


def _estimate(value: Any, resampled: NDArray[Any]) -> Estimate:
    return Estimate(*(round(float(number), 4) for number in (value, *np.percentile(resampled, [2.5, 97.5]))))
