"""The `wip` and `fixup` rules: commits that were not meant to land as they are."""

import re
from collections.abc import Iterator

from saywhy.core.lazy_pattern import lazy_pattern
from saywhy.core.message import Message
from saywhy.core.placeholders import PLACEHOLDER
from saywhy.core.rules.rule import Context, Problem, Rule

_MARK = r"(?:wip|work[ -]in[ -]progress(?!\s(?!on\s|for\s)\w)|dnm|(?-i:DO\sNOT\sMERGE)|do(?:\snot|n't)\smerge(?!\s\w))"
_NOUN = r"(?:limits?|labels?|badges?|columns?|commits|PRs|pull[ ]requests)"
_MAY_BE_MARKED = re.compile(r"(?i)wip|progress|dnm|merge|draft|te?mp")
"""Every mark holds one of these, so most subjects never need the slow expressions that follow."""
_WIP = lazy_pattern(
    rf"""(?:^|(?<=[\]:\d][ ])|(?<=[\]:]))[\[(]{_MARK}[\])]:?[ ]? | [\[(]{_MARK}[\])](?=:|[ ]?\[)
      | (?:^|(?<=:[ ])|(?<=\][ ]))(?:🚧[ ]?)?{_MARK}
        (?:(?:\([^()]*\))?[:!.,]+[ ]?|[ ]-[ ]|/|[ ](?!{_NOUN}\b)|$)
      | (?:[ ]-|,)[ ]{_MARK}$
      | ^--wip--(?:[ ]\[skip[ ]ci\])?[ ]? | ^(?:(?-i:Draft|DRAFT):|[\[(]draft[\])]:?)[ ]?
      | ^(?:tmp|temp)(?:[ ]commit)?$""",
    re.IGNORECASE | re.VERBOSE,
)
# A mark at the end counts, unless the word before it makes it part of the sentence.
_LAST_MARK = lazy_pattern(rf" ?(?i:[\[(]{_MARK}[\])])\.?$| WIP$")
_PART_OF_SENTENCE = lazy_pattern(
    r"(?i)\b(?:marked|labell?ed|tagged|titled|named|called|flagged|prefixed|contain\w*|says?|detect|ignore|skip|allow"
    r"|reject|hide|remove|exclude|strip|label|status|prefix|has|out|as|are|an?|the|with|for|to|of|from|in|on|by|or|and"
    r"|not)$"
)
# What git revert --reference leaves for the author to replace. Git drops it if it is a comment.
_REVERT_PLACEHOLDER = re.compile(r"(?:\S+ )?\*\*\* SAY WHY WE ARE REVERTING|This reverts commit [0-9a-f]{4,} \(.*\)\.$")
_AUTOSQUASH = re.compile(r"(?:fixup|squash|amend)! ")
_SUGGESTION_BUTTON = re.compile(
    r"Apply (?:batched )?suggestions? from (?:code review|Copilot|@[\w\[\]-]+(?:(?:,| and) @[\w\[\]-]+)*)"
    r"|Apply \d+ suggestion\(s\) to \d+ file\(s\)"
)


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


def is_marked_unfinished(message: Message) -> bool:
    subject = message.subject
    return bool(_MAY_BE_MARKED.search(subject) and (_WIP.search(subject) or _last_mark(subject)))


def _last_mark(subject: str) -> str:
    end = subject[-60:]
    match = _LAST_MARK.search(end)
    return match[0] if match and not _PART_OF_SENTENCE.search(end[: match.start()]) else ""


def _check_wip(context: Context) -> Iterator[Problem]:
    message = context.message
    if context.stage != "landing":
        return
    if is_marked_unfinished(message):
        yield Problem("This is marked as unfinished: finish it, or drop the mark.")
        return
    if _REVERT_PLACEHOLDER.match(message.subject):
        yield Problem("Git left the subject of this revert for you to write: say what is reverted, and why.")
        return
    for number, text in ((1, message.subject), *message.body, *message.trailers):
        if "?>" in text and PLACEHOLDER.search(text):
            yield Problem("Replace the question in angle brackets with its answer.", number)
            return


def without_wip_mark(subject: str) -> str:
    if _REVERT_PLACEHOLDER.match(subject):
        return subject if subject.startswith("This reverts") else ""
    subject = _WIP.sub("", subject).rstrip()
    return subject.removesuffix(_last_mark(subject))


WIP = Rule(
    id="wip",
    title="Marked as unfinished",
    description="No unfinished commit lands.",
    default=True,
    of_form=False,
    order=10,
    check=_check_wip,
)
