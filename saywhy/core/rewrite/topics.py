"""Decide which commit of a pull request a sentence is about, from the words that it shares with each."""

import heapq
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from saywhy.core.change import Change
from saywhy.core.edits.summary import weighted_edits
from saywhy.core.rewrite.words import stems
from saywhy.core.rules.verbs import opening_verb

_PLACE = re.compile(r"(?i) (?:in|on|to|for|from|of|at|into|inside|within|across|during|when|while) ")
_NUMBER = re.compile(r"(?<![\w.#])\d[\d.]{0,12}\d")
_CLEAR = 2
"""The weight of a word for the thing that changed. A word for its place weighs 1, so one alone is not enough."""
_MOST_FILES = 20
_MOST_EDITS = 20


def terms(text: str) -> frozenset[str]:
    """Return the stems of a text, and its numbers of two digits or more."""
    return stems(text) | frozenset(_NUMBER.findall(text))


class Topic(NamedTuple):
    """What one commit is about. In "Disable trust_env on the upload session", the thing is `trust_env`."""

    thing: frozenset[str]
    words: frozenset[str]
    """Those of the thing, and those that only say where it is. Several commits often work in one place."""

    def weight(self, words: frozenset[str]) -> int:
        return len(words & self.words) + len(words & self.thing)


def topic_of(summary: str, change: Change = ()) -> Topic:
    thing = _PLACE.split(summary, maxsplit=1)[0]
    if opening_verb(thing):
        thing = thing.partition(" ")[2]
    edits = [edit for edit in weighted_edits(change) if edit.size >= 1][:_MOST_EDITS]
    files = stems(" ".join(file.path.rpartition("/")[2].partition(".")[0] for file in change[:_MOST_FILES]))
    edited = terms(" ".join(name for edit in edits if not edit.is_whole_file for name in edit.names))
    values = frozenset(_NUMBER.findall(" ".join(edit.action for edit in edits)))
    # "Fix a crash in the parser" has a thing, but the subject "Add to the parser" has only its place.
    named = (terms(thing) or terms(summary)) - (files if edited else frozenset())
    return Topic(named | edited, terms(summary) | files | edited | values)


class Topics:
    """The topics of the commits that are judged together. Only their subjects are known."""

    def __init__(self, summaries: Sequence[str]) -> None:
        self._topics = {summary: topic_of(summary) for summary in summaries}
        # Without a cache, each commit would compare every passage with every other commit.
        self._nearest = cache(self._two_nearest)

    def is_about(self, words: frozenset[str], topic: Topic, summary: str) -> bool:
        """Return whether the words point to the commit with this topic and summary, and to no other as clearly."""
        own, other = topic.weight(words), self._other_weight(words, summary)
        # Two commits may share a reason, but one shared word does not show that they do.
        return own >= _CLEAR and (own > other or own == other > _CLEAR)

    def is_about_another(self, words: frozenset[str], topic: Topic, summary: str) -> bool:
        other = self._other_weight(words, summary)
        return other >= _CLEAR and other > topic.weight(words)

    def closest(self, words: frozenset[str]) -> str | None:
        """Return the summary that has most in common with the words, if any has something."""
        return next((summary for weight, summary in self._nearest(words) if weight), None)

    def _other_weight(self, words: frozenset[str], summary: str) -> int:
        return next((weight for weight, other in self._nearest(words) if other != summary), 0)

    def _two_nearest(self, words: frozenset[str]) -> list[tuple[int, str]]:
        return heapq.nlargest(2, ((topic.weight(words), summary) for summary, topic in self._topics.items()))
