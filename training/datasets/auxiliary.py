"""Targets that an encoder learns beside the three marks, so that its embedding serves the change model too."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from saywhy.core.message import parse
from training.corpus.records import Record
from training.datasets.padding import PADDED

_STEPS = (("what", 1), ("what", 3), ("need", 1), ("need", 2), ("need", 3), ("speak", 1), ("speak", 2))
"""Each target tells whether a mark is at least this high."""


def auxiliary_targets(records: Sequence[Record]) -> NDArray[np.float32]:
    """Return one row for each record, with NaN where a target is not known."""
    return np.array([_row(record) for record in records], np.float32).reshape(len(records), len(_STEPS) + 1)


def has_auxiliary_targets(records: Sequence[Record]) -> bool:
    return any(PADDED in record.extra or record.need is not None for record in records)


def _row(record: Record) -> list[float | None]:
    marks = record.as_dict()
    # The encoder sees neither a reference in a trailer nor the diff, and either can decide `speak`.
    if "speak" in marks and (marks.get("match", 3) < 2 or parse(record.message).references):
        del marks["speak"]
    steps = [marks[mark] >= least if mark in marks else None for mark, least in _STEPS]
    return [*steps, record.extra.get(PADDED, False)]
