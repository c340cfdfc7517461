"""One thing that a change does, and what may be quoted about it."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

_SECRET = re.compile(
    r"(?i:secret|passw|passphrase|passcode|credential|apikey|private_?key|token(?!s|iz))"
    r"|(?<![A-Za-z])(?i:pass|pwd?|keys?|auth|pin|salt|otp|totp|hmac|dsn|creds?|cvv|ssn|seed|psk)(?![a-z])"
    r"|(?<=[a-z])(?:Pass|Pwd|Keys?|Auth|Pin|PIN|Salt|Otp|OTP|Seed)(?![a-z])"
)
_NAME = re.compile(r"[A-Za-z_@.$*-][\w./:@$*+-]{0,59}[?!]?", re.ASCII)
_RANDOM = re.compile(r"(?:\d+[A-Za-z]+){3}|\d{7}|[A-Z\d]{20}|(?:[A-Z][a-z]?){6}[a-z]|://")
_TITLE = re.compile(r"[A-Za-z][\w.+/'-]{0,24}(?: [\w.+/&'-]{1,24}){0,5}", re.ASCII)
_PATH = re.compile(r"[\w .+@/()\[\]$-]{1,120}")
_NUMBER = re.compile(r"(-?\d[\d_]{0,8}(?:\.\d{1,6})?(?:e-?\d{1,2})?)(?:[Llfu]|px|r?em|m?s|[mh%]|[KMG]i?B?)?", re.ASCII)
_VERSION = re.compile(r"v?\d{1,4}(?:\.(?:\d{1,4}|[x*])){1,2}(?:[-.]?(?:a|b|rc|dev|alpha|beta|post)\.?\d{0,3})?")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Concern(IntEnum):
    """How much an edit makes a reader ask why."""

    NONE = 0
    SOME = 1
    """It is worth a question where it is a large part of the change."""
    HIGH = 2
    """It weakens a check, or swaps or holds back a dependency. It is worth a question in a change of any size."""


class Edit(NamedTuple):
    action: str
    """An imperative phrase, with `{}` where the names go: "Add a call to {}"."""
    names: tuple[str, ...] = ()
    preposition: str = "in"
    """Joins the phrase to its place. It is empty where the phrase needs no place."""
    plural: str = ""
    """The phrase for several names, where it differs."""
    question: str = ""
    """What a reader would ask, with `{}` where the first name goes."""
    concern: Concern = Concern.NONE
    path: str = ""
    scope: str = ""
    """The function, class, key or section that holds the edit, where the hunk shows it."""
    size: float = 0
    """The number of changed lines that it accounts for. Comments, imports and whitespace count for little."""
    is_whole_file: bool = False

    @property
    def phrase(self) -> str:
        action = self.plural if self.plural and len(self.names) > 1 else self.action
        return action.replace("{}", listed(self.names))


def listed(names: Sequence[str]) -> str:
    if len(names) <= 2:
        return " and ".join(names)
    return f"{names[0]}, {names[1]} and {names[2] if len(names) == 3 else f'{len(names) - 2} more'}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def mentions_secret(text: str) -> bool:
    return bool(_SECRET.search(text))


def is_name(text: str) -> bool:
    """Return whether it can be quoted as an identifier. One that looks generated may be a key that was pasted in."""
    return bool(_NAME.fullmatch(text)) and not _RANDOM.search(text) and any(map(str.isalpha, text))


def is_title(text: str) -> bool:
    """Return whether it is a few plain words, as the name of a section or of a step of CI is."""
    return bool(_TITLE.fullmatch(text)) and not _RANDOM.search(text)


def is_plain_path(path: str) -> bool:
    return bool(_PATH.fullmatch(path))


def quotable(value: str) -> str | None:
    """Return a number, a boolean or a version without its quotes, and None for every other value."""
    if _NUMBER.fullmatch(value) or value.lower() in _BOOLEANS:
        return value
    bare = value.strip("\"'")
    return bare if _VERSION.fullmatch(bare) else None


def as_number(value: str) -> float | None:
    match = _NUMBER.fullmatch(value)
    return float(match[1].replace("_", "")) if match else None


def as_boolean(value: str) -> bool | None:
    return _BOOLEANS.get(value.lower())
