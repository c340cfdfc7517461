"""Tell which letter case a text is written in."""

import re
from typing import Literal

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


def has_case(text: str, case: LetterCase) -> bool:
    """Quoted text is left out, because it is usually a name."""
    text = without_quotations(text)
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
    return re.sub(r"`[^`\n]*`|\"[^\"\n]*\"|'[^'\n]*'", "", text).strip()
