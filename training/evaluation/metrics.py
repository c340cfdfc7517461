"""Compute predictions and metrics from probabilities and labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from saywhy.core.message import parse
from saywhy.core.scoring import Strictness
from training.corpus.records import Record
from training.datasets.examples import MARK_OUTPUTS, Examples

Flags = NDArray[np.bool_]
_COLLAPSED_BELOW = 0.1


def answers(probabilities: NDArray[Any], outputs: Sequence[str]) -> NDArray[np.int64]:
    """Return the likeliest class. For the three marks, that is 1 where a message says both what and why."""
    if tuple(outputs) == MARK_OUTPUTS:
        return np.array((probabilities[:, :2] >= 0.5).all(axis=1), np.int64)
    return np.array(probabilities.argmax(axis=1), np.int64)


def truths(examples: Examples) -> NDArray[np.int64]:
    return answers(examples.targets, examples.outputs)


def answerable(examples: Examples) -> Flags:
    """Return which examples have the labels that `truths` needs."""
    return np.array(np.isfinite(examples.targets[:, :2]).all(axis=1))


def confusion(truth: NDArray[Any], answer: NDArray[Any], classes: int = 2) -> NDArray[np.int64]:
    """Return the confusion matrix, with a row for each true class and a column for each prediction."""
    classes = max(classes, int(truth.max(initial=0)) + 1, int(answer.max(initial=0)) + 1)
    return np.bincount(truth * classes + answer, minlength=classes**2).reshape(classes, classes)


def figures_of(matrices: NDArray[Any]) -> dict[str, NDArray[np.float64]]:
    """Compute the metrics of one confusion matrix, or of a stack of them.

    Precision, recall and F1 are those of class 1. With more than two classes, they are the means over all classes.
    """
    right, actual, given = np.diagonal(matrices, axis1=-2, axis2=-1), matrices.sum(-1), matrices.sum(-2)
    f1 = 2 * right / np.maximum(actual + given, 1)

    def mean(values: NDArray[Any]) -> Any:
        return values.sum(-1) / np.maximum((actual + given > 0).sum(-1), 1)

    def reported(values: NDArray[Any]) -> Any:
        return values[..., 1] if values.shape[-1] == 2 else mean(values)

    return {
        "accuracy": right.sum(-1) / np.maximum(actual.sum(-1), 1),
        "precision": reported(right / np.maximum(given, 1)),
        "recall": reported(right / np.maximum(actual, 1)),
        "f1": reported(f1),
        "macro_f1": mean(f1),
    }


def figures(truth: NDArray[Any], answer: NDArray[Any]) -> dict[str, float]:
    return {name: float(value) for name, value in figures_of(confusion(truth, answer)).items()}


def has_collapsed(truth: NDArray[Any], answer: NDArray[Any]) -> bool:
    """Return whether a model always predicts one class, or predicts others a tenth as often as the labels have them."""

    def straying(values: NDArray[Any]) -> int:
        return len(values) - int(np.bincount(values, minlength=1).max())

    return straying(answer) <= _COLLAPSED_BELOW * straying(truth)


def groups(records: Sequence[Record], strictness: Strictness) -> tuple[Flags, Flags]:
    """Return the messages that must not be flagged at this strictness, and those that should be."""
    if strictness == "strict":
        wanted = [record.strict for record in records]
        return _are(wanted, True), _are(wanted, False)
    acceptable = [record.acceptable for record in records]
    if strictness == "balanced":
        referring = np.array([bool(parse(record.message).references) for record in records], bool)
        return _are(acceptable, True), _are(acceptable, False) & ~referring
    return _are(acceptable, True), _are([record.what in (0, 1) for record in records], True)


def share(flags: Flags, among: Flags) -> float:
    return float((flags & among).sum() / max(among.sum(), 1))


def _are(values: Sequence[bool | None], wanted: bool) -> Flags:
    return np.array([value is wanted for value in values], bool)
