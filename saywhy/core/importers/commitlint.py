"""Carry over a commitlint config, given as commitlint prints it after resolving what it extends."""

import re
from typing import Any, NamedTuple

from msgspec import convert

from saywhy.core.config.options import Severity
from saywhy.core.importers.conversion import Conversion, NotCarriedError, literal
from saywhy.core.rules.conventional import CONVENTIONAL_TYPES

HEADER = r"^(\w*)(?:\((.*)\))?!?: (.*)$"
HEADER_WITHOUT_BANG = r"^(\w*)(?:\((.*)\))?: (.*)$"
"""How commitlint reads a subject when the config names no parser."""

CONFIG_CONVENTIONAL: dict[str, Any] = {
    "type-empty": [2, "never"],
    "type-enum": [2, "always", sorted(CONVENTIONAL_TYPES)],
    "type-case": [2, "always", "lower-case"],
    "subject-empty": [2, "never"],
    "subject-case": [2, "never", ["sentence-case", "start-case", "pascal-case", "upper-case"]],
    "subject-full-stop": [2, "never", "."],
    "header-max-length": [2, "always", 100],
    "header-trim": [2, "always"],
    "body-leading-blank": [1, "always"],
    "body-max-line-length": [2, "always", 100],
    "footer-leading-blank": [1, "always"],
    "footer-max-line-length": [2, "always", 100],
}
"""The settings of @commitlint/config-conventional, for a repository where commitlint is not installed."""

_IGNORED = (
    r"(?m)^Merge (pull request|branch |tag |.* into )",
    r"^([Rr]evert |[Rr]eapply |Merged (.*(in|into) |PR .*: )|Merge remote-tracking branch|Automatic merge"
    r"|Auto-merged .* into )",
    r"^(chore(\([^)]+\))?:)? *v?\d+\.\d+\.\d+([-+][\w.+-]+)? *((?i)[\[(](skip|ci)[- ](ci|skip)[\])])? *(\n|$)",
)
_PARTS = {
    "type": "type",
    "scope": "scope",
    "subject": "description",
    "header": "subject",
    "body": "body",
    "footer": "trailers",
}
_BANG = r"^\w*(\(.*\))?!: "
_BREAKING = r"(?m)^BREAKING[ -]CHANGE:"
_NO_EQUIVALENT = "saywhy has no rule like it"


class CommitlintConfig(NamedTuple):
    rules: dict[str, Any]
    header_pattern: str = HEADER
    issue_prefixes: tuple[str, ...] = ("#",)
    default_ignores: bool = True
    has_own_ignores: bool = False
    major_version: int = 20


def from_commitlint(config: CommitlintConfig) -> Conversion:
    result = Conversion()
    result.ignore["merges"] = False
    if config.default_ignores:
        result.ignore["patterns"] = list(_IGNORED)
    if config.has_own_ignores:
        result.lose("ignores", "these are JavaScript functions; write them as ignore.patterns")
    for name, setting in config.rules.items():
        with result.carrying(name):
            level, when, value, *_ = [*convert(setting, list[Any]), None, None, None]
            if convert(level, int):
                _carry(result, config, name, "error" if level == 2 else "warning", when == "never", value)
    _carry_header_pattern(result, config)
    if not config.default_ignores and "type" in result.severity:
        result.switch_on("fixup", "error")
    return result


def _carry_header_pattern(result: Conversion, config: CommitlintConfig) -> None:
    settings = [config.rules.get(name) for name in ("type-empty", "subject-empty")]
    if not any(isinstance(setting, list) and setting[:2] == [2, "never"] for setting in settings):
        return
    with result.carrying("parserPreset"):
        if config.header_pattern == HEADER_WITHOUT_BANG:
            result.constrain("subject", "error", not_matches=_BANG, advice='Leave out the "!" before the colon.')
        elif config.header_pattern != HEADER:
            result.constrain("subject", "error", matches=config.header_pattern)
            return
    result.switch_on("conventional", "warning")


def _carry(
    result: Conversion, config: CommitlintConfig, name: str, severity: Severity, never: bool, value: Any
) -> None:
    prefix, _, kind = name.partition("-")
    if name == "body-leading-blank" and not never:
        result.switch_on("blank-line", severity)
    elif entries := _special(config, name, never, value):
        for part, constraints in entries:
            result.constrain(part, severity, **constraints)
    elif prefix not in _PARTS:
        raise NotCarriedError(_NO_EQUIVALENT)
    elif prefix in ("type", "scope", "subject") and config.header_pattern not in (HEADER, HEADER_WITHOUT_BANG):
        raise NotCarriedError("it depends on the config's own headerPattern")
    elif constraints := _general(kind, never, value):
        part = _PARTS[prefix]
        if part in ("body", "trailers"):
            # commitlint's footer starts at any line that names an issue. That rule is not worth keeping as a mere
            # warning.
            constraints["body_ends_at"] = None if kind == "leading-blank" and severity == "warning" else "reference"
        if kind == "max-line-length" and part in ("body", "trailers"):
            constraints["skip_lines"] = r"\bhttps?://\S" if config.major_version >= 20 else None
            if config.rules.get("body-max-line-length") == config.rules.get("footer-max-line-length"):
                part, constraints["body_ends_at"] = "body", "end"
        result.constrain(part, severity, **constraints)


def _general(kind: str, never: bool, value: Any) -> dict[str, Any]:
    """Translate a rule that commitlint has for several parts. A rule that asks for nothing gives no constraints."""
    separators = None
    if isinstance(value, dict):
        separators, value = value.get("delimiters") or None, value.get("scopes", value.get("cases"))
    if kind == "empty":
        return {"required" if never else "forbidden": True}
    if kind == "enum":
        return {"none_of" if never else "one_of": convert(value, list[str]), "separators": separators} if value else {}
    if kind == "case":
        names = convert([value] if isinstance(value, str) else value, list[str])
        cases = [re.sub("(?i)-?case$", "", name) for name in names]
        return {"not_case" if never else "case": cases, "separators": separators}
    if kind in ("min-length", "max-length", "max-line-length"):
        # JSON turns Infinity into null.
        return {} if value in (None, "Infinity", float("inf")) else {kind: convert(value, int, strict=False)}
    if kind == "full-stop":
        return _ending(f"{literal(convert(value or '.', str))}$", never)
    if kind == "leading-blank" and not never:
        return {"blank_line_before": True}
    raise NotCarriedError(_NO_EQUIVALENT)


def _ending(pattern: str, never: bool) -> dict[str, Any]:
    if never:
        return {"not_matches": pattern, "advice": "Leave out the full stop at the end."}
    return {"matches": pattern, "advice": "Put a full stop at the end."}


def _special(config: CommitlintConfig, name: str, never: bool, value: Any) -> list[tuple[str, dict[str, Any]]]:
    """Translate a rule that takes a pattern to express."""

    def pattern(part: str, expression: str, is_wanted: bool, what: str, **more: Any) -> tuple[str, dict[str, Any]]:
        advice = f"Add {what}." if is_wanted else f"Leave out {what}."
        return part, {"matches" if is_wanted else "not_matches": expression, **more, "advice": advice}

    match name:
        case "header-trim":
            return [pattern("subject", r"^\s|\s$", False, "the space around the subject")]
        case "subject-full-stop":
            is_dot = value in (None, ".")  # three dots are no full stop
            return [("subject", _ending(r"[^.]\.\.?$" if is_dot else f"{literal(convert(value, str))}$", never))]
        case "subject-exclamation-mark":
            return [pattern("subject", _BANG, not never, 'the "!" before the colon')]
        case "breaking-change-exclamation-mark" if not never:
            return [
                pattern("message", _BREAKING, True, 'a "BREAKING CHANGE: " footer, to explain the "!"', when=_BANG),
                pattern("subject", _BANG, True, 'a "!" before the colon, as the change is breaking', when=_BREAKING),
            ]
        case "references-empty":
            prefixes = "|".join(map(literal, config.issue_prefixes))
            return [pattern("message", rf"(?i)({prefixes})[\w-]+($|[\s,;)\]])", never, "a reference to an issue")]
        case "signed-off-by":
            start = convert(value or "", str)
            last_line = rf"(^|\n){literal(start)}.*(\n+(#.*|\(cherry picked from commit \w+\)))*$"
            return [pattern("message", last_line, not never, f'a last line that starts with "{start}"')]
        case "trailer-exists":
            key = convert(value, str).partition(":")
            if key[2].strip():
                return [pattern("message", f"(?m)^{literal(value)}", not never, f'the trailer "{value}"')]
            return [("trailers", {"none_of" if never else "required": [key[0]]})]
        case "scope-delimiter-style":
            listed = convert(value or ["/", "\\", ","], list[str])
            allowed = "|".join(" *, *" if each == "," else literal(each) for each in listed)
            advice = f"Separate scopes {'with none of' if never else 'with one of'} these: {' '.join(listed)}"
            expression = rf"^[\w-]*(({allowed})[\w-]+)*({allowed})?$"
            return [("scope", {"not_matches" if never else "matches": expression, "advice": advice})]
    return []
