"""Score a bundle on labelled examples."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from saywhy.classifier.explain import word_drops
from saywhy.classifier.languages import identify
from saywhy.classifier.runtime import Classifier, MarkScorer
from saywhy.core.assessor import CachingScorer
from saywhy.core.scoring import STRICTNESSES, Scorer
from training.corpus.records import Record
from training.datasets.examples import Examples
from training.evaluation import intervals, metrics
from training.evaluation.changes import MeasuredShare, change_measures
from training.evaluation.intervals import Estimate
from training.evaluation.verdicts import cases_of, flags_of, judged

VERDICTS = ("not good", "good")
_DRIVING_WORDS = 4
_BINS = 10


class Group(NamedTuple):
    """The results for one output, on a subset of the examples."""

    examples: int
    figures: dict[str, Estimate]
    confusion: list[list[int]]
    """The confusion matrix, with a row for each label and a column for each prediction."""


class Flagging(NamedTuple):
    should_pass: int
    false_alarms: Estimate | None
    should_be_flagged: int
    caught: Estimate | None


class Mistake(NamedTuple):
    text: str
    label: str
    answer: str
    loss: float
    output: str
    """The mark with the largest error, or the predicted class."""
    probability: float
    words: list[tuple[str, float]]
    """The words that moved that output most towards the wrong answer, and by how much, in log-odds."""


class Report(NamedTuple):
    model: str
    classes: tuple[str, ...]
    overall: Group | None
    """The results for the strict verdict or the class, or None if no example has the marks for it."""
    outputs: dict[str, Group]
    calibration_error: dict[str, float]
    strictness: dict[str, Flagging]
    abstained: int
    """How many messages are in a language that the model cannot read.

    They count in every figure but are never flagged.
    """
    languages: dict[str, Group]
    top_losses: list[Mistake]
    changes: dict[str, MeasuredShare]
    """Empty unless some examples have the mark `speak`."""


def report(classifier: Classifier, examples: Examples, top: int) -> tuple[Report, NDArray[Any]]:
    """Return the report, and the probabilities that it rests on."""
    manifest, records = classifier.manifest, examples.records
    scorer = CachingScorer(MarkScorer(classifier)) if examples.has_marks else None
    probabilities = _probabilities(classifier, scorer, examples)
    beside = [record for record in records if record.speak is not None]
    classes = VERDICTS if examples.has_marks else examples.outputs
    known = metrics.answerable(examples)
    truth, answer = metrics.truths(examples), metrics.answers(probabilities, examples.outputs)

    def group(rows: metrics.Flags) -> Group:
        return _group(truth[rows], answer[rows], len(classes))

    languages = np.array([record.lang or "" for record in examples.records])
    names, counts = np.unique(languages[known], return_counts=True)
    readable = np.array([not examples.has_marks or identify(text) in manifest.languages for text in examples.texts])
    curves = list(labelled_outputs(examples, probabilities))
    results = Report(
        model=manifest.name,
        classes=classes,
        overall=group(known) if known.any() else None,
        outputs={name: _group(yes, given >= 0.5, 2) for name, yes, given in curves if examples.outputs != classes},
        calibration_error={name: _calibration_error(yes, given) for name, yes, given in curves},
        strictness=flagging(scorer, records) if scorer else {},
        abstained=int((~readable).sum()),
        languages={
            str(name): group(known & (languages == name)) for name in names[np.argsort(-counts, stable=True)] if name
        },
        top_losses=_top_losses(classifier, examples, probabilities, known & (truth != answer), top),
        changes=change_measures(beside, scorer) if scorer and beside else {},
    )
    return results, probabilities


def _probabilities(classifier: Classifier, scorer: Scorer | None, examples: Examples) -> NDArray[Any]:
    """Take the judge's scores, which leave padding out, and the classifier's own where the judge has none."""
    if scorer is None:
        return classifier.probabilities(examples.texts)
    verdicts = judged(((record.message, None) for record in examples.records), scorer)
    probabilities = np.array([verdict.scores or (0, 0, 0) for verdict in verdicts], float)
    unread = [index for index, verdict in enumerate(verdicts) if not verdict.scores]
    probabilities[unread] = classifier.probabilities([examples.texts[index] for index in unread])
    return probabilities


def labelled_outputs(examples: Examples, probabilities: NDArray[Any]) -> Iterator[tuple[str, Any, Any]]:
    """Yield each output that has labels, with its labels and probabilities. Of two classes, yield only the second."""
    for column, name in enumerate(examples.outputs):
        known = np.isfinite(examples.targets[:, column])
        if known.any() and (column or len(examples.outputs) > 2):
            yield name, examples.targets[known, column] >= 0.5, probabilities[known, column]


def losses(examples: Examples, probabilities: NDArray[Any]) -> NDArray[np.float64]:
    """Return the cross-entropy of each output against its binary label, or NaN where it has none."""
    right = np.where(examples.targets >= 0.5, probabilities, 1 - probabilities)
    return np.where(np.isnan(examples.targets), np.nan, -np.log(np.maximum(right, 1e-7)))


def reliability(yes: NDArray[Any], given: NDArray[Any]) -> tuple[Any, Any, Any]:
    """For each of ten bins that has examples, return their count, mean probability and share of positives."""
    bins = np.minimum((given * _BINS).astype(int), _BINS - 1)
    counts = np.bincount(bins)
    filled = counts > 0
    said, seen = (np.bincount(bins, values)[filled] / counts[filled] for values in (given, yes))
    return counts[filled], said, seen


def _calibration_error(yes: NDArray[Any], given: NDArray[Any]) -> float:
    counts, said, seen = reliability(yes, given)
    return round(float(np.average(np.abs(said - seen), weights=counts)), 4)


def _group(truth: NDArray[Any], answer: NDArray[Any], classes: int) -> Group:
    confusion = metrics.confusion(truth, answer, classes)
    return Group(len(truth), intervals.figures(confusion), confusion.tolist())


def flagging(scorer: Scorer, records: Sequence[Record]) -> dict[str, Flagging]:
    """Measure the judge at each strictness against the marks of the text."""
    cases = cases_of(records)
    rates: dict[str, Flagging] = {}
    scorer = CachingScorer(scorer)
    for strictness in STRICTNESSES:
        flags = flags_of(judged(cases, scorer, strictness))
        good, bad = metrics.groups(records, strictness)
        rates[strictness] = Flagging(
            int(good.sum()), intervals.share(flags, good), int(bad.sum()), intervals.share(flags, bad)
        )
    return rates


def _top_losses(
    classifier: Classifier, examples: Examples, probabilities: NDArray[Any], wrong: metrics.Flags, top: int
) -> list[Mistake]:
    truth, answer = metrics.truths(examples), metrics.answers(probabilities, examples.outputs)
    each = np.nan_to_num(losses(examples, probabilities))
    if examples.has_marks:
        # Only a mark that is wrong in the same direction as the verdict can have caused the mistake.
        columns = (each[:, :2] * ((examples.targets[:, :2] >= 0.5) == truth[:, None])).argmax(axis=1)
    else:
        columns = truth
    loss = each[np.arange(len(examples)), columns]
    classes = VERDICTS if examples.has_marks else examples.outputs
    mistakes = []
    for row in sorted(np.flatnonzero(wrong), key=lambda row: -loss[row])[:top]:
        column, text = (columns if examples.has_marks else answer)[row], examples.texts[row]
        towards = -1 if examples.targets[row, column] >= 0.5 else 1
        # Influence is measured in log-odds, because a probability near 0 or 1 hardly moves when a word is left out.
        slope = classifier.manifest.calibration[column][0]
        drops = [(word, round(slope * drop[column], 2)) for word, drop in word_drops(text, classifier.logits)]
        driving = sorted((pair for pair in drops if towards * pair[1] > 0), key=lambda pair: -abs(pair[1]))
        mistakes.append(
            Mistake(
                text=text,
                label=classes[truth[row]],
                answer=classes[answer[row]],
                loss=round(float(loss[row]), 3),
                output=examples.outputs[column],
                probability=round(float(probabilities[row, column]), 3),
                words=driving[:_DRIVING_WORDS],
            )
        )
    return mistakes
