"""The model-written messages that stand in for a corpus: some to rehearse, and others kept for the test."""

import random
from collections.abc import Iterable
from pathlib import Path

from saywhy.assessor import classifier_text
from saywhy.message import parse
from training.corpus.records import Record, read_records

DATA = Path(__file__).parents[1] / "data"
# Neighbours in the contrast set are variations on one change, so it is divided in blocks.
_BLOCK, _RESERVE_EVERY = 40, 5
_SPLICES = 2000


def texts_of(messages: Iterable[str]) -> list[str]:
    """What the judge would give the classifier."""
    return [classifier_text(parse(message)) for message in messages]


def regression_records() -> list[Record]:
    return [*_contrast(reserved=True), *read_records(DATA / "regression.jsonl")]


def rehearsal_texts() -> list[str]:
    """They need no labels: on them, a candidate is to answer as the active model does."""
    ordinary = texts_of(record.message for record in read_records(DATA / "rehearsal.jsonl"))
    contrast = texts_of(record.message for record in _contrast(reserved=False))
    return [*ordinary, *contrast, *_splices([text.split() for text in ordinary * 2 + contrast])]


def _contrast(*, reserved: bool) -> list[Record]:
    records = enumerate(read_records(DATA / "contrast.jsonl"))
    return [record for row, record in records if (row // _BLOCK % _RESERVE_EVERY == _RESERVE_EVERY - 1) == reserved]


def _splices(texts: list[list[str]]) -> list[str]:
    """The start of one text and some words of another: terse and odd, as real messages often are."""
    dice = random.Random(0)
    splices = []
    for _ in range(_SPLICES):
        first, second = dice.choices(texts, k=2)
        start = dice.randrange(len(second))
        splices.append(" ".join(first[: dice.randint(1, 6)] + second[start : start + dice.randint(0, 8)]))
    return splices
