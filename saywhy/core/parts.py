"""The parts of a message as they were written, for the rules on format.

`Message` tidies what it parses. Here trailing spaces stay, and so does the ` (#123)` that GitHub adds to a subject.
"""

import re
from typing import Literal, NamedTuple

from saywhy.core import placeholders
from saywhy.core.config.constraints import Constraints, LineConstraints, ScopeConstraints
from saywhy.core.config.patterns import compile_pattern
from saywhy.core.message import Line, Message
from saywhy.core.rules.rule import Context

PartName = Literal["type", "scope", "description", "subject", "body", "trailers", "message", "email"]

_HEADER = rf"(?P<type>\w*|{re.escape(placeholders.TYPE)})(?:\((?P<scope>.*?)\))?!?: (?P<description>.*)"
_BREAKING_OR_REFERENCE = r"(?i)^[\s|*]*BREAKING[ -]CHANGE[:\s]|#[\w-]+(?:$|[\s,;)\]])"
_TRAILER_KEY = r"(BREAKING CHANGE|[\w-]+)(?::\s| #)"


class Part(NamedTuple):
    lines: tuple[Line, ...]
    values: tuple[str, ...]
    """Each scope, the key of each trailer, or else the whole text."""

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def is_missing(self) -> bool:
        return not any(line.text.strip() for line in self.lines)


def written_lines(context: Context) -> list[Line]:
    """Number the lines as `Message` does. In the hook, trailing spaces are dropped, as git is about to drop them."""
    trailing = None if context.stage == "editing" else "\r"
    lines = [line.rstrip(trailing) for line in context.text.removeprefix("\ufeff").split("\n")]
    first = next((index for index, line in enumerate(lines) if line.strip()), 0)
    return [Line(number, text) for number, text in enumerate(lines[first:], start=1)]


def header(subject: str, message: Message) -> re.Match[str] | None:
    """Match `type(scope)!: description`, after any emoji that the subject starts with."""
    start = message.conventional.start if message.conventional else 0
    return re.compile(_HEADER).match(subject, start)


def read_part(name: PartName, constraints: Constraints, context: Context, lines: list[Line]) -> Part:
    if isinstance(constraints, LineConstraints):
        return _block(name, constraints, context.message, lines)
    text = context.commit.email if name == "email" else lines[0].text
    if name in ("type", "scope", "description"):
        match = header(text, context.message)
        text = (match[name] or "") if match else ""
        # Where a type is required, nothing may stand before it.
        if match and name == "type" and (text == placeholders.TYPE or (constraints.required and match.start())):
            text = ""
    values = [text]
    if isinstance(constraints, ScopeConstraints) and constraints.separators and text not in constraints.one_of:
        values = re.split("|".join(", ?" if each == "," else re.escape(each) for each in constraints.separators), text)
    return Part((Line(1, text),), tuple(values) if text else ())


def _block(name: PartName, constraints: LineConstraints, message: Message, lines: list[Line]) -> Part:
    if name != "message":
        end = _body_end(constraints, message, lines)
        lines = lines[1:end] if name == "body" else lines[end:]
    if constraints.skip_lines:
        is_skipped = compile_pattern(constraints.skip_lines)
        lines = [line for line in lines if not is_skipped(line.text)]
    filled = [index for index, line in enumerate(lines) if line.text]
    part = Part(tuple(lines[filled[0] : filled[-1] + 1]) if filled else (), ())
    if name == "trailers":
        keys = (re.match(_TRAILER_KEY, line.text) for line in part.lines)
        return part._replace(values=tuple(key[1] for key in keys if key))
    return part._replace(values=(part.text,) if filled else ())


def _body_end(constraints: LineConstraints, message: Message, lines: list[Line]) -> int:
    """Return the number of the body's last line, or 1 when there is no body."""
    if constraints.body_ends_at == "end":
        return len(lines)
    if constraints.body_ends_at == "reference":
        footer = (line for line in lines[1:] if re.search(_BREAKING_OR_REFERENCE, line.text) and "://" not in line.text)
        return next((line.number - 1 for line in footer), len(lines))
    from saywhy.core.rewrite.draft import split_footer

    body, _ = split_footer(message)
    return message.body[0].number + body.count("\n") if body else 1
