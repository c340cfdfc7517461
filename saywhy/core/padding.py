"""Read messages without their padding: the sentences of a body that would fit any commit."""

from collections.abc import Sequence

from saywhy.core.lazy_pattern import lazy_pattern
from saywhy.core.message import Line, Message
from saywhy.core.model_input import model_input
from saywhy.core.scoring import Reading, Scorer

_SUSPECTED, _DROPPED = 0.05, 0.2
"""A body is searched if its padding score is above the first value, and a sentence is dropped above the second.

Both are low, because unseen wordings of padding score lower than those of training, and real reasons score near 0.
"""
_MAX_SENTENCES = 40
"""A body with more sentences is read whole, because one stock sentence is a small part of it."""
# A sentence ends at its punctuation, at a blank line, and before an item of a list or a heading.
_BOUNDARY = lazy_pattern(r"(?<=[.!?])\s+(?=[^a-z\s])|(?<=[。！？])\s*|\n\n\s*|\n(?=\s*(?:[-*+•]|#+|\d+\.) )")


def read_without_padding(messages: Sequence[Message], scorer: Scorer) -> list[Reading | None]:
    """Read each message. One that has padding gets exactly the reading that it would have without the padding."""
    readings = scorer.read([model_input(message) for message in messages])
    suspects = {
        index: sentences
        for index, (message, reading) in enumerate(zip(messages, readings, strict=True))
        if reading and reading.padding > _SUSPECTED and 0 < len(sentences := body_sentences(message)) <= _MAX_SENTENCES
    }
    if not suspects:
        return readings
    alone = iter(scorer.read([with_body(messages[index], [text]) for index in suspects for text in suspects[index]]))
    shortened = {}
    for index, sentences in suspects.items():
        kept = [text for text in sentences if not _is_padding(next(alone))]
        if len(kept) < len(sentences):
            shortened[index] = with_body(messages[index], kept)
    for index, reading in zip(shortened, scorer.read([*shortened.values()]), strict=True):
        readings[index] = reading
    return readings


def body_sentences(message: Message) -> list[str]:
    return [text for text in _BOUNDARY.split(message.body_text) if text.strip()]


def with_body(message: Message, sentences: Sequence[str]) -> str:
    """Return the model's input for the message with these sentences as its body."""
    return model_input(message._replace(body=tuple(Line(0, line) for text in sentences for line in text.split("\n"))))


def _is_padding(reading: Reading | None) -> bool:
    return bool(reading and reading.padding > _DROPPED)
