"""The `conventional` rule: the subject is `type(scope): description`, and a breaking change is marked correctly."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from saywhy.core import placeholders
from saywhy.core.config.options import Texts
from saywhy.core.file_kinds import FileKind, file_kinds
from saywhy.core.message import Message
from saywhy.core.rules.format import TYPE, constraints_on, reports
from saywhy.core.rules.rule import Context, Problem, Rule

if TYPE_CHECKING:
    from saywhy.core.config.schema import Config
    from saywhy.core.rewrite.draft import Draft

CONVENTIONAL_TYPES = ("feat", "fix", "docs", "style", "refactor", "perf", "test", "build", "ci", "chore", "revert")

# Release tools read only "BREAKING CHANGE: " and "BREAKING-CHANGE: ", so they would miss any other spelling.
# "Breaking changes: none", and a heading that is not in capitals, are prose.
_BREAKING = (
    r"(?m)^(?:BREAKING[ _-]?CHANGES? ?:|(?i:breaking[ _-]?changes? ?:)(?=.))(?i:(?! *(?:none|no|n/a)\b)) *(?=(\S?))"
)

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
    """Return the types that the `type` rule lists, or else those of this rule."""
    for constraints in constraints_on("type", config):
        if constraints.one_of:
            return constraints.one_of
    listed = config.setting(CONVENTIONAL)
    return listed if isinstance(listed, tuple) else CONVENTIONAL_TYPES


def _check(context: Context) -> Iterator[Problem]:
    problem = _problem(context.message, allowed_types(context.config))
    if problem and not reports("type", context, context.config.severity_of(CONVENTIONAL)):
        yield Problem(problem)
    for line in (*context.message.body, *context.message.trailers):
        if line.text.startswith(("B", "b")) and _with_breaking_mark(line.text) != line.text:
            yield Problem('Write "BREAKING CHANGE: " exactly, or release tools will miss it.', line.number)
            return


def _with_breaking_mark(text: str) -> str:
    def corrected(match: re.Match[str]) -> str:
        if re.fullmatch(r"BREAKING[ -]CHANGE: +" if match[1] else r"BREAKING[ -]CHANGE:", match[0]):
            return match[0]
        return "BREAKING CHANGE: " if match[1] else "BREAKING CHANGE:"

    return re.sub(_BREAKING, corrected, text)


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
    if not header.scopes and "(" in message.subject[header.start : header.end]:
        return "The scope is empty: name one, or leave out the brackets."
    if header.spacing != " ":
        return "Put one space after the colon."
    return None


def _fix(draft: "Draft", context: Context) -> Iterator["Draft"]:
    if CONVENTIONAL.id not in draft.open_rules and _problem(context.message, allowed_types(context.config)):
        draft = with_type(draft, context)
    yield draft._replace(body=_with_breaking_mark(draft.body), trailers=_with_breaking_mark(draft.trailers))


def with_type(draft: "Draft", context: Context) -> "Draft":
    """Correct a typo in the type, or add the type that the change suggests, or else ask for one."""
    subject, types = draft.subject, allowed_types(context.config)
    if header := context.message.conventional:
        name = header.type.lower()
        if known := next((kind for kind in (header.type, name, _TYPE_SLIPS.get(name)) if kind in types), None):
            scopes = re.sub(r"\([ ,]*\)", "", subject[header.start + len(name) : header.end].rstrip())
            return draft._replace(subject=f"{subject[: header.start]}{known}{scopes} {subject[header.end :]}".rstrip())
    if (guess := guess_type(context)) in types:
        return draft._replace(subject=f"{guess}: {subject}")
    return draft._replace(subject=f"{placeholders.TYPE}: {subject}").leaving_open(CONVENTIONAL.id).leaving_open(TYPE.id)


def guess_type(context: Context) -> str | None:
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
