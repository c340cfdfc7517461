"""Draft the summary of a subject from the change, and keep what the author's own subject adds to it."""

import re
from collections.abc import Iterator
from posixpath import basename

from saywhy.core.change import Change
from saywhy.core.edits.summary import main_scopes, subjects_for
from saywhy.core.message import Message, parse
from saywhy.core.placeholders import is_fix
from saywhy.core.rewrite.words import stems
from saywhy.core.rules.verbs import in_form, opening_verb

# What the author calls the work cannot be seen in the diff, so the draft keeps it.
_KINDS_OF_WORK = (
    (r"\brefactor", "Refactor"),
    (r"\bsimplif", "Simplify"),
    (r"\b(?:clean(?:s|ed|ing)? ?(?:up)?s?|tidy\w*)\b", "Clean up"),
    (r"\boptimi[sz]", "Optimize"),
)
_GENERAL_WORDS = stems(
    """address addressed adjust another apply attempt better bit broken bug bugfix bugs clean cleanup comments
    correct couple edit enhance error errors feedback few final further hotfix improve improvement issue issues last
    little maybe nit nits modify patch problem progress quick refactor review reviewer simplify suggestion
    suggestions tidy tiny trying work working dumb silly stupid mistake hopefully requested suggested applied"""
)
_FRAMING_WORDS = stems("adjust extend rework shorten step target")
_ONE_CLAUSE = re.compile(r"[\w`'./-]+(?: (?!(?:in|and|fix|by|because|so|when|if|that)\b)[\w`'./-]+){1,6}")
_FILE_NAME = re.compile(r"(?<!\S)\S+\.[a-z]{1,5}$")
_MANY_LINES = 12


def summaries_from_change(message: Message, change: Change) -> Iterator[str]:
    """Yield imperative summaries that add something new, the most informative first."""
    known = stems(message.summary) | _FRAMING_WORDS
    if len(change) == 1 and basename(change[0].path) in message.summary:
        known |= stems(change[0].path)  # The folder of a file that the subject names is nothing new.
    return (summary for summary in _summaries(message, change) if stems(summary) - known or re.search(r" \d", summary))


def _summaries(message: Message, change: Change) -> Iterator[str]:
    own = _own_statement(message, change)
    # The tests that come with a fix are often the larger part, but they are not the fix.
    drafts = [draft for draft in subjects_for(change) if not (is_fix(message) and draft.lower().startswith("add test"))]
    if own and is_fix(message) and not own.startswith(("Add ", "Remove ")):
        yield from (
            f"{own} by {_as_gerund(draft)}" for draft in drafts if " and " not in draft and not draft.startswith("Stop")
        )
    yield from drafts
    if scopes := main_scopes(change):
        names = " and ".join(scope.scope for scope in scopes)
        is_named = all(scope.scope.lower() in message.summary.lower() for scope in scopes)
        if not is_named:
            yield from [f"{own} in {names}"] if own else []
            verb = _verb_for(message, change)
            if len({scope.path for scope in scopes}) == 1 and scopes[0].path:
                yield f"{verb} {names} in {basename(scopes[0].path)}"
            yield f"{verb} {names}"


def own_stems(message: Message, change: Change) -> frozenset[str]:
    """Return the stems of the subject that say more than the paths and the usual filler do."""
    return (
        stems(_FILE_NAME.sub("", message.summary[:300]))
        - _GENERAL_WORDS
        - stems(" ".join(file.path for file in change[:20]))
    )


def _own_statement(message: Message, change: Change) -> str | None:
    """Return the author's summary in the imperative, if it is one short clause that says something."""
    summary = in_form(message.summary.rstrip(".! "), "imperative")
    if own_stems(message, change) and opening_verb(summary) and _ONE_CLAUSE.fullmatch(summary):
        return summary[0].upper() + summary[1:]
    return None


def _as_gerund(summary: str) -> str:
    first, _, rest = summary.partition(" ")
    verb = first.lower()
    stem = verb + verb[-1] if verb in ("set", "pin", "unpin", "skip", "run") else verb.removesuffix("e")
    return f"{stem}ing {rest}"


def _verb_for(message: Message, change: Change) -> str:
    if is_fix(parse(message.summary)):
        return "Fix"
    for words, verb in _KINDS_OF_WORK:
        if re.search(words, message.subject, re.IGNORECASE):
            return verb
    added, removed = sum(file.added for file in change), sum(file.removed for file in change)
    if not removed:
        return "Extend"
    if not added or removed >= 3 * added + 3:
        return "Shorten"
    return "Rework" if min(added, removed) * 2 >= _MANY_LINES else "Adjust"
