"""The `size` rule, which reports a message that is too large to read."""

from collections.abc import Iterator

from saywhy.core.message import MAX_MESSAGE_LENGTH
from saywhy.core.rules.rule import Context, Problem, Rule


def _check(context: Context) -> Iterator[Problem]:
    if len(context.commit.message) > MAX_MESSAGE_LENGTH:
        yield Problem(f"The message is over the limit of {MAX_MESSAGE_LENGTH:,} characters, and was not read.")


SIZE = Rule(
    id="size",
    title="Too large to read",
    description="The message is within the limit on its size.",
    option=None,
    default=True,
    of_form=False,
    order=0,
    check=_check,
    is_final=True,
)
