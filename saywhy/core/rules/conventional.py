"""The `conventional` rule: name the one thing that keeps a subject from being `type(scope): description`."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from saywhy.core import placeholders
from saywhy.core.config.options import Texts
from saywhy.core.file_kinds import FileKind, file_kinds
from saywhy.core.message import Message
from saywhy.core.rules.rule import Context, Problem, Rule

if TYPE_CHECKING:
    from saywhy.core.config.schema import Config
    from saywhy.core.rewrite.draft import Draft

CONVENTIONAL_TYPES = ("feat", "fix", "docs", "style", "refactor", "perf", "test", "build", "ci", "chore", "revert")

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


def allowed_types(config: "Config") -> tuple[str, ...]:
    """Return the types that the config allows, or none when the rule is off."""
    types = config.setting(CONVENTIONAL)
    return CONVENTIONAL_TYPES if types is True else types or ()


def _check(context: Context) -> Iterator[Problem]:
    if problem := _problem(context.message, allowed_types(context.config)):
        yield Problem(problem)


def _problem(message: Message, types: tuple[str, ...]) -> str | None:
    header = message.conventional
    if message.subject[:1].isspace():
        return "Remove the leading space from the subject."
    if header is None:
        return f"The type is missing: start with one of {', '.join(types)}, and a colon."
    if header.type not in types:
        return f'"{header.type[:40]}" is not a type here: use one of {", ".join(types)}.'
    if not message.subject[header.end :]:
        return "The description after the type is empty."
    if header.spacing != " ":
        return "Put one space after the colon."
    return None


def _fix(draft: "Draft", context: Context) -> Iterator["Draft"]:
    subject, types = draft.subject, allowed_types(context.config)
    if header := context.message.conventional:
        name = header.type.lower()
        if known := next((kind for kind in (header.type, name, _TYPE_SLIPS.get(name)) if kind in types), None):
            scopes = subject[header.start + len(name) : header.end].rstrip()
            yield draft._replace(subject=f"{subject[: header.start]}{known}{scopes} {subject[header.end :]}".rstrip())
            return
    if (guess := _guess_type(context)) in types:
        yield draft._replace(subject=f"{guess}: {subject}")
    else:
        yield draft._replace(subject=f"{placeholders.TYPE}: {subject}").leaving_open(CONVENTIONAL.id)


def _guess_type(context: Context) -> str | None:
    kinds = file_kinds(context.change or ())
    if len(kinds) == 1 and (by_files := _TYPE_OF_FILES.get(kinds.pop())):
        return by_files
    summary = context.message.summary
    return next((kind for words, kind in _TYPE_OF_WORDS if re.match(words, summary, re.IGNORECASE)), None)


CONVENTIONAL: Rule[bool | tuple[str, ...]] = Rule(
    id="conventional",
    title="Not a Conventional Commit",
    description="The subject follows Conventional Commits; a list names the allowed types.",
    option=bool | Annotated[Texts, Meta(min_length=1)],
    default=False,
    order=40,
    check=_check,
    fix=_fix,
)
