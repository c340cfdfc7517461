"""The rules on format: one for each part of a message, all with the same constraints to choose from."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from saywhy.core.config.constraints import Constraints, LineConstraints, ScopeConstraints
from saywhy.core.config.options import MAX_SECTIONS, Severity
from saywhy.core.config.patterns import compile_pattern, matches_path
from saywhy.core.letter_case import CASE_NAMES, shared_cases, without_quotations
from saywhy.core.parts import Part, PartName, header, read_part
from saywhy.core.rules.rule import Context, Problem, Rule

if TYPE_CHECKING:
    from saywhy.core.config.schema import Config
    from saywhy.core.rewrite.draft import Draft

FormatRule = Rule[bool | Constraints | tuple[Constraints, ...]]

_KINDS: dict[PartName, type[Constraints]] = {
    "scope": ScopeConstraints,
    "body": LineConstraints,
    "trailers": LineConstraints,
    "message": LineConstraints,
}
_MISSING = {
    "type": 'Start the subject with a type, a colon and a space, as in "{}: ".',
    "scope": "Add a scope in brackets after the type.",
    "description": "Add a description after the type, the colon and a space.",
    "body": "Add a body, after a blank line.",
    "trailers": "End the message with a trailer.",
}
_BY_PART: dict[PartName, FormatRule] = {}
_MOST_LISTED = 20
_MOST_LINES = 10


def constraints_on(name: PartName, config: "Config") -> tuple[Constraints, ...]:
    setting = config.setting(_BY_PART[name])
    if isinstance(setting, bool):
        return (_KINDS.get(name, Constraints)(required=True),) if setting else ()
    return setting if isinstance(setting, tuple) else (setting,)


def check_part(name: PartName, context: Context) -> Iterator[Problem]:
    if name == "email" and not context.commit.email:
        return
    # Without a type there is no scope or description either, and one finding says so.
    lacks_header = name in ("scope", "description") and not header(context.lines[0], context.message)
    if lacks_header and reports("type", context, context.config.severity_of(_BY_PART[name])):
        return
    for constraints in constraints_on(name, context.config):
        if applies(constraints, context):
            for problem in _problems(name, constraints, context):
                yield Problem(constraints.advice or problem.message, problem.line, constraints.severity)
                if constraints.advice:
                    break


def breaks_format(context: Context) -> bool:
    """Say whether any rule on format finds an error."""
    return any(reports(name, context, "error") for name in _BY_PART)


def reports(name: PartName, context: Context, severity: Severity) -> bool:
    """Say whether a part's rule has a finding of this severity or a higher one."""
    rule = _BY_PART[name]
    problems = check_part(name, context) if context.config.setting(rule) else ()
    return any((problem.severity or context.config.severity_of(rule)) in ("error", severity) for problem in problems)


def applies(constraints: Constraints, context: Context) -> bool:
    if constraints.when_changed and not any(
        matches_path(file.path, constraints.when_changed) for file in context.change or ()
    ):
        return False
    if not (constraints.when or constraints.unless):
        return True
    text = context.text.replace("\r\n", "\n").strip()
    if constraints.unless and compile_pattern(constraints.unless)(text):
        return False
    return not constraints.when or compile_pattern(constraints.when)(text)


def _problems(name: PartName, constraints: Constraints, context: Context) -> Iterator[Problem]:
    """Check the constraints that are set. Most are not, and a range has many messages, so those cost no call."""
    part = read_part(name, constraints, context)
    text, first = part.text, part.first_line
    if constraints.required is True and not text.strip():
        missing = _MISSING.get(name, f"The {name} is empty.").format(next(iter(constraints.one_of), "fix"))
        yield Problem(f"{missing} Use one of {_listed(constraints.one_of)}." if constraints.one_of else missing)
        return
    for value in missing_values(name, part, constraints):
        yield Problem(f'Add the trailer "{value}".' if name == "trailers" else f'Add the {name} "{value}".')
    if not text:
        return
    if constraints.forbidden:
        yield Problem(f"Leave out the {name}.", first)
    if constraints.one_of or constraints.none_of or constraints.case or constraints.not_case:
        for problem in _value_problems(name, part, constraints):
            yield Problem(problem, first)
    length = len(text) - text.count("\n")
    if length < constraints.min_length:
        yield Problem(f"Lengthen the {name} from {length:,} characters to at least {constraints.min_length:,}.", first)
    if constraints.max_length is not None and length > constraints.max_length:
        yield Problem(f"Shorten the {name} from {length:,} characters to at most {constraints.max_length:,}.", first)
    if constraints.matches and not compile_pattern(constraints.matches)(text):
        yield Problem(f"The {name} must match {constraints.matches}", first)
    if constraints.not_matches and (contains := compile_pattern(constraints.not_matches))(text):
        number = next((number for number, line in part.lines if contains(line)), first)
        yield Problem(f"The {name} must not match {constraints.not_matches}", number)
    if isinstance(constraints, LineConstraints):
        yield from _line_problems(name, part, constraints, context.lines)


def missing_values(name: PartName, part: Part, constraints: Constraints) -> list[str]:
    if isinstance(constraints.required, bool):
        return []
    return [value for value in constraints.required if not _is_among(name, value, part.values)]


def _is_among(name: PartName, value: str, values: Sequence[str]) -> bool:
    """Return whether a value is in a list. The key of a trailer matches in any letter case, as in git."""
    if name == "trailers":
        return value.lower().removesuffix(":") in (each.lower().removesuffix(":") for each in values)
    return value in values


def _value_problems(name: PartName, part: Part, constraints: Constraints) -> Iterator[str]:
    noun = "trailer" if name == "trailers" else name
    allowed, not_allowed = constraints.one_of, constraints.none_of
    if unknown := allowed and [value for value in part.values if not _is_among(name, value, allowed)]:
        yield f'"{unknown[0][:40]}" is not an allowed {noun}: use one of {_listed(allowed)}.'
    elif problem := _case_problem(name, part, constraints):
        yield problem
    if refused := not_allowed and [value for value in (*part.values, part.text) if _is_among(name, value, not_allowed)]:
        yield f'"{refused[0][:40]}" is not an allowed {noun}.'


def _case_problem(name: PartName, part: Part, constraints: Constraints) -> str | None:
    if not (constraints.case or constraints.not_case):
        return None
    initial = part.text[0]
    if name in ("subject", "description") and initial.lower() == initial.upper():
        return None
    # Quoted text is left out, because it is usually a name.
    values = [bare for bare in map(without_quotations, part.values) if bare and not bare[0].isdigit()]
    if not values:
        return None
    if constraints.case and not shared_cases(values, constraints.case):
        if constraints.case == ("sentence",):
            return f"Start the {name} with a capital letter."
        return f"Write the {name} in {' or '.join(CASE_NAMES[case] for case in constraints.case)}."
    if refused := shared_cases(values, constraints.not_case):
        if "sentence" in refused:
            return f"Start the {name} with a lower-case letter."
        return f"Do not write the {name} in {CASE_NAMES[refused[0]]}."
    return None


def _line_problems(name: PartName, part: Part, constraints: LineConstraints, written: list[str]) -> Iterator[Problem]:
    if constraints.blank_line_before and part.first_line > 1 and written[part.first_line - 2]:
        yield Problem(f"Leave a blank line before the {name}.", part.first_line)
    if (limit := constraints.max_line_length) is not None:
        for number, line in [line for line in part.lines if len(line[1]) > limit][:_MOST_LINES]:
            yield Problem(f"The line has {len(line):,} characters; wrap it at {limit:,}.", number)


def _listed(values: Sequence[str]) -> str:
    rest = len(values) - _MOST_LISTED
    return ", ".join(values[:_MOST_LISTED]) + (f" and {rest} more" if rest > 0 else "")


def _fix(name: PartName, draft: "Draft", context: Context) -> Iterator["Draft"]:
    from saywhy.core.rewrite.parts import fix_part

    return fix_part(name, draft, context)


def _rule(name: PartName, meaning: str, order: int, *, is_fixed_last: bool = False) -> FormatRule:
    kind = _KINDS.get(name, Constraints)
    _BY_PART[name] = Rule(
        id=name,
        title=f"Breaks a rule on the {name}",
        description=f"Constraints on {meaning}, or a list of them; true requires it.",
        option=bool | kind | Annotated[tuple[kind, ...], Meta(max_length=MAX_SECTIONS)],  # type: ignore[valid-type]
        default=False,
        order=order,
        check=partial(check_part, name),
        reads_change=lambda config: any(each.when_changed for each in constraints_on(name, config)),
        fix=partial(_fix, name),
        is_fixed_last=is_fixed_last,
    )
    return _BY_PART[name]


TYPE = _rule("type", "the type in `type(scope): description`", 39)
SCOPE = _rule("scope", "the scope in `type(scope): description`", 41)
DESCRIPTION = _rule("description", "the description in `type(scope): description`", 53, is_fixed_last=True)
SUBJECT = _rule("subject", "the whole first line", 54, is_fixed_last=True)
BODY = _rule("body", "the lines between the subject and the trailers", 62, is_fixed_last=True)
TRAILERS = _rule("trailers", "the `Key: value` lines at the end", 72, is_fixed_last=True)
MESSAGE = _rule("message", "the whole message", 73, is_fixed_last=True)
EMAIL = _rule("email", "the author's e-mail address", 74)
