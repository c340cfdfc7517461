"""Rules on the subject line."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from saywhy.core.config.options import Columns
from saywhy.core.rules.rule import Context, Problem, Rule
from saywhy.core.rules.verbs import Form, in_form, opening_verb
from saywhy.core.width import columns

if TYPE_CHECKING:
    from saywhy.core.config.schema import Config
    from saywhy.core.rewrite.draft import Draft

_FULL_STOP = re.compile(r"(?<!\.)(?<!\betc)[.。]$")


def subject_limit(config: "Config") -> int | None:
    setting = config.setting(SUBJECT_LENGTH)
    if setting is True:
        return 70 if config.strictness == "strict" else 72
    return setting or None


def _check_length(context: Context) -> Iterator[Problem]:
    limit = subject_limit(context.config)
    if limit and (width := columns(context.message.subject)) > limit:
        yield Problem(f"The subject is {width} columns wide; keep it to {limit}.")


def _shorten(draft: "Draft", context: Context) -> Iterator["Draft"]:
    from saywhy.core.rewrite.split import shortened

    if limit := subject_limit(context.config):
        yield from shortened(draft, limit, context.config.body_limit)


SUBJECT_LENGTH: Rule[bool | int] = Rule(
    id="subject-length",
    title="The subject is too long",
    description="Display columns of the subject; true is 72, or 70 when strict.",
    option=bool | Columns,
    default=True,
    order=50,
    check=_check_length,
    fix=_shorten,
    is_fixed_last=True,
)


def wanted_form(config: "Config") -> Form:
    return "past" if config.setting(VERB_FORM) == "past" else "imperative"


def _check_verb(context: Context) -> Iterator[Problem]:
    setting = context.config.setting(VERB_FORM)
    allowed = (setting,) if isinstance(setting, str) else ("imperative", "past")
    if verb := opening_verb(context.message.summary, unless=allowed):
        yield Problem(f'Write "{verb.in_form(wanted_form(context.config))}", not "{verb.word}".')


def _fix_verb(draft: "Draft", context: Context) -> Iterator["Draft"]:
    message = context.message
    yield draft._replace(subject=message.prefix + in_form(message.summary, wanted_form(context.config)))


VERB_FORM: Rule[bool | str] = Rule(
    id="verb-form",
    title="The verb is in the wrong form",
    description="The subject's verb; true lets both the imperative and the past pass.",
    option=bool | Literal["imperative", "past"],
    default=True,
    order=51,
    check=_check_verb,
    fix=_fix_verb,
)


def _check_full_stop(context: Context) -> Iterator[Problem]:
    if _FULL_STOP.search(context.message.subject[-10:]):
        yield Problem("Leave out the full stop at the end of the subject.")


def _drop_full_stop(draft: "Draft", context: Context) -> Iterator["Draft"]:
    yield draft._replace(subject=draft.subject[:-1].rstrip())


FULL_STOP = Rule(
    id="full-stop",
    title="The subject ends in a full stop",
    description="The subject does not end in a full stop.",
    default=False,
    order=52,
    check=_check_full_stop,
    fix=_drop_full_stop,
)
