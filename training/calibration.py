"""Make probabilities of logits, and choose each strictness's thresholds. Both use validation data only."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from saywhy.scoring import Strictness, Thresholds
from training.corpus.records import Record
from training.metrics import flagged, groups, has_reference, share

# The promise is 3% of false alarms on other people's repositories, and 95% caught under `strict`. Thresholds
# fit the sample that chose them a little better than they fit the next one, hence the margins.
FALSE_ALARM_BUDGETS: dict[Strictness, float] = {"lenient": 0.01, "balanced": 0.02}
STRICT_CATCH = 0.965

_DOUBTFUL = (0.0, 0.01, 0.02, 0.03, 0.04, 0.05, 0.065, 0.08, 0.1, 0.125, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
_SURE = (0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9)
_LEAST_OF_EACH_ANSWER = 10


def calibrate(logits: NDArray[Any], targets: NDArray[Any]) -> list[tuple[float, float]]:
    """Platt scaling: a slope and an offset for each output. An output with too few labels is left alone."""
    calibration = []
    for column, target in zip(logits.T, targets.T, strict=True):
        known = np.isfinite(target)
        truth = target[known] >= 0.5
        slope, offset = 1.0, 0.0
        if min(truth.sum(), (~truth).sum()) >= _LEAST_OF_EACH_ANSWER:
            fitted = LogisticRegression(C=10).fit(column[known, None].astype(float), truth)
            slope, offset = round(float(fitted.coef_[0, 0]), 4), round(float(fitted.intercept_[0]), 4)
        calibration.append((slope, offset))
    return calibration


def choose_thresholds(probabilities: NDArray[Any], records: Sequence[Record]) -> dict[Strictness, Thresholds]:
    """Each strictness flags all that the one before it flags."""
    referring = has_reference(records)

    def trials(strictness: Strictness, *grid: Iterable[float]) -> list[tuple[Thresholds, float, float]]:
        good, bad = groups(records, strictness, referring)
        candidates = [Thresholds(*values) for values in product(*grid)]
        flags = (flagged(probabilities, thresholds, strictness, referring) for thresholds in candidates)
        return [(thresholds, share(f, good), share(f, bad)) for thresholds, f in zip(candidates, flags, strict=True)]

    def within_budget(strictness: Strictness, *grid: Iterable[float]) -> Thresholds:
        allowed = [trial for trial in trials(strictness, *grid) if trial[1] <= FALSE_ALARM_BUDGETS[strictness]]
        return max(allowed, key=lambda trial: (trial[2], -trial[1]))[0]

    lenient = within_budget("lenient", _DOUBTFUL, [0.0], [0.0])
    balanced = within_budget("balanced", [lenient.what], _DOUBTFUL, _DOUBTFUL)
    strict = max(trials("strict", [0.5], _SURE, [1.0]), key=lambda trial: (min(trial[2], STRICT_CATCH), -trial[1]))
    return {"lenient": lenient, "balanced": balanced, "strict": strict[0]}
