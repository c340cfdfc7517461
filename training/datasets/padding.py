"""Copies of labelled messages with a sentence added, which teach that padding is no reason and a real reason is one."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from saywhy.core.message import Message, parse
from saywhy.errors import SaywhyError
from training.corpus.records import Record

SENTENCES = Path(__file__).parents[1] / "data" / "sentences.jsonl"
PADDED = "padded"
"""The key in `Record.extra` that marks a copy with padding in its body."""

_REASON_EVERY = 4
_CLAUSE = re.compile(r"(?:To|For|So|Because|Since|In order|Due|As) ")
_LONGEST_MESSAGE = 300


def copies_with_sentences(
    records: Sequence[Record], sentences: Sequence[Record], count: int, seed: int
) -> Iterator[Record]:
    """Yield `count` copies. A sentence whose `why` is 2 or more is a real reason, and any other is padding.

    A sentence may be a template for `filled`.
    """
    draw = random.Random(seed)
    reasons, padding = _by_language(sentences, are_real=True), _by_language(sentences, are_real=False)
    short = [record for record in records if record.why is not None and len(record.message) < _LONGEST_MESSAGE]
    unexplained = [record for record in short if record.why in (0, 1)]
    if not (reasons and padding and unexplained):
        raise SaywhyError("--sentences needs real reasons (`why` 3) and padding (`why` 0), and --data with `why` 0")
    for number in range(count):
        is_real = number % _REASON_EVERY == 0
        record = draw.choice(unexplained if is_real or draw.random() < 0.8 else short)
        if is_real:
            yield _with_reason(record, draw.choice(_choices(reasons, record, draw)))
        else:
            yield _with_padding(record, _choices(padding, record, draw), draw)


def each_with_padding(records: Iterable[Record], sentences: Sequence[Record], seed: int) -> Iterator[Record]:
    draw, padding = random.Random(seed), _by_language(sentences, are_real=False)
    return (_with_padding(record, _choices(padding, record, draw), draw) for record in records)


def filled(template: str, message: Message) -> str:
    """Fill in `{subject}`, `{verb}` (the subject in lower case) and `{object}` (the subject less its first word)."""
    summary = message.summary.rstrip(".")
    words = {"subject": summary, "verb": summary[:1].lower() + summary[1:], "object": summary.partition(" ")[2]}
    return re.sub(r"\{(subject|verb|object)\}", lambda name: words[name[1]], template)


def _by_language(sentences: Sequence[Record], *, are_real: bool) -> dict[str | None, list[str]]:
    """Group the real reasons or the padding by language. The key None holds all of them."""
    groups: dict[str | None, list[str]] = defaultdict(list)
    for sentence in sentences:
        if ((sentence.why or 0) >= 2) == are_real:
            for language in {None, sentence.lang}:
                groups[language].append(sentence.message)
    return dict(groups)


def _choices(pool: dict[str | None, list[str]], record: Record, draw: random.Random) -> list[str]:
    return pool.get(record.lang if draw.random() < 0.8 else None) or pool[None]


def _with_reason(record: Record, reason: str) -> Record:
    what = record.what if record.what in (2, 3) else None
    return Record(f"{parse(record.message).own_text}\n\n{reason}", lang=record.lang, what=what, why=3)


def _with_padding(record: Record, choices: list[str], draw: random.Random) -> Record:
    message, templates = parse(record.message), draw.choices(choices, k=draw.choice((1, 1, 1, 1, 1, 2, 2, 4)))
    added = [filled(template, message) for template in templates]
    subject, body = message.subject, message.body_text
    place = draw.random()
    if place < 0.5 and _CLAUSE.match(added[0]):
        parts, is_padded = [f"{subject.rstrip('.')} {added[0][0].lower()}{added[0][1:-1]}", body], None
    elif place < 0.08:
        parts, is_padded = [f"{subject.rstrip('.')}. {added[0]}", body], None
    else:
        parts, is_padded = [subject, *(([body, *added]) if place < 0.8 else [*added, body])], True
    text = "\n\n".join(filter(None, [*parts, *(line.text for line in message.trailers)]))
    return replace(record, message=text, extra={**record.extra, PADDED: is_padded})
