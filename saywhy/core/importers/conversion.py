"""A config that is being built, with the list of what could not be carried over into it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
import yaml

from saywhy.core.config.options import Severity
from saywhy.core.config.patterns import compile_pattern
from saywhy.core.config.schema import Config
from saywhy.core.rules import RULES

_PATTERN_KEYS = ("matches", "not-matches", "when", "unless", "skip-lines")
_QUALIFIERS = ("when", "unless", "when-changed", "skip-lines", "body-ends-at", "separators", "severity")


class NotCarriedError(ValueError):
    """A rule has no equivalent. The message says why."""


class Conversion:
    """Collects the settings. A rule that is added as an error blocks, and every other rule of saywhy only warns."""

    def __init__(self) -> None:
        self.rules: dict[str, Any] = {}
        self.severity: dict[str, Severity] = {"default": "warning"}
        self.ignore: dict[str, Any] = {"bots": False, "reverts": False}
        self.lost: list[str] = []

    @contextmanager
    def carrying(self, name: str) -> Iterator[None]:
        """Carry over one rule of the other linter, or record why that failed."""
        try:
            yield
        except NotCarriedError as error:
            self.lose(name, str(error))
        except ValueError:
            self.lose(name, "its value is not one that saywhy can use")

    def lose(self, name: str, reason: str) -> None:
        """Record what was not carried over. Only printable characters are kept, for the terminal and a YAML comment."""
        self.lost.append("".join(each if each.isprintable() else "?" for each in f"{name[:80]}: {reason}"))

    def switch_on(self, rule: str, severity: Severity, setting: object = True) -> None:
        if setting != RULES[rule].default:
            self.rules[rule] = setting
        if severity == "error":
            self.severity[rule] = severity

    def constrain(self, part: str, severity: Severity, **constraints: Any) -> None:
        """Add constraints on a part, to an earlier entry where they fit in it. None leaves a key out."""
        entry = {key.replace("_", "-"): value for key, value in constraints.items() if value is not None}
        if severity == "warning":
            entry["severity"] = severity
        for key in _PATTERN_KEYS:
            check_pattern(entry.get(key, ""))
        entries = list(self.rules.get(part, []))
        if (index := next((at for at, other in enumerate(entries) if _fit_together(entry, other)), None)) is None:
            entries.append(entry)
        else:
            entries[index] = entries[index] | entry
        msgspec.convert({"rules": {part: entries}}, Config)
        self.rules[part], self.severity[part] = entries, "error"
        if part == "subject" and "max-length" in entry:
            self.rules["subject-length"] = False  # the team has chosen its own limit

    def skip(self, key: str, value: str) -> None:
        """Add an author or a pattern to `ignore`."""
        values = [*self.ignore.get(key, []), value]
        if key == "patterns":
            check_pattern(value)
        msgspec.convert({"ignore": {key: values}}, Config)
        self.ignore[key] = values

    def settings(self) -> dict[str, Any]:
        rules = {name: self.rules[name] for name in RULES if name in self.rules}
        for name, entries in rules.items():
            if isinstance(entries, list):
                rules[name] = [*map(_Inline, entries)] if len(entries) > 1 else _Inline(entries[0])
        sections = {"mode": "enforce", "rules": rules, "severity": _Inline(self.severity), "ignore": self.ignore}
        return {key: value for key, value in sections.items() if value}


def _fit_together(entry: dict[str, Any], other: dict[str, Any]) -> bool:
    if "advice" in entry or "advice" in other or any(entry.get(key) != other.get(key) for key in _QUALIFIERS):
        return False
    return all(entry[key] == other[key] for key in entry.keys() & other.keys())


def check_pattern(pattern: str) -> None:
    try:
        compile_pattern(pattern)
    except ValueError as error:
        raise NotCarriedError(f"RE2 cannot run its pattern ({error})") from None


def literal(text: str) -> str:
    """Return an RE2 expression that matches exactly this text."""
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text)


class _Inline(dict[str, Any]):
    """A mapping that is written on one line."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


def _represent_list(dumper: yaml.SafeDumper, items: list[Any]) -> yaml.Node:
    are_words = all(isinstance(item, str) and len(item) < 30 for item in items)
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=are_words)


def _represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.Node:
    """Quote patterns and sentences, so that they stay valid YAML when someone edits them."""
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style=None if re.fullmatch(r"[\w-]+", text) else "'")


_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(list, _represent_list)
_Dumper.add_representer(_Inline, lambda dumper, data: dumper.represent_mapping("tag:yaml.org,2002:map", data, True))


def as_yaml(settings: dict[str, Any]) -> str:
    return yaml.dump(settings, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1000)
