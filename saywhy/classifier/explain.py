"""Measure each word's influence on a score, by leaving the word out and scoring the text again."""

import re
from collections.abc import Callable, Iterable, Sequence

from saywhy.core.scoring import Scorer, Scores

MAX_WORDS = 128
"""Later words are not explained, because the models do not read them."""
_MAX_CHARACTERS = 4000

# Chinese and Japanese put no spaces between words, so their text is taken two characters at a time.
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]+")

Rows = Iterable[Iterable[float] | None]


def word_drops(text: str, score: Callable[[Sequence[str]], Rows]) -> list[tuple[str, list[float]]]:
    """Return each word, with how far each output falls when the word is left out."""
    text = text[:_MAX_CHARACTERS]
    words = [word for word in _WORD.finditer(text) if word[0] != "|"][:MAX_WORDS]
    shortened = [" ".join((text[: word.start()] + text[word.end() :]).split()) for word in words]
    whole, *others = (None if row is None else list(row) for row in score([text, *shortened]))
    if whole is None:
        return []
    return [
        (word[0], [float(full - less) for full, less in zip(whole, row or whole, strict=True)])
        for word, row in zip(words, others, strict=True)
    ]


def word_influence(text: str, scorer: Scorer) -> list[tuple[str, Scores]]:
    """Return each word of a model input, in order, with the drop in each score when it is left out.

    A positive figure means that the word raised the score. The list is empty where the model abstains.
    """
    return [(word, Scores(*drops)) for word, drops in word_drops(text, scorer.score)]
