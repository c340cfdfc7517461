"""Pick, from what the author wrote elsewhere, the sentences that give the reason for one commit."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from saywhy.assessor import Assessor
from saywhy.evidence import Evidence
from saywhy.message import Message, parse
from saywhy.rewrite.prose import paragraphs
from saywhy.rewrite.words import stems

_MOST_SENTENCES = 3
_LONGEST = 600
_MOST_PASSAGES = 24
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
    message: Message, evidence: Evidence, assessor: Assessor, others: Sequence[frozenset[str]]
) -> list[Passage]:
    """Passages that give this commit's reason, best first. `others` are the stems of the other subjects."""
    topic = stems(message.subject)
    wider = topic | stems(" ".join(file.path.rpartition("/")[2].partition(".")[0] for file in evidence.files[:20]))
    passages = [
        passage
        for source in evidence.sources
        for passage in _passages(source.text, source.name, evidence.template)
        if all(sentence - topic for sentence in passage.sentences)  # a repeated subject is no reason
    ]
    if not evidence.sole:
        # The description speaks for several commits: a passage must be about this one, and about no other more.
        passages = [passage for passage in passages if passage.stems & wider]
    passages.sort(key=lambda passage: (-len(passage.stems & wider) / len(passage.sentences), len(passage.sentences)))
    passages = passages[:_MOST_PASSAGES]
    if not evidence.sole:
        passages = [p for p in passages if all(len(p.stems & other) <= len(p.stems & wider) for other in others)]

    scores = assessor.score([parse(f"{message.subject}\n\n{passage.text}") for passage in passages])
    merits = {
        passage: score.why + 0.1 * min(len(passage.stems & wider), 3) - 0.12 * len(passage.sentences)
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
    """Neighbouring sentences that can be read without what stands before them."""
    for start, sentence in enumerate(sentences):
        if start == 0 or not _LEANS_BACK.match(sentence):
            for end in range(start + 1, min(start + _MOST_SENTENCES, len(sentences)) + 1):
                yield sentences[start:end]
