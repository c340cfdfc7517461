"""The `wip` and `fixup` rules: commits that were not meant to land as they are."""

import re

from saywhy.core.message import Message
from saywhy.core.placeholders import GAP
from saywhy.core.verdict import Finding

_MARK = r"(?:wip|work[ -]in[ -]progress(?! (?!on |for )\w)|dnm|(?-i:DO NOT MERGE)|do(?: not|n't) merge(?! \w))"
_WIP = re.compile(
    rf"[\[(]{_MARK}[\])]:? ?|(?:^|(?<=: )|(?<=\] ))(?:🚧 ?)?{_MARK}(?:[:!.,]+ ?| - | |$)|(?: -|,) {_MARK}$| (?-i:WIP)$"
    r"|^(?:tmp|temp)(?: commit)?$",
    re.IGNORECASE,
)
_AUTOSQUASH = re.compile(r"(?:fixup|squash|amend)! ")
_SUGGESTION_BUTTON = re.compile(r"Apply suggestions? from (?:code review|@[\w\[\]-]+)")


def fixup_finding(message: Message) -> Finding | None:
    if _AUTOSQUASH.match(message.subject):
        return Finding("fixup", 1, "Fold this into the commit that it mends, with git rebase -i --autosquash.")
    if _SUGGESTION_BUTTON.fullmatch(message.subject):
        return Finding("fixup", 1, "Fold this into the commit that it mends, with git rebase -i.")
    return None


def wip_finding(message: Message) -> Finding | None:
    if _WIP.search(message.subject):
        return Finding("wip", 1, "This is marked as unfinished: finish it, or drop the mark.")
    for number, text in ((1, message.subject), *message.body, *message.trailers):
        if "?>" in text and GAP.search(text):
            return Finding("wip", number, "Replace the question in angle brackets with its answer.")
    return None


def without_wip_mark(subject: str) -> str:
    return _WIP.sub("", subject).rstrip()
