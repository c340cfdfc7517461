"""Tell which language a text is in, just well enough to know whether a model can read it.

A script tells most languages apart. Those that share the Latin or the Cyrillic script with the shipped
model's ten are known by their marker words and letters. A text without such markers counts as `latin`
or `cyrillic`, so `asdf`, `.` and an emoji are read and judged.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache

from saywhy.classifier.language_markers import BORROWED_WORDS, FAMILIAR_WORDS, LANGUAGE_MARKERS

LATIN, CYRILLIC, CJK = "latin", "cyrillic", "cjk"
_LEAST_EXAMPLES = 50
_SCRIPT_ALIASES = {"hiragana": CJK, "katakana": CJK, "ideographic": CJK, "modifier": LATIN}
# Code does not show the language of the text around it. This matches `spans`, paths, snake_case, calls, addresses and a
# prefix.
_CODE = re.compile(r"`[^`]{0,200}`|(?<!\S)\S*?\w(?:[_/@=(]|\.[a-z])\S*|^(?:\[[^\]]{1,40}\]|\S{1,60}:) ")
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE = 400
_LONGEST_ABBREVIATION = 3


def identify(text: str) -> str:
    """Return a script (`latin`, `cyrillic`, `cjk`, `hangul`, `arabic`…), or a language of the first two scripts."""
    text = unicodedata.normalize("NFKC", _CODE.sub(" ", text[:_SAMPLE]))
    words = _WORD.findall(text.replace("İ", "i"))
    script = LATIN if text.isascii() else _main_script(words)
    if script not in (LATIN, CYRILLIC):
        return script
    if script == CYRILLIC:
        words = [word for word in words if not word.isascii()]

    markers: dict[str, set[str]] = {}
    familiar = foreign = 0
    for place, word in enumerate(words):
        # After the first word, a capitalised word is a name, and names are the same in every language.
        if place and not word.islower() and not text.istitle() and not text.isupper():
            continue
        if (word := word.lower()) in FAMILIAR_WORDS:
            familiar += 1
        elif languages := _languages_of(word):
            foreign += 1
            for language in languages:
                markers.setdefault(language, set()).add(word)
    if (foreign > familiar or foreign == familiar >= 2) and foreign * 7 >= len(words):
        language = max(markers, key=lambda name: (len(markers[name]), max(map(len, markers[name]))))
        if not _may_be_names(markers[language], words):
            return language
    return script


def _may_be_names(markers: set[str], words: Sequence[str]) -> bool:
    """Return whether the markers could just as well be names in an English text, as `po`, `ng` and `vulkan` are."""
    if not all(marker.isascii() for marker in markers):
        return False
    english = sum(word.lower() in BORROWED_WORDS or word.lower() in FAMILIAR_WORDS for word in words)
    if all(len(marker) <= _LONGEST_ABBREVIATION for marker in markers):
        return len(markers) <= max(1, english)
    return len(markers) == 1 and english > 0 and english * 2 >= len(words) - 1


def readable_languages(texts: Sequence[str]) -> set[str]:
    """Return the languages that a model trained on these texts can read."""
    counts = Counter(map(identify, texts))
    least = max(_LEAST_EXAMPLES, len(texts) // 200)
    return {LATIN, *(language for language, count in counts.items() if count >= least)}


def _main_script(words: Sequence[str]) -> str:
    """Return the text's main script. Other scripts often borrow English terms, so only English prose outweighs them."""
    letters: Counter[str] = Counter()
    for word in words:
        if word.isascii():
            letters[LATIN] += len(word) * (3 if word.lower() in FAMILIAR_WORDS else 1)
        else:
            letters.update(map(_script_of, word))
    letters[CJK] *= 3  # Each CJK character is a syllable or a word.
    latin = letters.pop(LATIN, 0)
    script, count = letters.most_common(1)[0] if letters else (LATIN, 0)
    # One or two letters of a script are a symbol or an emoticon, as in ಠ_ಠ.
    return script if count >= 3 and count * 2 > latin else LATIN


@cache
def _script_of(letter: str) -> str:
    name = unicodedata.name(letter, LATIN).replace("-", " ").split()[0].lower()
    return _SCRIPT_ALIASES.get(name, name)


def _languages_of(word: str) -> Sequence[str]:
    by_word, any_spelling = _index()
    if word in by_word:
        return by_word[word]
    match = any_spelling.search(word) if len(word) > 2 else None
    return [match.lastgroup] if match and match.lastgroup else []


@cache
def _index() -> tuple[dict[str, list[str]], re.Pattern[str]]:
    by_word: dict[str, list[str]] = {}
    for language, (_, words) in LANGUAGE_MARKERS.items():
        for word in words.split():
            by_word.setdefault(word, []).append(language)
    spellings = (f"(?P<{language}>{spelling})" for language, (spelling, _) in LANGUAGE_MARKERS.items())
    return by_word, re.compile("|".join(spellings))
