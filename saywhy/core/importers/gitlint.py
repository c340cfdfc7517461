"""Carry over a gitlint config. Its rules apply with their defaults unless the file says otherwise."""

import re
from collections.abc import Mapping
from typing import Any

from saywhy.core.config.patterns import compile_pattern
from saywhy.core.importers.conversion import Conversion, NotCarriedError, check_pattern, literal
from saywhy.core.rules.conventional import CONVENTIONAL_TYPES

Options = Mapping[str, str]

_NAMES = {
    "T1": "title-max-length",
    "T8": "title-min-length",
    "T2": "title-trailing-whitespace",
    "T3": "title-trailing-punctuation",
    "T4": "title-hard-tab",
    "T5": "title-must-not-contain-word",
    "T6": "title-leading-whitespace",
    "T7": "title-match-regex",
    "B6": "body-is-missing",
    "B5": "body-min-length",
    "B1": "body-max-line-length",
    "B2": "body-trailing-whitespace",
    "B3": "body-hard-tab",
    "B4": "body-first-line-empty",
    "B7": "body-changed-file-mention",
    "B8": "body-match-regex",
    "M1": "author-valid-email",
    "I1": "ignore-by-title",
    "I2": "ignore-by-body",
    "I3": "ignore-body-lines",
    "I4": "ignore-by-author-name",
    "CT1": "contrib-title-conventional-commits",
    "CC1": "contrib-body-requires-signed-off-by",
    "CC2": "contrib-disallow-cleanup-commits",
    "CC3": "contrib-allowed-authors",
}
_IDS = {name: rule for rule, name in _NAMES.items()}
_FORBIDDEN = {
    "T2": (r"\s$", "Remove the space at the end of the subject."),
    "T3": ("[?:!.,;]$", "Leave out the punctuation at the end of the subject."),
    "T4": (r"\t", "Replace the tab in the subject."),
    "T6": (r"^\s", "Remove the space at the start of the subject."),
    "B2": (r"(?m)[^\S\n]$", "Remove the space at the end of the line."),
    "B3": (r"\t", "Replace tabs with spaces."),
}


def from_gitlint(sections: Mapping[str, Options]) -> Conversion:
    result = Conversion()
    general = sections.get("general", {})
    # A section named `rule:label` is one more copy of the rule.
    options = {_rule_id(name): values for name, values in sections.items() if name != "general"}
    ignored = {*map(_rule_id, _items(general.get("ignore", "")))}
    contributed = map(_rule_id, _items(general.get("contrib", "")))
    built_in = [rule for rule in _NAMES if not rule.startswith("C")]
    others = [rule for rule in options if rule not in _NAMES]
    active = [rule for rule in dict.fromkeys([*built_in, *contributed, *others]) if not {rule, "all"} & ignored]

    start = ".*" if general.get("regex-style-search", "").lower() == "true" else ""
    exemptions, skipped_lines = _carry_ignores(result, {rule: options.get(rule, {}) for rule in active}, start)
    for rule in active:
        kind = rule.partition(":")[0]
        if kind not in ("I1", "I2", "I3", "I4"):
            with result.carrying(_NAMES.get(rule, rule)):
                _carry(result, kind, options.get(rule, {}), "|".join(exemptions.get(rule, [])), skipped_lines, start)
    _carry_general(result, general, "CC2" in active)
    return result


def _rule_id(name: str) -> str:
    rule, colon, label = name.partition(":")
    return _IDS.get(rule.strip(), rule.strip()) + colon + label.strip()


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _carry_general(result: Conversion, general: Options, forbids_fixups: bool) -> None:
    def is_ignored(kind: str) -> bool:
        return general.get(f"ignore-{kind}-commits", "").lower() != "false"

    if not is_ignored("merge"):
        result.ignore["merges"] = False
    if is_ignored("revert"):
        result.skip("patterns", "^Revert")
    checked = [kind for kind in ("fixup", "fixup-amend", "squash") if not is_ignored(kind)]
    if checked and forbids_fixups:
        result.switch_on("fixup", "error")
    elif checked:
        result.lose(f"ignore-{checked[0]}-commits", "such commits get only the fixup warning, which can be an error")
    if general.get("extra-path"):
        result.lose("extra-path", "these rules are Python code")


def _carry_ignores(result: Conversion, rules: Mapping[str, Options], start: str) -> tuple[dict[str, list[str]], str]:
    """Return the patterns that exempt a message from each rule, and the pattern of body lines that are not read."""
    exemptions: dict[str, list[str]] = {}
    skipped_lines = "^#"  # gitlint takes these for comments, even in a finished commit
    for rule, options in rules.items():
        kind, regex = rule.partition(":")[0], options.get("regex")
        if not regex or kind not in ("I1", "I2", "I3", "I4"):
            continue
        exempt = _items(options.get("ignore", "all"))
        with result.carrying(_NAMES.get(rule, rule)):
            pattern = ("^" if kind != "I2" else r"\n") + f"{start}(?m:{regex})"
            check_pattern(pattern)
            if kind == "I3":
                skipped_lines += f"|{pattern}"
            elif kind == "I4":
                if exempt != ["all"]:
                    raise NotCarriedError("it exempts an author from only some rules")
                for name in _author_globs(regex, bool(start)):
                    result.skip("authors", name)
            elif "all" in exempt:
                result.skip("patterns", pattern)
            else:
                for name in exempt:
                    exemptions.setdefault(_rule_id(name), []).append(pattern)
    return exemptions, skipped_lines


def _author_globs(regex: str, is_search: bool) -> list[str]:
    globs = []
    for choice in re.sub(r"^\(([^()]*)\)$", r"\1", regex.removeprefix("(?i)")).split("|"):
        text = re.sub(r"\(\.\*\)|\.\*", "*", choice.removeprefix("^").removesuffix("$"))
        if not re.fullmatch(r"(?:[\w *@.-]|\\[^\w])+", text):
            raise NotCarriedError("its pattern cannot be written with * and ? for ignore.authors")
        before = "*" if is_search and not choice.startswith("^") else ""
        after = "" if choice.endswith("$") else "*"
        globs.append(re.sub(r"\*+", "*", before + text.replace("\\", "") + after))
    return globs


def _carry(result: Conversion, rule: str, options: Options, unless: str, skipped_lines: str, start: str) -> None:
    def add(part: str, **constraints: Any) -> None:
        if part == "body":
            constraints |= {"body_ends_at": "end", "skip_lines": skipped_lines}
        result.constrain(part, "error", **constraints, unless=unless or None)

    regex = options.get("regex")
    match rule:
        case "T1":
            add("subject", max_length=int(options.get("line-length", 72)))
        case "T8":
            add("subject", required=True, min_length=int(options.get("min-length", 5)))
        case "T2" | "T3" | "T4" | "T6" | "B2" | "B3":
            add("subject" if rule[0] == "T" else "body", not_matches=_FORBIDDEN[rule][0], advice=_FORBIDDEN[rule][1])
        case "T5":
            if words := _items(options.get("words", "WIP")):
                advice = f"Leave {' and '.join(words)} out of the subject."
                add("subject", not_matches=rf"(?i)\b({'|'.join(words)})\b", advice=advice)
        case "T7":
            if regex:
                add("subject", matches=regex)
        case "B1":
            add("body", max_line_length=int(options.get("line-length", 80)))
        case "B4" if unless:
            add("body", blank_line_before=True)
        case "B4":
            result.switch_on("blank-line", "error")
        case "B5":
            add("body", min_length=int(options.get("min-length", 20)))
        case "B6":
            add("body", required=True)
        case "B7":
            for path in _items(options.get("files", "")):
                advice = f"Mention {path} in the body."
                add("body", required=True, matches=literal(path), when_changed=[path], advice=advice)
        case "B8":
            if regex:
                check_pattern(regex)
                add("body", matches=regex, required=None if compile_pattern(regex)("") else True)
        case "M1" if regex == "":
            pass
        case "M1":
            pattern = f"^{start}(?:{regex})" if regex else r"^[^@ ]+@[^@ ]+\.[^@ ]+"
            add("email", matches=pattern, advice=None if regex else "Set a valid address with git config user.email.")
        case "CT1":
            add("type", required=True, one_of=_items(options.get("types", ",".join(CONVENTIONAL_TYPES))))
            add("description", required=True)
            add("subject", not_matches=r"^\w+\(\)", advice="Name a scope, or leave out the brackets.")
        case "CC1":
            add("message", matches=r"(?i)\nsigned-off-by", advice="Add a Signed-off-by trailer, with git commit -s.")
        case "CC2":
            pass  # it depends on the general section
        case _:
            raise NotCarriedError("saywhy has no rule like it")
