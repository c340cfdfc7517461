"""Compare the words of a message with the text of a diff."""

import re
from collections.abc import Iterable

from saywhy.core.change import FileChange
from saywhy.core.matching.claims import folded, is_common

_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_a-zA-Z]+")
_STEM_LENGTH = 6
_LONGEST_TEXT = 2000
_LONGEST_PATH = 120


def parts(name: str) -> list[str]:
    """Return the words of an identifier or a text in lower case, such as `get` and `url` for `getURL`."""
    return [part.lower() for part in _PART.findall(name)]


def content_stems(text: str) -> set[str]:
    """Return the stems of the words that say what a text is about."""
    words = (word for word in parts(text[:_LONGEST_TEXT]) if len(word) > 3 and not is_common(folded(word)))
    return {word.removesuffix("s")[:_STEM_LENGTH] for word in words}


def diff_text(files: Iterable[FileChange]) -> str:
    """Return the paths and hunks in lower case, without the characters that join the words of a name."""
    text = "\n".join(f"{file.path}\n{file.previous_path or ''}\n{file.patch}" for file in files)
    return joined(text)


def joined(text: str) -> str:
    return text.lower().replace("_", "").replace("-", "")


def is_respelling(first: str, second: str) -> bool:
    """Return whether one could be a typo of the other."""
    from difflib import SequenceMatcher

    first, second = joined(first), joined(second)
    if first == second or abs(len(first) - len(second)) > 2:
        return first == second
    matcher = SequenceMatcher(None, first[:100], second[:100], autojunk=False)
    return matcher.quick_ratio() >= 0.75 and (matcher.ratio() >= 0.8 or sorted(first) == sorted(second))


def shown(path: str) -> str:
    """Return a path for a finding, without its start if it is very long."""
    return path if len(path) <= _LONGEST_PATH else f"…{path[-_LONGEST_PATH:]}"
