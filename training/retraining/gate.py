"""Set a candidate's thresholds, and decide whether it goes live."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from saywhy.core.scoring import Scorer, Strictness, Thresholds
from saywhy.service.retraining import Outcome
from training.corpus.records import Record
from training.datasets.examples import MARK_OUTPUTS
from training.evaluation import metrics
from training.evaluation.verdicts import cases_of, flags_of, judged
from training.retraining.targets import Array, logit

MOST_F1_LOST = 0.01
MOST_FALSE_ALARMS_GAINED = 0.015
MOST_CATCH_LOST = 0.05
# A convention may overrule the rubric on messages of its kind, but on no more than these shares of the set.
_EXEMPT_FROM_F1, _EXEMPT_FROM_VERDICTS = 0.025, 0.08
_RELATED = 0.4


class Figures(NamedTuple):
    is_right: Array
    """Whether the model follows each held-out label."""
    macro_f1: float
    false_alarms: float
    caught: float


_TITLES = (
    "held-out corrections right",
    "regression set, strict macro-F1",
    "regression set, false alarms",
    "regression set, poor messages caught",
)


def recalibrated(
    thresholds: Mapping[Strictness, Thresholds], active: Array, candidate: Array
) -> dict[Strictness, Thresholds]:
    """Move each threshold so that as many of these messages fall under it as did with the active model.

    The active thresholds were chosen on thousands of real, labelled messages. Choosing afresh on a few hundred
    written ones would lose that. `active` and `candidate` are calibrated logits.
    """
    before, after = np.sort(active, axis=0), np.sort(candidate, axis=0)

    def moved(mark: int, threshold: float) -> float:
        if not 0 < threshold < 1:
            return threshold
        cut = logit(threshold)
        cut = cut + np.interp(cut, before[:, mark], after[:, mark] - before[:, mark])
        return round(float(1 / (1 + np.exp(-cut))), 4)

    return {
        strictness: Thresholds(*(moved(mark, threshold) for mark, threshold in enumerate(values)))
        for strictness, values in thresholds.items()
    }


def figures(scorer: Scorer, is_right: Array, records: Sequence[Record], similarity: Array) -> Figures:
    """Measure a model on the regression records, given their similarity to the conventions that were learnt."""
    cases = cases_of(records)
    strict_scores = [verdict.scores or (0, 0, 0) for verdict in judged(cases, scorer, "strict")]
    answers = metrics.answers(np.array(strict_scores), MARK_OUTPUTS)
    truth = np.array([record.strict for record in records], np.int64)
    flags = flags_of(judged(cases, scorer))
    good, poor = metrics.groups(records, "balanced")
    for_f1, for_verdicts = _is_unrelated(similarity, _EXEMPT_FROM_F1), _is_unrelated(similarity, _EXEMPT_FROM_VERDICTS)
    return Figures(
        is_right,
        metrics.figures(truth[for_f1], answers[for_f1])["macro_f1"],
        metrics.share(flags, good & for_verdicts),
        metrics.share(flags, poor & for_verdicts),
    )


def decide(active: Figures, candidate: Figures) -> Outcome:
    was, now = active.is_right, candidate.is_right
    tally = f"{now.sum()} of {len(now)} held-out corrections right, against the active model's {was.sum()}"
    f1_lost, catch_lost = active.macro_f1 - candidate.macro_f1, active.caught - candidate.caught
    changes = (
        ("strict macro-F1 falls", f1_lost, MOST_F1_LOST),
        ("false alarms rise", candidate.false_alarms - active.false_alarms, MOST_FALSE_ALARMS_GAINED),
        ("the share of poor messages caught falls", catch_lost, MOST_CATCH_LOST),
    )
    faults = [
        f"On the regression set, {what} by {change:.3f}; the limit is {most}."
        for what, change, most in changes
        if change > most
    ]
    # Fixing only a few more than it breaks could be chance.
    if (now & ~was).sum() <= 2 * (was & ~now).sum():
        faults.insert(0, f"It is not clearly better: it gets {tally}.")
    measures = [
        (title, round(float(np.mean(np.asarray(before))), 4), round(float(np.mean(np.asarray(after))), 4))
        for title, before, after in zip(_TITLES, active, candidate, strict=True)
    ]
    success = f"It gets {tally}, and stays within the limits on the regression set."
    return Outcome(not faults, " ".join(faults) or success, measures)


def _is_unrelated(similarity: Array, most_exempt: float) -> Array:
    is_unrelated: Array = similarity < max(_RELATED, np.quantile(similarity, 1 - most_exempt))
    return is_unrelated
