"""Read a file of labels for the service, which knows only yes and no. This needs no `train` extra."""

import sys

from saywhy.errors import SaywhyError
from saywhy.retraining import Label
from training.corpus.records import MARKS, read_records
from training.retraining.events import speaking


def read_labels(path: str) -> list[Label]:
    """As in `saywhy train`, rows of the `test` split are never learnt from."""
    labels = []
    for record in read_records(path):
        given = {mark: getattr(record, mark) for mark in MARKS}
        marks = {mark: value > MARKS[mark] / 2 for mark, value in given.items() if value is not None}
        if marks and record.message.strip() and record.split != "test":
            labels.append(Label(record.message, marks))
    if not labels:
        raise SaywhyError(
            f"{path} holds no labels: give each `message` a `what` or `why` (0 to 3), or a `routine` (0 or 1)"
        )
    return labels


if __name__ == "__main__":
    with speaking() as say:
        for label in read_labels(sys.argv[1]):
            say(label)
