"""Rules on the layout of the body."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from saywhy.core.config.options import Columns
from saywhy.core.message import URL, Line, Message, is_trailer, split_footer
from saywhy.core.rules.rule import Context, Problem, Rule
from saywhy.core.width import columns

if TYPE_CHECKING:
    from saywhy.core.config.schema import Config
    from saywhy.core.rewrite.draft import Draft

_VERBATIM = re.compile(r"\t| {4}|[>|$] ")


def _check_blank_line(context: Context) -> Iterator[Problem]:
    following = context.message.body or context.message.trailers
    if following and following[0].number == 2:
        yield Problem("Leave a blank line after the subject, or git joins the two lines.", 2)


# This rule needs no fix, because every draft has a blank line between its parts.
BLANK_LINE = Rule(
    id="blank-line",
    title="No blank line after the subject",
    description="A blank line follows the subject.",
    default=True,
    order=60,
    check=_check_blank_line,
)


def body_limit(config: "Config") -> int | None:
    setting = config.setting(BODY_WIDTH)
    return 72 if setting is True else setting or None


def _wide_lines(message: Message, limit: int) -> Iterator[Line]:
    """Yield the body's lines that are over the limit and can be wrapped: not code, output, links or trailers."""
    fenced = False
    for line in message.body:
        if line.text.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        elif (
            not fenced
            and columns(line.text) > limit
            and not (_VERBATIM.match(line.text) or URL.search(line.text) or is_trailer(line.text))
            and not any(len(word) > limit - 4 and word.isascii() for word in line.text.split())
        ):
            yield line


def _check_width(context: Context) -> Iterator[Problem]:
    if limit := body_limit(context.config):
        for line in _wide_lines(context.message, limit):
            yield Problem(f"The line is {columns(line.text)} columns wide; wrap it at {limit}.", line.number)


def _wrap_body(draft: "Draft", context: Context) -> Iterator["Draft"]:
    from saywhy.core.rewrite.draft import wrap
    from saywhy.core.rewrite.split import BULLET

    def wrapped(line: Line) -> Line:
        bullet = BULLET.match(line.text)
        indent = " " * min(bullet.end() if bullet else 0, 3)
        return line._replace(text=wrap(line.text, body_limit(context.config), indent))

    wide = {problem.line for problem in _check_width(context)}
    lines = tuple(wrapped(line) if line.number in wide else line for line in context.message.body)
    body, footer = split_footer(context.message._replace(body=lines))
    yield draft._replace(body=body, trailers=footer)


BODY_WIDTH: Rule[bool | int] = Rule(
    id="body-width",
    title="A body line is too long",
    description="Display columns of a body line; true is 72.",
    option=bool | Columns,
    default=False,
    order=61,
    check=_check_width,
    fix=_wrap_body,
)
