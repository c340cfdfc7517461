"""Compute metrics with 95% bootstrap intervals.

Every metric here is a function of counts. Resampling the examples is therefore one multinomial draw of the counts,
which costs the same for any number of examples.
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
    """Return accuracy, precision, recall, F1 and macro-F1."""
    resampled = metrics.figures_of(_resampled(confusion))
    return {name: _estimate(value, resampled[name]) for name, value in metrics.figures_of(confusion).items()}


def share(flags: metrics.Flags, among: metrics.Flags) -> Estimate | None:
    """Return the share of `among` that is flagged, or None if `among` selects nothing."""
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
