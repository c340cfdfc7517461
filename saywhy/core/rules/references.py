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

_NAME_AND_ADDRESS = re.compile(r"[^<>]+<[^<>\s]+>")


def refers_to_issue(context: Context) -> bool:
    """Say whether the message refers to an issue, in a common form or in the form of the team's `ticket` pattern."""
    return _matches_ticket_pattern(context) or bool(context.message.references)


def _matches_ticket_pattern(context: Context) -> bool:
    pattern = context.config.setting(TICKET)
    return isinstance(pattern, str) and compile_pattern(pattern)(context.message.own_text)


def _check_ticket(context: Context) -> Iterator[Problem]:
    wanted = context.config.setting(TICKET)
    if wanted is True and not context.message.references:
        yield Problem("Refer to the issue that this is for.")
    elif isinstance(wanted, str) and not _matches_ticket_pattern(context):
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
    trailers = context.message.git_trailers
    if not any(key.lower() == "signed-off-by" and _NAME_AND_ADDRESS.match(value) for key, value in trailers):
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
