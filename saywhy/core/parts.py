"""The parts of a message as they were written, for the rules on format.

`Message` tidies what it parses. Here trailing spaces stay, and so does the ` (#123)` that GitHub adds to a subject.
"""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from saywhy.core import placeholders
from saywhy.core.config.constraints import Constraints, LineConstraints, ScopeConstraints
from saywhy.core.config.patterns import compile_pattern
from saywhy.core.lazy_pattern import lazy_pattern
from saywhy.core.message import Message, above_footer, trimmed
from saywhy.core.rules.rule import Context

PartName = Literal["type", "scope", "description", "subject", "body", "trailers", "message", "email"]

_HEADER = lazy_pattern(rf"(?P<type>\w*|{re.escape(placeholders.TYPE)})(?:\((?P<scope>.*?)\))?!?: (?P<description>.*)")
_BREAKING_OR_REFERENCE = lazy_pattern(r"(?i)^[\s|*]*BREAKING[ -]CHANGE[:\s]|#[\w-]+(?:$|[\s,;)\]])")
_TRAILER_KEY = lazy_pattern(r"(?m)^(BREAKING CHANGE|[\w-]+)(?::[^\S\n]| #)")


class Part(Struct, frozen=True):
    text: str = ""
    values: Sequence[str] = ()
    """Each scope, the key of each trailer, or else the whole text."""
    first_line: int = 1
    lines: Sequence[tuple[int, str]] = ()
    """Each line with its number, for a part that can have several."""


def header(subject: str, message: Message) -> re.Match[str] | None:
    """Match `type(scope)!: description`, after any emoji that the subject starts with."""
    return _HEADER.match(subject, found.start if (found := message.conventional) else 0)


def read_part(name: PartName, constraints: Constraints, context: Context) -> Part:
    if isinstance(constraints, LineConstraints):
        return _block(name, constraints, context.message, context.lines)
    text = context.commit.email if name == "email" else context.lines[0]
    if name in ("type", "scope", "description"):
        match = header(text, context.message)
        text = (match[name] or "") if match else ""
        # Where a type is required, nothing may stand before it.
        if match and name == "type" and (text == placeholders.TYPE or (constraints.required and match.start())):
            text = ""
    values = [text]
    if isinstance(constraints, ScopeConstraints) and constraints.separators and text not in constraints.one_of:
        values = re.split("|".join(", ?" if each == "," else re.escape(each) for each in constraints.separators), text)
    return Part(text, values) if text else Part()


def _block(name: PartName, constraints: LineConstraints, message: Message, written: list[str]) -> Part:
    start, end = 0, len(written)
    if name != "message":
        body_end = _body_end(constraints, message, written)
        start, end = (1, body_end) if name == "body" else (body_end, end)
    if not any(written[start:end]):
        return Part()
    lines = list(enumerate(written[start:end], start=start + 1))
    if constraints.skip_lines:
        is_skipped = compile_pattern(constraints.skip_lines)
        lines = [line for line in lines if not is_skipped(line[1])]
    if not (kept := trimmed(lines)):
        return Part()
    text = "\n".join([text for _, text in kept])
    return Part(text, _TRAILER_KEY.findall(text) if name == "trailers" else [text], kept[0][0], kept)


def _body_end(constraints: LineConstraints, message: Message, lines: list[str]) -> int:
    """Return the number of the body's last line, or 1 when there is no body."""
    if constraints.body_ends_at == "end":
        return len(lines)
    if constraints.body_ends_at == "reference":
        for index, line in enumerate(lines[1:], start=1):
            if _BREAKING_OR_REFERENCE.search(line) and "://" not in line:
                return index
        return len(lines)
    body = above_footer(message)
    return message.body[0].number + body.count("\n") if body else 1
