"""Turn the bytes of a config file into a Config, or into a report that its author can act on."""

import difflib
import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Annotated, Any, get_args, get_origin

import msgspec
import yaml

from saywhy.core.config.options import MAX_SECTIONS, RE2, Section
from saywhy.core.config.patterns import compile_pattern
from saywhy.core.config.schema import Config, Mode
from saywhy.errors import ConfigError

MAX_CONFIG_BYTES = 65_536
MAX_NESTING = 10
_MOST_PROBLEMS = 20
_MODES: dict[Mode, re.Pattern[bytes]] = {
    mode: re.compile(rb"(?im)^[^#\w\n]{0,20}mode\W{1,9}" + mode[:-1].encode())
    for mode in ("enforce", "observe", "advise")
}
_NO_BREAK_SPACE = "\xa0".encode()


def parse_config(data: bytes, source: str) -> Config:
    """Parse one file by itself, without what it extends."""
    return msgspec.convert(read_settings(data, source), Config)


def read_settings(data: bytes, source: str) -> dict[str, Any]:
    """Return the checked settings that a file spells out, without the defaults."""
    problems: list[str] = []
    values = _read(data, problems)
    if problems:
        outside_comments = (text.partition(b"#")[0] for text in data.split(b"\n"))
        if line := next((n for n, text in enumerate(outside_comments, 1) if _NO_BREAK_SPACE in text), None):
            problems.insert(0, f"line {line} has a no-break space, which YAML does not read as a space")
        lines = [f"{source} is not a valid config:", *(f"  {problem}" for problem in problems[:_MOST_PROBLEMS])]
        raise ConfigError("\n".join(lines))
    return values


def stated_mode(data: bytes) -> Mode | None:
    """Return the mode that a file seems to set, although it may not be valid."""
    return next((mode for mode, pattern in _MODES.items() if search_text(pattern, data)), None)


def search_text(pattern: re.Pattern[bytes], data: bytes) -> re.Match[bytes] | None:
    """Search a file that may not parse, and that may be in UTF-16."""
    return pattern.search(data[:MAX_CONFIG_BYTES].replace(b"\0", b""))


def _read(data: bytes, problems: list[str]) -> dict[str, Any]:
    if len(data) > MAX_CONFIG_BYTES:
        problems.append(f"it is over the limit of {MAX_CONFIG_BYTES:,} bytes")
        return {}
    try:
        root = yaml.compose(data, _BoundedLoader)
        return _read_section(root, Config, "", problems) if root else {}
    except ConfigError as error:
        problems.append(str(error))
    except yaml.MarkedYAMLError as error:
        where = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        hint = " (YAML is indented with spaces, not tabs)" if "'\\t'" in str(error.problem) else ""
        problems.append(f"{where}{error.problem}{hint}")
    except yaml.YAMLError:
        problems.append("it is not readable text; save it as UTF-8")
    except (ValueError, OverflowError):  # PyYAML does not wrap these errors in its own.
        problems.append("it has a number or a \\U escape that is out of range; put a text with \\ in single quotes")
    return {}


def config_schema() -> str:
    """Return the text of the published JSON schema."""
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Config)}
    return json.dumps(schema, indent=2) + "\n"


class _BoundedLoader(yaml.SafeLoader):
    """Refuses deep nesting and aliases, which can make a small file expensive to load."""

    _depth = 0

    def get_event(self) -> yaml.Event:
        event: yaml.Event = super().get_event()  # type: ignore[no-untyped-call]
        self._depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if self._depth > MAX_NESTING:
            raise ConfigError(f"it nests deeper than the limit of {MAX_NESTING} levels")
        if isinstance(event, yaml.AliasEvent):
            raise ConfigError(
                f"*{event.anchor} is a YAML alias, which is not supported; put a value that starts with * in quotes"
            )
        return event


def _read_section(node: yaml.Node, section: type[Section], path: str, problems: list[str]) -> dict[str, Any]:
    if not isinstance(node, yaml.MappingNode):
        if not node.tag.endswith(":null"):  # A key whose lines are all commented out is valid.
            what = f"'{path.rstrip('.')}'" if path else "the file"
            problems.append(f"line {node.start_mark.line + 1}: {what} must hold lines of the form 'key: value'")
        return {}
    types = field_types(section)
    values: dict[str, Any] = {}
    for key_node, value_node in node.value:
        if len(problems) >= _MOST_PROBLEMS:
            break
        key = key_node.value if isinstance(key_node, yaml.ScalarNode) else "…"
        where = f"line {key_node.start_mark.line + 1}"
        if key not in types:
            nearest = _nearest_key(key, path, types)
            problems.append(f"{where}: unknown key {path + key[:80]!r}; the nearest valid one is '{nearest}'")
        elif key in values:
            problems.append(f"{where}: '{path}{key}' is given twice")
        elif is_section(types[key]):
            values[key] = _read_section(value_node, types[key], f"{path}{key}.", problems)
        elif (inner := _section_among(types[key])) and isinstance(value_node, yaml.CollectionNode):
            values[key] = _read_sections(value_node, inner, path + key, problems)
        else:
            try:
                values[key] = _read_value(value_node, types[key])
            except ValueError as error:
                problems.append(f"{where}: '{path}{key}' {error}")
    return values


def _read_sections(node: yaml.CollectionNode, section: type[Section], key: str, problems: list[str]) -> Any:
    """Read a setting that is one section or a list of them."""
    is_list = isinstance(node, yaml.SequenceNode)
    if is_list and len(node.value) > MAX_SECTIONS:
        problems.append(f"line {node.start_mark.line + 1}: '{key}' has more than {MAX_SECTIONS} entries")
        return []
    entries = []
    for entry in node.value if is_list else [node]:
        entries.append(_read_section(entry, section, f"{key}.", problems))
        try:
            msgspec.convert(entries[-1], section)
        except msgspec.ValidationError as error:
            problems.append(f"line {entry.start_mark.line + 1}: '{key}' {error}")
    return entries if is_list else entries[0]


def _read_value(node: yaml.Node, kind: Any) -> Any:
    try:
        value = yaml.constructor.SafeConstructor().construct_document(node)
        if _is_list(kind):  # People write a single value, or nothing, in place of a list.
            value = [value] if isinstance(value, str) else [] if value is None else value
        converted = msgspec.convert(value, kind)
    # PyYAML raises these for `!!int x`.
    except (ValueError, OverflowError, LookupError, AttributeError, msgspec.ValidationError):
        raise ValueError(_expectation(node, kind)) from None
    if _holds_patterns(kind) and isinstance(converted, str | tuple):
        for pattern in [converted] if isinstance(converted, str) else converted:
            try:
                compile_pattern(pattern)
            except ValueError as error:
                raise ValueError(f"has {pattern!r}, which is not an RE2 expression: {str(error)!r}") from None
    return converted


def _is_list(kind: object) -> bool:
    return get_origin(kind) is tuple or (get_origin(kind) is Annotated and _is_list(get_args(kind)[0]))


def _section_among(kind: Any) -> type[Section] | None:
    """Return the section that a setting may hold in place of a plain value."""
    return kind if is_section(kind) else next(filter(None, map(_section_among, get_args(kind))), None)


def _holds_patterns(kind: object) -> bool:
    return kind is RE2 or any(map(_holds_patterns, get_args(kind)))


def _expectation(node: yaml.Node, kind: Any) -> str:
    schema = msgspec.json.schema(kind)
    words: list[str] = []
    shapes: list[str] = []
    for choice in schema.get("anyOf", [schema]):
        if "$ref" in choice:
            shapes.append("lines of the form 'key: value'")
        elif choice.get("type") == "null" or "$ref" in choice.get("items", ()):
            continue
        elif "enum" in choice.get("items", ()):
            words += choice["items"]["enum"]
            shapes.append("a list of these")
        elif "enum" in choice:
            words += choice["enum"]
        elif choice["type"] == "boolean":
            words += ["true", "false"]
        elif choice["type"] == "integer":
            shapes.append(f"a number from {choice['minimum']} to {choice['maximum']}")
        elif choice["type"] == "array":
            shapes.append(f"a list of up to {choice['maxItems']} short texts")
        else:
            shapes.append(choice.get("title", f"a text of up to {choice['maxLength']} characters"))
    *others, last = words + shapes
    expected = f"must be {', '.join(others)} or {last}" if others else f"must be {last}"
    if not isinstance(node, yaml.ScalarNode):
        return expected
    given = node.value[:80]
    if node.style in ("'", '"') and (given in ("true", "false") or given.isdecimal()):
        return f"{expected}, not the text {given!r}; leave out the quotation marks"
    close = [word for word in difflib.get_close_matches(given.lower(), words, n=1) if word != given]
    return f"{expected}, not {given!r}" + (f"; did you mean '{close[0]}'?" if close else "")


def _nearest_key(key: str, path: str, siblings: Iterable[str]) -> str:
    """Return the valid key that was probably meant: a similar one of this section, or else of another."""
    wanted = key[:80].lower().replace("_", "-")
    for pool, cutoff in ((siblings, 0.7), (None, 0.8), (siblings, 0.0)):
        known = dict(_all_keys(Config, "")) if pool is None else {name: path + name for name in pool}
        if close := difflib.get_close_matches(wanted, known, n=1, cutoff=cutoff):
            break
    return known[close[0]]


def _all_keys(section: type[Section], path: str) -> Iterator[tuple[str, str]]:
    # The order is reversed so that a rule's name resolves to its key under `rules`, and not under `severity`.
    for name, kind in reversed(field_types(section).items()):
        yield name, path + name
        if is_section(kind):
            yield from _all_keys(kind, f"{path}{name}.")


@cache
def field_types(section: type[Section]) -> dict[str, Any]:
    """Return the type of each of a section's settings, by its key in the file."""
    return {field.encode_name: field.type for field in msgspec.structs.fields(section)}


def is_section(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Section)
