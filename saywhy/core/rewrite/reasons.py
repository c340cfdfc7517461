"""Pick, from what the author wrote elsewhere, the sentences that give the reason for one commit."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from saywhy.core.assessor import Assessor
from saywhy.core.change import Change
from saywhy.core.edits.explanations import needs_its_own_reason, switches_off
from saywhy.core.evidence import DESCRIPTION, Evidence
from saywhy.core.message import Message, parse
from saywhy.core.rewrite.prose import paragraphs
from saywhy.core.rewrite.remarks import is_off_topic, is_remark
from saywhy.core.rewrite.topics import Topics, terms, topic_of
from saywhy.core.rewrite.words import stems

_MOST_SENTENCES = 3
_LONGEST = 600
_LONGEST_PARAGRAPH = 1500
_MOST_PASSAGES = 32
"""The number that is scored for one commit. Those nearest to it in wording go first."""
_LEAST_WHY = 0.25
"""This is far above the threshold for passing, so that a mere list of edits is not offered as the reason."""
_REFERS_BACK = re.compile(r"(?:This|That|These|Those|It|They|But|However|So|Instead|Otherwise|Therefore|Thus|Hence)\b")


class Passage(NamedTuple):
    """One to three sentences in a row."""

    sentences: tuple[str, ...]
    source: str
    stems: frozenset[str]
    is_labelled_reason: bool
    """Whether it stands under a heading such as "Why"."""
    paragraph: str
    """The paragraph that it is part of."""
    is_list_item: bool

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


class ReasonFinder:
    """Finds reasons for the commits that are judged together, whose subjects it is given."""

    def __init__(self, assessor: Assessor, subjects: Sequence[str]) -> None:
        self._assessor = assessor
        self._topics = Topics(subjects)

    def reasons_for(self, message: Message, evidence: Evidence, change: Change, written: str) -> list[Passage]:
        """Return the passages that give this commit's reason, best first.

        `written` is the commit's summary among the subjects, which `message` may have replaced with a drafted one.
        """
        paths = [file.path for file in change[:20]]
        topic = stems(" ".join([message.subject, *(path.rpartition("/")[2].partition(".")[0] for path in paths)]))
        passages = [
            passage
            for source in evidence.sources
            for passage in _passages(source.text, source.name, evidence.template)
            if passage.text.removesuffix(".").casefold() not in message.subject.casefold()
        ]
        passages.sort(key=lambda each: (not each.is_labelled_reason, *_distance(each, topic)))
        if not evidence.sole:
            passages = self._about_this_commit(passages, message, change, written)
        about = " ".join([message.subject, *paths])
        passages = [passage for passage in passages[:_MOST_PASSAGES] if _is_about_the_change(passage, about, topic)]
        scores = self._assessor.score([parse(f"{message.subject}\n\n{passage.text}") for passage in passages])
        merits = {
            passage: _merit(passage, score.why, topic)
            for passage, score in zip(passages, scores, strict=True)
            if score and score.why >= _LEAST_WHY
        }
        return sorted(merits, key=merits.__getitem__, reverse=True)

    def _about_this_commit(
        self, passages: list[Passage], message: Message, change: Change, written: str
    ) -> list[Passage]:
        """Where a text covers several commits, keep what is about all of them or clearly about this one."""
        topic = topic_of(message.summary, change)

        def strays(*texts: str) -> bool:
            return any(self._topics.is_about_another(terms(text), topic, written) for text in texts)

        is_covered = not needs_its_own_reason(message, change) and not self._is_itemized(passages)
        # Adding and renaming often prepare another commit and share its reason. Switching something off seldom does.
        may_share = not switches_off(message, change)
        labelled = [passage for passage in passages if passage.is_labelled_reason and is_covered][:_MOST_PASSAGES]
        general = [passage for passage in labelled if may_share or not strays(passage.paragraph)]
        related = [passage for passage in passages if passage.stems & topic.words][:_MOST_PASSAGES]
        own = [passage for passage in related if self._topics.is_about(passage.stems, topic, written)]
        return list(dict.fromkeys([*general, *(passage for passage in own if not strays(*passage.sentences))]))

    def _is_itemized(self, passages: Sequence[Passage]) -> bool:
        """Return whether the labelled reasons are a list with an item for each of several commits."""
        items = {each.paragraph for each in passages[:_MOST_PASSAGES] if each.is_labelled_reason and each.is_list_item}
        return len({self._topics.closest(terms(item)) for item in items} - {None}) > 1


def _is_about_the_change(passage: Passage, about: str, topic: frozenset[str]) -> bool:
    if any(is_remark(each, about, is_labelled_reason=passage.is_labelled_reason) for each in passage.sentences):
        return False
    # A labelled reason, and an issue that the commit closes, are tied to it by the author.
    return passage.is_labelled_reason or passage.source != DESCRIPTION or not is_off_topic(passage.paragraph, topic)


@lru_cache(maxsize=16)
def _passages(markdown: str, source: str, template: str) -> tuple[Passage, ...]:
    passages = {}
    # A sentence that appears twice counts as labelled if either occurrence is.
    for paragraph in sorted(paragraphs(markdown, template), key=lambda each: each.is_labelled_reason):
        whole = " ".join(paragraph.sentences)[:_LONGEST_PARAGRAPH]
        for run in _runs(paragraph.sentences):
            if sum(map(len, run)) <= _LONGEST:
                passages[run] = Passage(
                    run, source, terms(" ".join(run)), paragraph.is_labelled_reason, whole, paragraph.is_list_item
                )
    return tuple(passages.values())


def _runs(sentences: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for start in range(len(sentences)):
        for end in range(start + 1, min(start + _MOST_SENTENCES, len(sentences)) + 1):
            yield sentences[start:end]


def _distance(passage: Passage, topic: frozenset[str]) -> tuple[float, int]:
    return -len(passage.stems & topic) / len(passage.sentences), len(passage.sentences)


def _merit(passage: Passage, why: float, topic: frozenset[str]) -> float:
    """Rank a reason. A short one that is about this commit and makes sense on its own ranks highest."""
    repeats = sum(stems(sentence) <= topic for sentence in passage.sentences)
    flaws = len(passage.sentences) + 3 * repeats + (1.5 if _REFERS_BACK.match(passage.text) else 0)
    return why + 0.3 * passage.is_labelled_reason + 0.1 * min(len(passage.stems & topic), 3) - 0.12 * flaws
