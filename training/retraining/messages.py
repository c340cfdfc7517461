"""The model-written messages that replace a corpus in retraining.

Some are rehearsed, and the others test the result.
"""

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
# Neighbouring messages of the contrast set are variations on one change, so the set is split in blocks.
_BLOCK, _RESERVE_EVERY = 40, 5
_SPLICES, _LONG_SPLICES, _WITH_IDENTIFIERS = 1100, 150, 700
_EXTENSIONS = "py js ts java go rs c h cpp cs rb php kt swift html css xml yml json md sh cmake".split()
_DECOYS, _SHORTER_BY = 150, 10
_SHARED_WORD, _LEAST_LIFT = 0.1, 3
"""A word marks a convention if this share of its examples have it, and it is this many times commoner than usual."""
_REASONS = (
    "so that exports no longer run out of memory",
    "so that the page loads on slow phones",
    "so new staff can log in",
    "so the release is not blocked",
    "because the old one crashes on empty input",
    "because it doubled our hosting bill",
    "because the vendor shuts it down in May",
    "since users lost their drafts",
    "as it woke the team every night",
    "to avoid a deadlock at start-up",
    "to prevent duplicate invoices",
    "to stop the queue from overflowing",
    "to fix a leak of file handles",
    "to cut the build from 9 minutes to 4",
    "after it failed under load",
    "| The previous version corrupted large uploads.",
    "| Without it, the audit cannot be completed.",
    "| Customers waited ten seconds for each search.",
)
# In scripts that have no spaces, each character counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+")


def texts_of(messages: Iterable[str]) -> list[str]:
    """Return the texts that the judge gives the classifier."""
    return [classifier_text(parse(message)) for message in messages]


def regression_records() -> list[Record]:
    return [*_contrast(reserved=True), *read_records(DATA / "regression.jsonl")]


def rehearsal_texts() -> list[str]:
    """Return texts on which a candidate should keep the active model's scores, so that they need no labels."""
    ordinary = texts_of(record.message for record in read_records(DATA / "rehearsal.jsonl"))
    contrast = texts_of(record.message for record in _contrast(reserved=False))
    words = [text.split() for text in ordinary * 2 + contrast]
    return [*ordinary, *contrast, *_splices(words), *_with_identifiers(words)]


def decoys(kind: Sequence[str], ordinary: Sequence[str]) -> list[str]:
    """Make hard negatives: each is an example without the words that mark its kind.

    Without them, length, or whatever tells a real message from a written one, could be learnt as a convention.
    """
    counts, usual = _stems(kind), _stems(ordinary)
    least, scale = max(1, len(kind) * _SHARED_WORD), _LEAST_LIFT * counts.total() / usual.total()
    markers = {stem for stem, count in counts.items() if count > max(least, scale * usual[stem])}
    remainders = [_WORD.sub(lambda word: "" if _stem(word[0]) in markers else word[0], text).split() for text in kind]
    rng = random.Random(0)
    openings = (text.split()[: rng.randint(1, 2)] for text in rng.choices(ordinary, k=_DECOYS))
    made = []
    for opening in openings:
        row = rng.randrange(len(kind))
        words = opening + remainders[row]
        # A decoy that is much shorter than its example is padded from another, so that length is no clue.
        if (missing := len(kind[row].split()) - len(words)) > _SHORTER_BY:
            words += rng.choice(remainders)[-missing:]
        made.append(" ".join(words))
    return made


def with_reasons(kind: Sequence[str]) -> list[str]:
    """Add a real reason to some examples. An author who does that has to be able to clear the finding."""
    rng = random.Random(0)
    return [f"{rng.choice(kind).rstrip('.')} {reason}" for reason in _REASONS * 3]


def _stems(texts: Sequence[str]) -> Counter[str]:
    """Count the texts that have each stem."""
    return Counter(stem for text in texts for stem in {_stem(word) for word in _WORD.findall(text)})


def _stem(word: str) -> str:
    return word[:5].lower()


def _contrast(*, reserved: bool) -> list[Record]:
    records = enumerate(read_records(DATA / "contrast.jsonl"))
    return [record for row, record in records if (row // _BLOCK % _RESERVE_EVERY == _RESERVE_EVERY - 1) == reserved]


def _splices(texts: list[list[str]]) -> list[str]:
    """Join the start of one text to some words of another, to imitate terse real messages, and add some long ones."""
    rng = random.Random(0)
    splices = []
    for _ in range(_SPLICES):
        first, second = rng.choices(texts, k=2)
        start = rng.randrange(len(second))
        splices.append(" ".join(first[: rng.randint(1, 6)] + second[start : start + rng.randint(0, 8)]))
    bodies = [text[text.index("|") + 1 :] for text in texts if "|" in text]
    for splice in splices[:_LONG_SPLICES]:
        splices.append(" ".join([splice, "|", *chain(*rng.choices(bodies, k=rng.randint(2, 4)))]))
    return splices


def _with_identifiers(texts: list[list[str]]) -> list[str]:
    """Put made-up names from code into short texts.

    Real messages are full of such names. If none were rehearsed, a convention whose examples have dotted or rare
    words, such as host names, would claim them all.
    """
    rng = random.Random(0)
    vocabulary = sorted({word.lower() for text in texts for word in text if word.isascii() and word.isalpha()})

    def identifier() -> str:
        parts = [word[: rng.choice((2, 3, 4, 12, 12, 12))] for word in rng.choices(vocabulary, k=rng.randint(2, 4))]
        pascal, snake = "".join(map(str.title, parts)), "_".join(parts)
        name = rng.choice((pascal, parts[0] + pascal[len(parts[0]) :], snake, snake.upper()))
        owner, extension = rng.choice(vocabulary)[: rng.choice((2, 3, 12))], rng.choice(_EXTENSIONS)
        forms = "{0}", "{0}", "`{0}`", "{0}.{2}", "{0}.{2}", "{1}.{0}", "{3}.{0}()", "{1}::{0}", "{1}/{0}.{2}"
        return rng.choice(forms).format(name, owner, extension, owner.title())

    made = []
    for text in rng.choices(texts, k=_WITH_IDENTIFIERS):
        words = text[: rng.choice((1, 1, 2, 3, 5))]
        for _ in range(rng.choice((1, 1, 2))):
            words.insert(rng.randint(1, len(words)), identifier())
        made.append(" ".join(words))
    return made
