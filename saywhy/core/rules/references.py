"""The `ticket` and `signoff` rules. Only the author can name the ticket or certify the work, so their fixes ask."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from saywhy.core import placeholders
from saywhy.core.config.options import Pattern
from saywhy.core.config.patterns import compile_pattern
from saywhy.core.rules.rule import Context, Problem, Rule

if TYPE_CHECKING:
    from saywhy.core.rewrite.draft import Draft

_SIGNOFF = re.compile(r"(?im)^Signed-off-by: \S.{0,200}<[^<>\s]+>$")


def _check_ticket(context: Context) -> Iterator[Problem]:
    wanted = context.config.setting(TICKET)
    if wanted is True and not context.message.references:
        yield Problem("Refer to the issue that this is for.")
    elif isinstance(wanted, str) and not compile_pattern(wanted)(context.message.own_text):
        yield Problem(f"Refer to the ticket that this is for, in the form {wanted}")


def _ask_for_ticket(draft: "Draft", context: Context) -> Iterator["Draft"]:
    yield draft.with_paragraph(placeholders.TICKET).leaving_open(TICKET.id)


TICKET: Rule[bool | str] = Rule(
    id="ticket",
    title="No reference to a ticket",
    description="The message refers to an issue; a text is the RE2 expression that it must contain.",
    option=bool | Pattern,
    default=False,
    order=70,
    check=_check_ticket,
    fix=_ask_for_ticket,
)


def _check_signoff(context: Context) -> Iterator[Problem]:
    if not _SIGNOFF.search(context.message.rest_text):
        yield Problem("Add a Signed-off-by trailer, with git commit -s.")


def _ask_for_signoff(draft: "Draft", context: Context) -> Iterator["Draft"]:
    yield draft.with_paragraph(placeholders.SIGNOFF).leaving_open(SIGNOFF.id)


SIGNOFF: Rule[bool] = Rule(
    id="signoff",
    title="No sign-off",
    description="The message has a Signed-off-by trailer.",
    default=False,
    order=71,
    check=_check_signoff,
    fix=_ask_for_signoff,
)
