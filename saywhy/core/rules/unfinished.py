"""The `wip` and `fixup` rules: commits that were not meant to land as they are."""

import re
from collections.abc import Iterator

from saywhy.core.message import Message
from saywhy.core.placeholders import GAP
from saywhy.core.rules.rule import Context, Problem, Rule

_MARK = r"(?:wip|work[ -]in[ -]progress(?! (?!on |for )\w)|dnm|(?-i:DO NOT MERGE)|do(?: not|n't) merge(?! \w))"
_WIP = re.compile(
    rf"[\[(]{_MARK}[\])]:? ?|(?:^|(?<=: )|(?<=\] ))(?:🚧 ?)?{_MARK}(?:[:!.,]+ ?| - | |$)|(?: -|,) {_MARK}$| (?-i:WIP)$"
    r"|^(?:tmp|temp)(?: commit)?$",
    re.IGNORECASE,
)
_AUTOSQUASH = re.compile(r"(?:fixup|squash|amend)! ")
_SUGGESTION_BUTTON = re.compile(r"Apply suggestions? from (?:code review|@[\w\[\]-]+)")


def is_autosquash(message: Message) -> bool:
    return bool(_AUTOSQUASH.match(message.subject))


def is_fixup(message: Message) -> bool:
    """Say whether the commit is meant to be folded into another."""
    return is_autosquash(message) or bool(_SUGGESTION_BUTTON.fullmatch(message.subject))


def _check_fixup(context: Context) -> Iterator[Problem]:
    if context.stage == "landing" and is_fixup(context.message):
        command = "git rebase -i --autosquash" if is_autosquash(context.message) else "git rebase -i"
        yield Problem(f"Fold this into the commit that it fixes, with {command}.")


FIXUP = Rule(
    id="fixup",
    title="Was meant to be folded in",
    description="No commit that should be folded into another lands.",
    default=True,
    of_form=False,
    order=5,
    check=_check_fixup,
    is_final=True,
)


def _check_wip(context: Context) -> Iterator[Problem]:
    message = context.message
    if context.stage != "landing":
        return
    if _WIP.search(message.subject):
        yield Problem("This is marked as unfinished: finish it, or drop the mark.")
        return
    for number, text in ((1, message.subject), *message.body, *message.trailers):
        if "?>" in text and GAP.search(text):
            yield Problem("Replace the question in angle brackets with its answer.", number)
            return


def without_wip_mark(subject: str) -> str:
    return _WIP.sub("", subject).rstrip()


WIP = Rule(
    id="wip",
    title="Marked as unfinished",
    description="No unfinished commit lands.",
    default=True,
    of_form=False,
    order=10,
    check=_check_wip,
)
