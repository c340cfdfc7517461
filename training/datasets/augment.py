"""Make noisy copies of training texts, so that a model depends less on single words, and least on rare ones."""

import random
from collections import Counter
from collections.abc import Sequence

RARE = 3
"""A word seen at most this often is rare. Most rare words are names, which should not decide a label."""
REPLACE_RARE = 0.3
DISTURB = 0.1
_FEWEST_WORDS_TO_DROP = 6


def augmented(texts: Sequence[str], seed: int) -> list[str]:
    """Return a noisy copy of each text.

    Rare words are swapped between texts, and others are misspelt, moved or dropped.
    """
    rng = random.Random(seed)
    counts = Counter(word for text in texts for word in text.split())
    rare = [word for word, count in counts.items() if count <= RARE]
    copies = []
    for text in texts:
        words = text.split()
        copy: list[str] = []
        for word in words:
            if len(words) > 1 and counts[word] <= RARE and rng.random() < REPLACE_RARE:
                copy.append(rng.choice(rare))
            elif word == "|" or rng.random() >= DISTURB:
                copy.append(word)
            elif (kind := rng.choice(("misspell", "move", "drop"))) == "misspell":
                copy.append(_misspelt(word, rng))
            elif kind == "move":
                copy.insert(len(copy) - (copy[-1:] != ["|"]), word)
            elif len(words) < _FEWEST_WORDS_TO_DROP:
                # No word of a short text is dropped, because any of them may decide the label.
                copy.append(word)
        copies.append(" ".join(copy) or text)
    return copies


def _misspelt(word: str, rng: random.Random) -> str:
    if len(word) < 4:
        return word
    at = rng.randrange(1, len(word) - 1)
    here, following = word[at], word[at + 1]
    return word[:at] + rng.choice((following + here, following, here + here + following)) + word[at + 2 :]
