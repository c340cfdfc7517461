"""Describe statements that were only added, or only removed."""

import re

from saywhy.core.edits.blocks import Block, indent_of
from saywhy.core.edits.edit import Concern, Edit, quotable
from saywhy.core.edits.tokens import (
    ASSERTION,
    ASSIGNS,
    CONDITION,
    LOGGING,
    holds_secret,
    main_identifier,
    statement_kind,
    tokens_of,
)
from saywhy.core.edits.values import set_value
from saywhy.core.file_kinds import file_kind

_SAFEGUARD = re.compile(r"(?i)verify|authenticat|authoriz|permission|sanitiz|csrf")
_SINGULAR = {"assertions": "an assertion", "switch cases": "a switch case"}
_TEST_CASE = re.compile(r"\s+(?:test|check|case)\w*\(.*\);?$")
_STATEMENT_KINDS = (
    (LOGGING, "output"),
    (ASSERTION, "assertions"),
    (re.compile(r"\s*case .*:$"), "switch cases"),
)


def one_sided_edit(block: Block, tokens: list[str]) -> Edit | None:
    """Describe lines that were only added, or only removed, where they are one statement or all of one kind."""
    lines = [line for line in block.lines if tokens_of([line])]
    verb, preposition = ("Add", "to") if tokens_of(block.added) else ("Remove", "from")
    concern = Concern.NONE if verb == "Add" else Concern.SOME
    depth = indent_of(lines[0])
    starts = [
        line for line in lines if indent_of(line) <= depth and not re.match(r"\s*(?:[\])}{]|end\b|fi\b|else\b)", line)
    ]
    for pattern, kind in _STATEMENT_KINDS:
        if starts and all(map(pattern.match, starts)):
            is_check = kind == "assertions" and verb == "Remove"
            noun = {"output": "logging" if "log" in lines[0].lower() else "printed output"}.get(kind, kind)
            noun = _SINGULAR.get(noun, noun) if len(starts) == 1 else noun
            question = "Why does this no longer hold?" if is_check else ""
            return Edit(f"{verb} {noun}", (), preposition, question=question, concern=Concern(is_check))
    if starts and file_kind(block.file.path) == "tests" and all(map(_TEST_CASE.match, starts)):
        return Edit(f"{verb} {'a test case' if len(starts) == 1 else 'test cases'}", (), preposition, concern=concern)
    if not 0 < len(starts) <= 3 or len(lines) > 15:
        return None
    conditions = [line for line in starts if CONDITION.match(line)]
    if conditions and (name := main_identifier(tokens_of(conditions[:1]))):
        return check_edit(name, is_added=verb == "Add")
    statements = [statement_kind(tokens_of([line])) for line in starts]
    if len({kind for kind, _ in statements}) > 1 or not all(name for _, name in statements):
        return None
    kind, names = statements[0][0], tuple(dict.fromkeys(name for _, name in statements))
    if kind == "call":
        return call_edit(names, is_added=verb == "Add")
    if verb == "Remove":
        action, preposition = ("Stop setting {}", "in") if depth and kind == "=" else ("Remove {}", "from")
        return Edit(action, names, preposition, question="What replaces `{}`?", concern=concern)
    value = tokens[-2] if tokens[-1] in ",;" and len(tokens) > 1 else tokens[-1]
    if len(lines) == 1 and quotable(value) and not holds_secret(block) and tokens[tokens.index(value) - 1] in ASSIGNS:
        return set_value(names[0], value.strip("\"'"))
    return Edit("Set {}", names) if depth and kind == "=" else Edit("Add {}", names, "to")


def call_edit(names: tuple[str, ...], *, is_added: bool) -> Edit:
    if is_added:
        return Edit("Call {}", names, question="What goes wrong without `{}`?")
    question = "Why is `{}` no longer needed here?"
    return Edit("Remove a call to {}", names, "from", "Remove calls to {}", question, _loss_of(names[0]))


def check_edit(name: str, *, is_added: bool) -> Edit:
    if is_added:
        return Edit("Add a check on {}", (name,), "to", "Add checks on {}", "What goes wrong without this check?")
    question = "Why is the check no longer needed?"
    return Edit("Remove a check on {}", (name,), "from", "Remove checks on {}", question, Concern.SOME)


def _loss_of(function: str) -> Concern:
    return Concern.HIGH if _SAFEGUARD.search(function) else Concern.SOME
