"""Fixes for the rules on format. They change a message's form, and ask for what only its author knows."""

import difflib
import re
from collections.abc import Callable, Iterator
from functools import partial

from saywhy.core import placeholders
from saywhy.core.config.constraints import LineConstraints
from saywhy.core.message import is_trailer
from saywhy.core.parts import PartName, header, read_part
from saywhy.core.rewrite.draft import Draft, wrap
from saywhy.core.rewrite.split import BULLET, shortened
from saywhy.core.rules.conventional import with_type
from saywhy.core.rules.format import applies, check_part, constraints_on, missing_values
from saywhy.core.rules.rule import Context
from saywhy.core.rules.unfinished import without_wip_mark

_SCOPE_QUESTION = "<Which scope?>"

Edit = Callable[[Draft], Draft]


def fix_part(name: PartName, draft: Draft, context: Context) -> Iterator[Draft]:
    if name == "type":
        yield with_type(draft, context)
    elif name == "scope":
        yield _with_scope(draft, context)
    elif name in ("subject", "description"):
        yield from _within_length(name, _improved(name, draft, context, _SUBJECT_EDITS), context)
    elif name != "email":
        edits: list[Edit] = [*_BODY_EDITS, partial(_wrapped, name, context), partial(_asking, name, context)]
        yield _improved(name, draft, context, edits)


def _improved(name: PartName, draft: Draft, context: Context, edits: list[Edit]) -> Draft:
    """Keep each edit that leaves the part with fewer problems."""

    def count(version: Draft) -> int:
        return len([*check_part(name, context.about(version))])

    problems = count(draft)
    for edit in edits:
        if problems and (version := edit(draft)) != draft and (left := count(version)) < problems:
            draft, problems = version, left
    return draft


def _recased(change: Callable[[str], str], draft: Draft) -> Draft:
    """Change the case of the first word, unless it looks like a name or an abbreviation."""
    match = header(draft.subject, draft.message)
    start = match.start("description") if match else 0
    word = draft.subject[start:].partition(" ")[0]
    if not word.replace("-", "").replace("'", "").isalpha() or word[1:] != word[1:].lower():
        return draft
    return draft._replace(subject=draft.subject[:start] + change(word) + draft.subject[start + len(word) :])


_SUBJECT_EDITS: list[Edit] = [
    lambda draft: draft._replace(subject=" ".join(draft.subject.split())),
    lambda draft: draft._replace(subject=without_wip_mark(draft.subject)),
    lambda draft: draft._replace(subject=draft.subject.rstrip(".,;:!? ")),
    lambda draft: draft._replace(subject=f"{draft.subject}."),
    partial(_recased, str.lower),
    partial(_recased, str.capitalize),
]
_BODY_EDITS: list[Edit] = [
    lambda draft: draft._replace(body=draft.body.expandtabs(4), trailers=draft.trailers.expandtabs(4)),
    lambda draft: draft._replace(body=draft.body.removesuffix(".")),
    lambda draft: draft._replace(body=re.sub(r"(?<=\w)\Z", ".", draft.body)),
    lambda draft: draft._replace(body=re.sub(r"\A[a-z]+ ", lambda word: word[0].capitalize(), draft.body)),
]


def _within_length(name: PartName, draft: Draft, context: Context) -> Iterator[Draft]:
    context = context.about(draft)
    excess = max(
        (
            len(read_part(name, each, context).text) - each.max_length
            for each in constraints_on(name, context.config)
            if each.max_length is not None and applies(each, context)
        ),
        default=0,
    )
    if excess > 0:
        yield from shortened(draft, len(draft.subject) - excess, context.config.body_limit)
    else:
        yield draft


def _with_scope(draft: Draft, context: Context) -> Draft:
    """Correct a typo in the scope. Any other scope would be a guess, so the author is asked."""
    if not (match := header(draft.subject, context.message)):
        return draft
    scope = match["scope"] or ""
    head, tail = draft.subject[: match.end("type")], draft.subject[max(match.end("scope") + 1, match.end("type")) :]
    constraints = constraints_on("scope", context.config)
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", scope).lower())
    in_case = {"kebab": "-".join(words), "snake": "_".join(words), "upper": scope.upper()}
    spellings = [
        *(in_case.get(case) for each in constraints for case in each.case),
        scope.lower(),
        *difflib.get_close_matches(scope.lower(), [value for each in constraints for value in each.one_of], 1, 0.8),
    ]
    candidates = [""] if any(each.forbidden for each in constraints) else [f"({each})" for each in spellings if each]
    for candidate in candidates:
        version = draft._replace(subject=head + candidate + tail)
        if not any(check_part("scope", context.about(version))):
            return version
    return draft._replace(subject=f"{head}({_SCOPE_QUESTION}){tail}").leaving_open("scope")


def _wrapped(name: PartName, context: Context, draft: Draft) -> Draft:
    """Wrap the long lines that are prose. GitHub would not recognise a wrapped Co-authored-by, so trailers stay."""
    context = context.about(draft)
    limits = {
        line: each.max_line_length
        for each in constraints_on(name, context.config)
        if isinstance(each, LineConstraints) and each.max_line_length
        for _, line in read_part(name, each, context).lines
        if len(line) > each.max_line_length and not (line.startswith(("\t", "    ")) or is_trailer(line))
    }

    def wrapped(text: str, indent: int) -> Iterator[str]:
        is_code = False
        for line in text.split("\n"):
            is_code ^= line.lstrip().startswith(("```", "~~~"))
            bullet = BULLET.match(line)
            spaces = " " * (min(bullet.end(), 3) if bullet else indent)
            yield wrap(line, limits[line], spaces) if line in limits and not is_code else line

    return draft._replace(body="\n".join(wrapped(draft.body, 0)), trailers="\n".join(wrapped(draft.trailers, 1)))


def _asking(name: PartName, context: Context, draft: Draft) -> Draft:
    if name == "body":
        question = placeholders.why_question(draft.message)
        return draft if question in draft.body else draft.with_paragraph(question).leaving_open("why")
    context = context.about(draft)
    for each in constraints_on("trailers", context.config) if name == "trailers" else ():
        for key in missing_values(name, read_part(name, each, context), each):
            trailer = f"{key.removesuffix(':')}: <What goes in this trailer?>"
            draft = draft._replace(trailers=f"{draft.trailers}\n{trailer}".lstrip()).leaving_open("wip")
    return draft
