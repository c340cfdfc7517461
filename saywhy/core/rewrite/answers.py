"""Build a message from what a person wrote in a comment: a reason, or a whole new message."""

import re
from collections import Counter

from saywhy.core import placeholders
from saywhy.core.message import parse, split_footer
from saywhy.core.rewrite.draft import Draft, wrap
from saywhy.core.rewrite.form import fixed
from saywhy.core.rules.rule import Context
from saywhy.core.verdict import Verdict

_CREDIT = re.compile(r"(?im)^[ \t]*(?:signed-off-by|co-authored-by)[ \t]*:.*\S")
_ABOUT_THE_SUBJECT = frozenset({"what", "match", "wip"})


def credits_in(text: str) -> Counter[str]:
    """Return the sign-offs and co-authors of a message, which nobody may change through saywhy."""
    return Counter(line.strip() for line in _CREDIT.findall(text))


def answered(verdict: Verdict, message: str | None, reason: str | None, context: Context) -> str:
    """Return the new message or else the commit's own, with the reason as its first paragraph and its form fixed."""
    draft = _reworded(verdict.commit.message, message) if message else _with_suggested_subject(verdict)
    if reason:
        lines = (wrap(line, context.config.body_limit) for line in reason.splitlines())
        draft = draft.with_paragraph("\n".join(lines), first=True)
    return next(fixed(draft, context), draft).text


def _draft(text: str) -> Draft:
    message = parse(text)
    return Draft(message.subject, *split_footer(message), message.suffix)


def _with_suggested_subject(verdict: Verdict) -> Draft:
    """Take only the suggested subject. The answer replaces the question or the reason in the suggested body."""
    own = _draft(verdict.commit.message)
    own = own._replace(body=placeholders.without_placeholders(own.body).strip("\n"))
    if verdict.suggestion and _ABOUT_THE_SUBJECT.intersection(finding.rule for finding in verdict.findings):
        return own._replace(subject=parse(verdict.suggestion.text).subject)
    return own


def _reworded(original: str, text: str) -> Draft:
    """Keep the original's trailers, whether or not the new message repeats them."""
    old, new = _draft(original), _draft(text)
    kept = {line.strip() for line in old.trailers.split("\n")} - {""}
    added = "\n".join(line for line in new.trailers.split("\n") if line.strip() not in kept).strip("\n")
    stray = "\n".join((credits_in(old.body) - credits_in(f"{new.body}\n{added}")).elements())
    return new._replace(trailers="\n\n".join(filter(None, [added, stray, old.trailers])))
