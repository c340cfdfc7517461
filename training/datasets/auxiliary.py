"""Targets that an encoder learns beside the three marks, so that its embedding serves the change model too."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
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


def mark_steps(record: Record, steps: Sequence[tuple[str, int]]) -> list[bool | None]:
    """For each mark and level, say whether the record reaches it. None means that it lacks the mark."""
    return [None if (value := getattr(record, mark)) is None else value >= least for mark, least in steps]


def _row(record: Record) -> list[bool | None]:
    # The encoder sees neither a reference in a trailer nor the diff, and either can decide `speak`.
    if record.speak is not None and (record.match in (0, 1) or parse(record.message).references):
        record = replace(record, speak=None)
    return [*mark_steps(record, _STEPS), record.extra.get(PADDED, False)]
