"""Pick, from what the author wrote elsewhere, the sentences that give the reason for one commit."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from saywhy.core.assessor import Assessor
from saywhy.core.change import Change
from saywhy.core.evidence import Evidence
from saywhy.core.message import Message, parse
from saywhy.core.rewrite.prose import paragraphs
from saywhy.core.rewrite.words import stems

_MOST_SENTENCES = 3
_LONGEST = 600
_MOST_PASSAGES = 32
"""Scored for one commit; those nearest to it in wording go first."""
_LEAST_WHY = 0.25
"""Far above what lets a message pass in doubt, so that a mere list of edits is not offered as the reason."""
_LEANS_BACK = re.compile(r"(?:This|That|These|Those|It|They|But|However|So|Instead|Otherwise|Therefore|Thus|Hence)\b")


class Passage(NamedTuple):
    text: str
    source: str
    sentences: tuple[frozenset[str], ...]
    """The stems of each."""
    stems: frozenset[str]


def reasons_for(
    message: Message,
    evidence: Evidence,
    change: Change,
    assessor: Assessor,
    most_shared: Callable[[frozenset[str]], int],
) -> list[Passage]:
    """Passages that give this commit's reason, best first. `most_shared` counts stems shared with any one subject."""
    topic = stems(message.subject) | stems(
        " ".join(file.path.rpartition("/")[2].partition(".")[0] for file in change[:20])
    )
    passages = [
        passage
        for source in evidence.sources
        for passage in _passages(source.text, source.name, evidence.template)
        if passage.text.removesuffix(".").casefold() not in message.subject.casefold()
    ]
    if not evidence.sole:
        # The description speaks for several commits: a passage must be about this one, and about no other more.
        passages = [passage for passage in passages if passage.stems & topic]
    passages.sort(key=lambda passage: (-len(passage.stems & topic) / len(passage.sentences), len(passage.sentences)))
    passages = passages[:_MOST_PASSAGES]
    if not evidence.sole:
        passages = [p for p in passages if most_shared(p.stems) <= len(p.stems & topic)]

    scores = assessor.score([parse(f"{message.subject}\n\n{passage.text}") for passage in passages])
    merits = {
        passage: _merit(passage, score.why, topic)
        for passage, score in zip(passages, scores, strict=True)
        if score and score.why >= _LEAST_WHY
    }
    return sorted(merits, key=merits.__getitem__, reverse=True)


@lru_cache(maxsize=16)
def _passages(markdown: str, source: str, template: str) -> tuple[Passage, ...]:
    runs = {" ".join(run): run for paragraph in paragraphs(markdown, template) for run in _runs(paragraph)}
    return tuple(
        Passage(text, source, tuple(map(stems, run)), stems(text))
        for text, run in runs.items()
        if len(text) <= _LONGEST
    )


def _runs(sentences: Sequence[str]) -> Iterator[Sequence[str]]:
    for start in range(len(sentences)):
        for end in range(start + 1, min(start + _MOST_SENTENCES, len(sentences)) + 1):
            yield sentences[start:end]


def _merit(passage: Passage, why: float, topic: frozenset[str]) -> float:
    """The reason, in few sentences, about this commit, and readable without what stood before it."""
    repeats = sum(sentence <= topic for sentence in passage.sentences)
    flaws = len(passage.sentences) + 3 * repeats + 1.5 * bool(_LEANS_BACK.match(passage.text))
    return why + 0.1 * min(len(passage.stems & topic), 3) - 0.12 * flaws
