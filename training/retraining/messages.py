"""The model-written messages that stand in for a corpus: some to rehearse, and others kept for the test."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from saywhy.core.assessor import classifier_text
from saywhy.core.message import parse
from training.corpus.records import Record, read_records

DATA = Path(__file__).parents[1] / "data"
# Neighbours in the contrast set are variations on one change, so it is divided in blocks.
_BLOCK, _RESERVE_EVERY = 40, 5
_SPLICES, _LONG_SPLICES = 1600, 150
_DECOYS, _SHORTER_BY = 150, 10
_SHARED_WORD, _TELLING = 0.1, 3
"""A word marks a kind if this share of its examples have it, and it is this many times commoner than usual."""
# In scripts that have no spaces, each character counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+")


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


def decoys(kind: Sequence[str], ordinary: Sequence[str]) -> list[str]:
    """Texts like the examples but not of their kind: each is an example less the words that mark the kind.

    Without them, length, or all that tells a real message from a written one, would pass for a convention.
    """
    counts, usual = _stems(kind), _stems(ordinary)
    least, scale = max(1, len(kind) * _SHARED_WORD), _TELLING * counts.total() / usual.total()
    telling = {stem for stem, count in counts.items() if count > max(least, scale * usual[stem])}
    peculiar = [_WORD.sub(lambda word: word[0] * (_stem(word[0]) not in telling), text).split() for text in kind]
    dice = random.Random(0)
    openings = (text.split()[: dice.randint(1, 2)] for text in dice.choices(ordinary, k=_DECOYS))
    made = []
    for opening in openings:
        row = dice.randrange(len(kind))
        words = opening + peculiar[row]
        # What a long example has lost is made up from another, so that its length does not give it away.
        if (missing := len(kind[row].split()) - len(words)) > _SHORTER_BY:
            words += dice.choice(peculiar)[-missing:]
        made.append(" ".join(words))
    return made


def _stems(texts: Sequence[str]) -> Counter[str]:
    """How many of the texts have each."""
    return Counter(stem for text in texts for stem in {_stem(word) for word in _WORD.findall(text)})


def _stem(word: str) -> str:
    return word[:5].lower()


def _contrast(*, reserved: bool) -> list[Record]:
    records = enumerate(read_records(DATA / "contrast.jsonl"))
    return [record for row, record in records if (row // _BLOCK % _RESERVE_EVERY == _RESERVE_EVERY - 1) == reserved]


def _splices(texts: list[list[str]]) -> list[str]:
    """The start of one text and some words of another: terse and odd, as real messages often are. And long ones."""
    dice = random.Random(0)
    splices = []
    for _ in range(_SPLICES):
        first, second = dice.choices(texts, k=2)
        start = dice.randrange(len(second))
        splices.append(" ".join(first[: dice.randint(1, 6)] + second[start : start + dice.randint(0, 8)]))
    bodies = [text[text.index("|") + 1 :] for text in texts if "|" in text]
    for splice in splices[:_LONG_SPLICES]:
        splices.append(" ".join([splice, "|", *chain(*dice.choices(bodies, k=dice.randint(2, 4)))]))
    return splices
