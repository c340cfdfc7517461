"""Turn labelled records into training examples: texts, and a target for each output."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from saywhy.core.message import parse
from saywhy.core.model_input import model_input
from saywhy.core.scoring import Scores
from saywhy.errors import SaywhyError
from training.corpus.records import Record

MARK_OUTPUTS = Scores._fields
MAX_CLASSES = 100
# Marks 1 and 2 are close to the boundary between no and yes, so they get softer targets, which are easier to learn.
_SOFT_MARKS = (0.02, 0.2, 0.8, 0.98)
_SOFT_FLAGS = (0.02, 0.98)


@dataclass(frozen=True)
class Examples:
    outputs: tuple[str, ...]
    """`MARK_OUTPUTS`, or the names of the classes."""
    texts: list[str]
    targets: NDArray[np.float32]
    """One row for each text and one column for each output.

    Values are from 0 to 1, or NaN where the mark is unknown.
    """
    records: list[Record]

    def __len__(self) -> int:
        return len(self.texts)

    def __add__(self, other: Self) -> Self:
        targets = np.concatenate([self.targets, other.targets])
        return type(self)(self.outputs, self.texts + other.texts, targets, self.records + other.records)

    @property
    def has_marks(self) -> bool:
        return self.outputs == MARK_OUTPUTS

    def take(self, indices: Iterable[int]) -> Self:
        rows = list(indices)
        texts, records = [self.texts[row] for row in rows], [self.records[row] for row in rows]
        return type(self)(self.outputs, texts, self.targets[rows], records)

    def sharpened(self) -> Self:
        """Return the examples with their targets stretched so that the clearest marks are 0 and 1."""
        low, high = _SOFT_FLAGS
        return replace(self, targets=((self.targets - low) / (high - low)).clip(0, 1))

    def split(self, count: int, seed: int) -> tuple[Self, Self]:
        """Return a random `count` of the examples, and the remaining ones."""
        order = np.random.default_rng(seed).permutation(len(self))
        return self.take(np.sort(order[:count])), self.take(np.sort(order[count:]))


def outputs_of(records: Sequence[Record]) -> tuple[str, ...]:
    """Return the three marks if any record has one, and otherwise the classes that the records name."""
    if any(record.is_marked for record in records):
        return MARK_OUTPUTS
    classes = sorted({str(record.label) for record in records if record.label is not None})
    if not classes:
        raise SaywhyError("no record is labelled: give `what`, `why` and `routine`, or a `label`")
    if not 2 <= len(classes) <= MAX_CLASSES:
        raise SaywhyError(f"the labels name {len(classes)} classes; a classifier needs 2 to {MAX_CLASSES}")
    return tuple(classes)


def text_of(record: Record, outputs: Sequence[str]) -> str:
    """Return the model's input. A commit message goes through `model_input`, and any other text is unchanged."""
    return model_input(parse(record.message)) if tuple(outputs) == MARK_OUTPUTS else record.message


def to_examples(records: Iterable[Record], outputs: Sequence[str] | None = None) -> Examples:
    """Convert records to examples, leaving out those with no label for these outputs."""
    records = list(records)
    names = tuple(outputs) if outputs else outputs_of(records)
    if names == MARK_OUTPUTS:
        records = [record for record in records if record.is_marked]
        rows = [_mark_targets(record) for record in records]
    else:
        records = [record for record in records if record.label is not None]
        if unknown := {str(record.label) for record in records}.difference(names):
            raise SaywhyError(f"the label {min(unknown)!r} is not one of the model's: {', '.join(names)}")
        rows = [[float(str(record.label) == name) for name in names] for record in records]
    targets = np.array(rows, np.float32).reshape(len(records), len(names))
    return Examples(names, [text_of(record, names) for record in records], targets, records)


def without_targets(records: Iterable[Record], outputs: Sequence[str]) -> Examples:
    """Convert records to examples with no targets, ignoring any labels that they have."""
    records = list(records)
    targets = np.full((len(records), len(outputs)), np.nan, np.float32)
    return Examples(tuple(outputs), [text_of(record, outputs) for record in records], targets, records)


def _mark_targets(record: Record) -> list[float]:
    marks = ((record.what, _SOFT_MARKS), (record.why, _SOFT_MARKS), (record.routine, _SOFT_FLAGS))
    return [np.nan if mark is None else soft[mark] for mark, soft in marks]
