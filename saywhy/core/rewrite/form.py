"""Mend a draft's form."""

import re
from collections.abc import Iterator

from saywhy.core import placeholders
from saywhy.core.change import Change
from saywhy.core.config.schema import Config
from saywhy.core.file_kinds import FileKind, file_kinds
from saywhy.core.rewrite.draft import Draft, split_footer, wrap
from saywhy.core.rewrite.split import BULLET, shortened
from saywhy.core.rules import form
from saywhy.core.rules.verbs import in_form

_TYPE_SLIPS = {
    "feature": "feat", "bug": "fix", "bugfix": "fix", "hotfix": "fix", "fixed": "fix", "fixes": "fix",
    "doc": "docs", "tests": "test", "refactoring": "refactor", "performance": "perf",
}  # fmt: skip
_TYPE_OF_FILES: dict[FileKind, str] = {
    "documentation": "docs",
    "tests": "test",
    "ci": "ci",
    "lock files": "build",
}
_TYPE_OF_WORDS = (
    (r"(?:\w+ )?(?:\w+ )?(?:docs?|documentation|readme|typos?)\b|document", "docs"),
    (r"(?:add|fix|updat)\w* (?:\w+ )?tests?\b|test ", "test"),
    (r"fix|correct|repair", "fix"),
    (r"refactor|renam|extract|simplif", "refactor"),
    (r"optimi|speed", "perf"),
    (r"bump|upgrad", "build"),
    (r"revert", "revert"),
    (r"add|implement|introduc|support|allow", "feat"),
)


def mended(draft: Draft, config: Config, change: Change) -> Iterator[Draft]:
    """The draft with its form mended: one version, or several, best first, when the subject must be split."""
    if config.conventional_types:
        draft = _with_type(draft, config.conventional_types, change)
    message = draft.message
    if form.right_verb(message, config):
        draft = draft._replace(subject=message.prefix + in_form(message.summary, form.wanted_form(config)))
    if config.rules.full_stop and form.ends_in_full_stop(draft.subject):
        draft = draft._replace(subject=draft.subject[:-1].rstrip())
    if limit := config.body_limit:
        wide = set(form.wide_lines(message, limit))
        lines = (line._replace(text=_wrapped(line.text, limit)) if line in wide else line for line in message.body)
        body, footer = split_footer(message._replace(body=tuple(lines)))
        draft = draft._replace(body=body, trailers=footer)
    # Only the author can name the ticket, or certify the work.
    for rule, gap in ((form.ticket, placeholders.TICKET), (form.signoff, placeholders.SIGNOFF)):
        for finding in rule(message, config):
            draft = draft.with_paragraph(gap).leaving_open(finding.rule)

    if config.subject_limit and form.columns(draft.subject) > config.subject_limit:
        yield from shortened(draft, config.subject_limit, config.body_limit)
    else:
        yield draft


def _wrapped(line: str, limit: int) -> str:
    bullet = BULLET.match(line)
    return wrap(line, limit, indent=" " * min(bullet.end() if bullet else 0, 3))


def _with_type(draft: Draft, types: tuple[str, ...], change: Change) -> Draft:
    subject = draft.subject
    if header := draft.message.conventional:
        name = header.type.lower()
        known = next((kind for kind in (header.type, name, _TYPE_SLIPS.get(name)) if kind in types), None)
        if known:
            scopes = subject[header.start + len(name) : header.end].rstrip()
            retyped = f"{subject[: header.start]}{known}{scopes} {subject[header.end :]}"
            return draft._replace(subject=retyped.rstrip())
    guess = _guess_type(draft.message.summary, change)
    if guess in types:
        return draft._replace(subject=f"{guess}: {subject}")
    return draft._replace(subject=f"{placeholders.TYPE}: {subject}").leaving_open("conventional")


def _guess_type(summary: str, change: Change) -> str | None:
    kinds = file_kinds(change)
    if len(kinds) == 1 and (by_files := _TYPE_OF_FILES.get(kinds.pop())):
        return by_files
    return next((kind for words, kind in _TYPE_OF_WORDS if re.match(words, summary, re.IGNORECASE)), None)
