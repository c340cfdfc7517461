"""Read what follows `/saywhy` in a comment."""

import re
from collections.abc import Collection
from typing import NamedTuple

from saywhy.store.decisions import MARKS
from worker.reports import replies

DECISIONS = frozenset({"accept", "reject", "override"})
ANSWERS = frozenset({"why", "reword"})
_WITHOUT_ARGUMENTS = frozenset({"apply", "recheck"})

_WORD = re.compile(r"[ \t,]*([^\s,]+)")
_SHA = re.compile(r"[0-9a-f]{4,64}")
_UNKNOWN_SHA = re.compile(r"(?=.*[0-9])[0-9a-f]{7,64}")
_MISTYPED_SHA = re.compile(r"(?=.*[0-9])[0-9a-z]{7,64}|[a-f]{7,64}")
_FENCED = re.compile(r"(`{3,}|~{3,})[\w-]*[ \t]*\n(.*?)\n[ \t]*\1[`~]*[ \t]*(?:\n.*)?", re.DOTALL)


class Instruction(NamedTuple):
    verb: str
    shas: tuple[str, ...] = ()
    """The commits that it names, as they were typed."""
    marks: frozenset[str] = frozenset()
    text: str = ""
    """The remark of a decision, or the reason or message of an answer."""


class Declined(Exception):
    """A command that is not carried out. The exception's text is the reply."""

    def __init__(self, reply: str, topic: str | None = None) -> None:
        """Someone without write access gets only one reply on each `topic`."""
        super().__init__(reply)
        self.topic = topic


def parse_instruction(line: str, shas: Collection[str]) -> Instruction:
    """Parse one command. `shas` are the pull request's commits, which tell a short SHA from a word such as "added"."""
    word, rest = _next_word(line)
    if word in DECISIONS:
        return _decision(word, rest, shas)
    if word in ANSWERS:
        return _answer(word, rest, shas)
    if word in _WITHOUT_ARGUMENTS and _next_word(rest) in (("", ""), ("please", "")):
        return Instruction(word)
    if word == "help" or not line.strip():
        return Instruction("help")
    raise Declined(replies.not_understood(line), "usage")


def _decision(verb: str, text: str, shas: Collection[str]) -> Instruction:
    """Parse a decision. A mistyped or misplaced SHA must not become a remark, or it would cover every commit."""
    named: list[str] = []
    marks: set[str] = set()
    while True:
        word, rest = _next_word(text)
        is_only_word = not rest.strip() and word.isalnum() and any(map(str.isdigit, word))
        if _is_among(word, shas) or _MISTYPED_SHA.fullmatch(word) or is_only_word:
            named.append(word)
        elif verb == "reject" and word in MARKS:
            marks.add(word)
        elif not (word == "and" and (named or marks)):
            break
        text = rest
    is_misplaced = not named and any(_is_among(word, shas) for word in re.findall(r"\w{7,}", text.lower()))
    if is_misplaced or (verb == "override" and named):
        raise Declined(replies.COMMIT_COMES_FIRST, "usage")
    return Instruction(verb, tuple(named), frozenset(marks), text.lstrip(" ,:-–—").strip())


def _answer(verb: str, text: str, shas: Collection[str]) -> Instruction:
    word, rest = _next_word(text)
    is_named = _is_among(word, shas) or bool(_UNKNOWN_SHA.fullmatch(word))
    text = (rest if is_named else text).lstrip(" ,").strip()
    fenced = _FENCED.fullmatch(text)
    return Instruction(verb, (word,) if is_named else (), text=fenced[2].strip() if fenced else text)


def _next_word(text: str) -> tuple[str, str]:
    """Return the line's next word in lower case, and the rest. A commit's link counts as its SHA."""
    if not (match := _WORD.match(text)):
        return "", text
    word = match[1].lower().strip("`.!:[]")
    return word.rpartition("/")[2] if "://" in word else word, text[match.end() :]


def _is_among(word: str, shas: Collection[str]) -> bool:
    return bool(_SHA.fullmatch(word)) and any(sha.startswith(word) for sha in shas)
