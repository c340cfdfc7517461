"""What the change model reads of a message beside its diff, apart from the encoder's embedding.

A bundle's weights fit these features exactly. After any change here, raise `VERSION` and train the model again.
"""

import re
from math import log1p
from typing import NamedTuple

from saywhy.classifier.bags import Bag, bag_of
from saywhy.classifier.diff_digest import Digest

VERSION = 2
_MAX_WORDS, _FIRST_WORDS, _PLACED_WORDS, _FIRST_CHARACTERS = 48, 8, 14, 80

# A stem is the first five letters of a word or of a part of an identifier. Other scripts count in pairs of letters.
_STEM = re.compile(r"[A-ZÀ-ÞА-ЯІЇЄ]?[a-zß-ÿа-яіїє]{2,}|[A-ZА-Я]{2,}|\d[\d.]*\d|[\u3040-\ud7af]{2}")


class Bags(NamedTuple):
    """Each field is read by a linear model of its own."""

    subject: tuple[Bag, ...]
    """Its words and phrases, the words that the diff has, and those that it lacks."""
    letters: tuple[Bag, ...]
    """Short runs of the subject's characters, which serve where words are inflected or not set apart."""
    crossed: tuple[Bag, ...]
    """The subject's first words, each paired with a trait of the change."""
    body: tuple[Bag, ...]
    diff_words: tuple[Bag, ...]
    diff_tokens: tuple[Bag, ...]


class Features(NamedTuple):
    has_diff: bool
    counts: list[float]
    bags: Bags


def features_of(text: str, has_reference: bool, digest: Digest) -> Features:
    """Return the features of a message beside a change. `text` is the message as the encoder reads it."""
    subject, _, body = text.partition(" | ")
    sequence, body_words = _stems(subject), set(_stems(body))
    words, first_words = set(sequence), set(sequence[:_FIRST_WORDS])
    everything = " ".join([digest.paths, *(text for text, _ in digest.searched)])
    found = {word for word in words if word in everything}
    long_found = {word for word in found if len(word) > 3}
    covered = [lines for text, lines in digest.searched if any(word in text for word in long_found)]
    counts = [
        has_reference,
        subject.isascii(),
        len(subject),
        len(words),
        len(body),
        len(found),
        len(long_found),
        sum(len(word) > 3 for word in words - found),
        sum(word in digest.paths for word in long_found),
        sum(word in digest.changed for word in long_found),
        sum(map(digest.changed.count, long_found)),
        *(len(words & stems) for stems in digest.places.values()),
        len(words.difference(*digest.places.values())),
        len(body_words),
        sum(word in everything for word in body_words),
        sum(len(word) > 3 and word in digest.changed for word in body_words - words),
        len(covered),
        sum(covered),
        sum(lines for _, lines in digest.searched) - sum(covered),
        len(everything),
    ]
    missing = words - found if everything else set()
    bags = Bags(
        (bag_of("", {*words, *_phrases(sequence, 2)}), bag_of("=", found), bag_of("!", missing)),
        (bag_of("", _letters(subject)),),
        (*(bag_of(trait, first_words) for trait in digest.traits), _placed_phrases(sequence, digest)),
        (bag_of("", body_words),),
        digest.words,
        digest.tokens,
    )
    return Features(bool(everything), [*map(log1p, counts), len(found) / (len(words) + 1), *digest.counts], bags)


def _stems(text: str) -> list[str]:
    return [word[:5].lower() for word in _STEM.findall(text)[:_MAX_WORDS]]


def _phrases(words: list[str], length: int) -> list[str]:
    ended = ["", *words, ""]
    return [" ".join(ended[start : start + length]) for start in range(len(ended) - length + 1)]


def _letters(subject: str) -> list[str]:
    text = f" {subject[:_FIRST_CHARACTERS].lower()} "
    lengths = (4,) if text.isascii() else (2, 4)
    return [text[start : start + length] for length in lengths for start in range(len(text) - length + 1)]


def _placed_phrases(words: list[str], digest: Digest) -> Bag:
    """Replace each word by its place in the diff, so that `Use ADDED instead of REMOVED` is one phrase everywhere."""
    places = digest.places.items()
    placed = [next((place for place, stems in places if word in stems), word) for word in words[:_PLACED_WORDS]]
    return bag_of("@", [*_phrases(placed, 2), *_phrases(placed, 3)])
