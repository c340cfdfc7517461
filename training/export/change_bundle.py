"""Add a trained change model to an encoder's bundle. Its thresholds come from the judge's verdicts on validation."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save

from saywhy.classifier import load_scorer
from saywhy.classifier.bundle import CHANGE_MODEL, Manifest, read_manifest, write_manifest
from saywhy.core.assessor import CachingScorer
from saywhy.core.scoring import ChangeThresholds, Scorer
from saywhy.core.verdict import Verdict
from training.corpus.records import Record
from training.evaluation.metrics import share
from training.evaluation.verdicts import Case, cases_of, flags_of, judged
from training.export.bundle_folder import drafted_bundle

# The aim is at most 15% of noise on other people's repositories. A threshold fits the sample that chose it better
# than it fits the next one, so the budget leaves a margin.
NOISE_BUDGET = 0.12
WRONG_MATCH_BUDGET = 0.0007
"""The share of messages that account for their change and may still be taken for another commit's."""
SCREENED_BUDGET = 0.01
"""The share of flagged commits that the first stage may pass."""
_NEVER = 1.01


def export_change_model(
    encoder: Path,
    weights: Mapping[str, NDArray[Any]],
    validation: Sequence[Record],
    folder: Path,
    training: Mapping[str, Any],
) -> Manifest:
    """Write the bundle. The encoder's files are copied as they are, so its scores of a text do not change."""
    manifest = read_manifest(encoder)
    with drafted_bundle(folder) as draft:
        for name in manifest.files:
            shutil.copyfile(encoder / name, draft / name)
        (draft / CHANGE_MODEL).write_bytes(save({name: np.ascontiguousarray(each) for name, each in weights.items()}))
        training = {**manifest.training, "change": dict(training)}
        manifest = write_manifest(draft, manifest._replace(change_thresholds=ChangeThresholds(0, 0, _NEVER)))
        thresholds, measures = _calibrated(CachingScorer(load_scorer(draft)), validation)
        scores = {**manifest.scores, "changes": measures}
        return write_manifest(draft, manifest._replace(change_thresholds=thresholds, scores=scores, training=training))


def _calibrated(scorer: Scorer, records: Sequence[Record]) -> tuple[ChangeThresholds, dict[str, float]]:
    cases = cases_of(records)
    speak, match = (np.array([getattr(record, mark) for record in records], float) for mark in ("speak", "match"))

    def verdicts(cases: Sequence[Case], thresholds: ChangeThresholds) -> list[Verdict]:
        scorer.change_thresholds = thresholds
        return judged(cases, scorer)

    def speak_threshold(cases: Sequence[Case], mismatch: float) -> float:
        most, least = (verdicts(cases, ChangeThresholds(limit, limit, mismatch)) for limit in (0, _NEVER))
        scores = _column(most, "speak")
        can_be, always = flags_of(most), flags_of(least)
        return _lowest(scores, lambda limit: share(speak == 0, always | can_be & (scores >= limit)) <= NOISE_BUDGET)

    most, least = (verdicts(cases, ChangeThresholds(_NEVER, _NEVER, limit)) for limit in (0, _NEVER))
    scores, can_be = _column(most, "mismatch"), flags_of(most, ["match"]) & ~flags_of(least, ["match"])
    mismatch = _lowest(scores, lambda limit: share(can_be & (scores >= limit), match == 3) <= WRONG_MATCH_BUDGET)
    texts: list[Case] = [(message, None) for message, _ in cases]
    thresholds = ChangeThresholds(speak_threshold(cases, mismatch), speak_threshold(texts, mismatch), mismatch)
    in_full = flags_of(verdicts(cases, thresholds))
    # Under the highest limit, the verdicts show the estimate of each flagged commit that the first stage could pass.
    estimated = verdicts(cases, thresholds._replace(screen=min(thresholds.speak, 1)))
    lost = np.sort(_column(estimated, "speak")[in_full & ~flags_of(estimated)])
    most_lost = int(SCREENED_BUDGET * in_full.sum())
    limit = lost[most_lost] if len(lost) > most_lost else thresholds.speak
    thresholds = thresholds._replace(screen=float(np.floor(min(limit, 1) * 1e4) / 1e4))
    flagged = flags_of(verdicts(cases, thresholds))
    measures = {"flagged": flagged.mean(), "noise": share(speak == 0, flagged), "caught": share(flagged, speak == 2)}
    return thresholds, {"examples": len(records), **{name: round(float(value), 4) for name, value in measures.items()}}


def _column(verdicts: Sequence[Verdict], name: str) -> NDArray[np.float64]:
    return np.array([getattr(verdict.change_scores, name, 0.0) for verdict in verdicts])


def _lowest(scores: NDArray[np.float64], is_within_budget: Callable[[float], bool]) -> float:
    """Return the lowest threshold that keeps to the budget, or one that is never reached."""
    return next(filter(is_within_budget, np.unique(scores.round(5)).tolist()), _NEVER)
