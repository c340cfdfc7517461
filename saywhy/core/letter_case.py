"""Tell which letter case a text is written in."""

from collections.abc import Sequence
from typing import Literal

from saywhy.core.lazy_pattern import lazy_pattern

LetterCase = Literal["lower", "upper", "sentence", "start", "camel", "pascal", "kebab", "snake"]

CASE_NAMES: dict[LetterCase, str] = {
    "lower": "lower case",
    "upper": "UPPER CASE",
    "sentence": "Sentence case",
    "start": "Start Case",
    "camel": "camelCase",
    "pascal": "PascalCase",
    "kebab": "kebab-case",
    "snake": "snake_case",
}
_QUOTATION = lazy_pattern(r"`[^`\n]*`|\"[^\"\n]*\"|'[^'\n]*'")


def shared_cases(texts: Sequence[str], cases: Sequence[LetterCase]) -> list[LetterCase]:
    """Return those of the cases in which every text is written."""
    shared = list(cases)
    for text in texts:
        shared = [case for case in shared if _has_case(text, case)]
    return shared


def _has_case(text: str, case: LetterCase) -> bool:
    match case:
        case "lower":
            return text == text.lower()
        case "upper":
            return text == text.upper()
        case "sentence":
            return not text[:1].islower()
        case "start":
            return all(word.isalnum() and (word.isupper() or word == word.capitalize()) for word in text.split(" "))
        case "camel":
            return text.isalnum() and not text[0].isupper()
        case "pascal":
            return text.isalnum() and not text[0].islower() and not (len(text) > 1 and text.isupper())
        case "kebab" | "snake":
            return text == text.lower() and all(word.isalnum() for word in text.split("-" if case == "kebab" else "_"))


def without_quotations(text: str) -> str:
    return _QUOTATION.sub("", text).strip()
