"""Read a label file, and turn its marks into yes or no. This needs no `train` extra."""

import sys
from collections.abc import Sequence

from saywhy.errors import SaywhyError
from saywhy.service.retraining import Label
from saywhy.service.subprocesses import replying
from training.corpus.records import MARKS, Record, read_records, within_limits


def read_labels(path: str) -> list[Label]:
    """Read the labels, leaving out the rows of the `test` split as `saywhy train` does."""
    labels, records = [], list(within_limits((record for record in read_records(path) if record.is_marked), path))
    if _may_mean_yes_by_one(records):
        raise SaywhyError(
            f"{path} marks `what` and `why` only with 0 and 1, and on their scale of 0 to 3 both mean no. "
            "Write `yes` or 3 for yes, and `no` or 0 for no."
        )
    for record in records:
        given = {mark: getattr(record, mark) for mark in MARKS}
        marks = {mark: value > MARKS[mark] / 2 for mark, value in given.items() if value is not None}
        if marks and record.message.strip() and record.split != "test":
            labels.append(Label(record.message, marks))
    if not labels:
        raise SaywhyError(
            f"{path} holds no labels: a row needs a `message`, and a `what` or `why` (0 to 3) or a `routine` (0 or 1)"
        )
    return labels


def _may_mean_yes_by_one(records: Sequence[Record]) -> bool:
    """Say whether the file has only 0 and 1 on a scale of 0 to 3, so that its author may have meant 1 as yes."""
    whats, whys = {record.what for record in records}, {record.why for record in records}
    decisive_whys = {record.why for record in records if not record.routine}
    return whats | whys <= {None, 0, 1} and ({0, 1} <= whats or {0, 1} <= decisive_whys)


if __name__ == "__main__":
    with replying() as reply:
        for label in read_labels(sys.argv[1]):
            reply(label)
