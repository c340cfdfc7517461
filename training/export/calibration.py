"""Calibrate logits into probabilities, and choose the thresholds of each strictness, using only validation data."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from saywhy.core.scoring import Scores, Strictness, Thresholds, lacks_what, lacks_why
from training.corpus.records import Record
from training.evaluation.metrics import Flags, groups, share
from training.evaluation.verdicts import GivenScores, flags_of, judged

# The target is 3% of false alarms on unseen repositories. Thresholds fit the validation sample slightly better than
# new data, so these values leave a margin.
FALSE_ALARM_BUDGETS: dict[Strictness, float] = {"lenient": 0.01, "balanced": 0.02}
STRICT = Thresholds(what=0.5, why=0.5, routine=1.0)
"""Under `strict` a message must be likelier than not to say what and why, and no change is routine."""

_LOW_THRESHOLDS = (0.0, *np.geomspace(0.005, 0.5, 39).round(4).tolist())
_LEAST_OF_EACH_ANSWER = 10
# A vague message that is flagged only for `why` gets the wrong advice and passes `lenient`, so a `what` finding earns
# extra credit.
_WHAT_FINDING_CREDIT = 0.25


def calibrate(logits: NDArray[Any], targets: NDArray[Any]) -> list[tuple[float, float]]:
    """Fit Platt scaling, a slope and an offset for each output. An output with too few labels is left unchanged."""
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
    """Choose the thresholds so that each strictness flags everything that the milder ones flag."""
    scores = [Scores._make(row) for row in probabilities.tolist()]
    cases = [(record.message, None) for record in records]

    def flags(strictness: Strictness, candidates: Sequence[Thresholds]) -> Flags:
        """Ask the judge once which messages depend on the thresholds, instead of asking it for each candidate."""
        least, most = (
            judged(cases, GivenScores(records, probabilities, Thresholds(limit, limit, limit)), strictness)
            for limit in (0.0, 1.01)
        )
        what = np.array([[lacks_what(row, each) for row in scores] for each in candidates], bool)
        why = np.array([[lacks_why(row, each, strictness) for row in scores] for each in candidates], bool)
        either: Flags = flags_of(least) | what & flags_of(most, ["what"]) | why & flags_of(most, ["why"])
        return either

    # `lenient` and `balanced` share the `what` threshold, which uses part of the false alarm budget of `balanced`.
    whats = [Thresholds(what, 0.0, 0.0) for what in _LOW_THRESHOLDS]
    whys = [Thresholds(0.0, why, routine) for why, routine in product(_LOW_THRESHOLDS, _LOW_THRESHOLDS)]
    why_flags = flags("balanced", whys)
    acceptable, unacceptable = groups(records, "balanced")
    _, vague = groups(records, "lenient")
    trials = []
    for what, what_flags in zip(whats, flags("lenient", whats), strict=True):
        if share(what_flags, acceptable) <= FALSE_ALARM_BUDGETS["lenient"]:
            credit = _WHAT_FINDING_CREDIT * share(what_flags, vague)
            for why, both in zip(whys, why_flags | what_flags, strict=True):
                if (alarms := share(both, acceptable)) <= FALSE_ALARM_BUDGETS["balanced"]:
                    trials.append((share(both, unacceptable) + credit, -alarms, why._replace(what=what.what)))
    *_, balanced = max(trials)

    return {"lenient": Thresholds(balanced.what, 0.0, 0.0), "balanced": balanced, "strict": STRICT}
