"""Describe a run of changed lines in a file of keys and values: configuration, CI or a style sheet."""

import re
from collections.abc import Iterator

from saywhy.core.edits.blocks import Block, indent_of, parents
from saywhy.core.edits.edit import Concern, Edit, is_name, is_title, listed, mentions_secret, quotable
from saywhy.core.edits.values import changed_value, set_value, weakens_a_check
from saywhy.core.file_kinds import file_kind

_SETTINGS_FILE = re.compile(
    r"(?i)\.(?:ya?ml|toml|jsonc?|json5|ini|cfg|conf|properties|env|s?css|less|editorconfig|tfvars)(?:\.\w+)?$"
    r"|(?:^|/)\.\w+rc$"
)
_PAIR = re.compile(
    r"""\s*(?:- |export |local |readonly |ENV |ARG )?"""
    r"""["']?([\w.$@/-]+)["']? *(?::(?= |$|["{\[])|[?+:]?=) *(.*?)[,;]?(?: +(?:#|//) .*)?$"""
)
_ELEMENT = re.compile(r"""\s*(?:<([\w.-]+)>([^<>]*)</\1>|([\w:.-]+)=("[^"]*") ?/?>?)$""")
_INLINE_LIST = re.compile(r"\[[^\[\]{}]*\]")
_TABLE = re.compile(r"\[\[?([\w.:*-]+)\]\]?$")
_SELECTOR = re.compile(r"\s*([.#]?[\w.-]+)(?::[\w-]+)? *\{")
_STRUCTURAL_KEYS = frozenset({"with", "run", "env", "steps", "jobs", "name", "uses"})
_ROLES = {"run": "command", "command": "command", "script": "command", "if": "condition", "uses": "action"}
_VARIABLE = re.compile(r"""["']?([A-Z][A-Z\d_]+)=""")
_STEP = re.compile(r"""\s*- (?:name|uses): *["']?([^@"'#]*?)["']?(?:@.*)?$""")


def is_settings_file(path: str) -> bool:
    return bool(_SETTINGS_FILE.search(path))


def enclosing_key(block: Block) -> str:
    """Return the step, key, table or selector that holds the block, where the hunk shows it."""
    depth = min(map(indent_of, block.lines), default=0)
    for line in parents(block):
        if step := _step(line, block):
            return f"the {step} step"
        match = _PAIR.match(line) or _SELECTOR.match(line)
        # The hunk's header is the top-level key, which may be far out from the block.
        is_near = line is not block.header or depth <= 4
        if match and is_near and is_name(match[1]) and match[1] not in _STRUCTURAL_KEYS:
            return match[1]
    tables = (_TABLE.match(line) for line in reversed(block.above))
    is_one_table = not any(map(_TABLE.match, block.lines))
    return next((table[1] for table in tables if table and is_one_table and is_name(table[1])), "")


def setting_edits(block: Block) -> Iterator[Edit]:
    if steps := list(_step_edits(block)):
        yield from steps
        return
    old, new = _pairs(block.removed), _pairs(block.added)
    is_secret = mentions_secret(" ".join([*parents(block), enclosing_key(block), block.file.path.rpartition("/")[2]]))
    is_secret = is_secret or bool(re.search(r"\.env\b", block.file.path))
    is_secret = is_secret or any(mentions_secret(line) for line in block.lines if line.endswith((":", "{", "]")))
    for key, (value, size) in new.items():
        # A key that is called `value` belongs to the name beside it.
        beside = [*block.above[-2:], *block.lines, *block.below[:2]] if key.lower().endswith("value") else []
        hidden = is_secret or mentions_secret(" ".join([key, *beside]))
        if key in old:
            if edit := _inline_list_edit(key, old[key][0], value, is_secret=hidden):
                yield edit._replace(size=size + old[key][1])
            elif _is_scalar(value) and _is_scalar(old[key][0]) and value.strip("\"'") != old[key][0].strip("\"'"):
                edit = changed_value(key, old[key][0], value, is_secret=hidden)
                yield (Edit(f"Change the {_ROLES[key]}") if key in _ROLES and edit.plural else edit)._replace(
                    size=size + old[key][1]
                )
        elif not hidden and (quoted := quotable(value)) and (len(new) == 1 or weakens_a_check(key, value)):
            yield set_value(key, quoted)._replace(size=size)
        elif key == "if":
            yield Edit("Add a condition", (), "to", size=size)
        elif key == "with":
            yield Edit("Add inputs", (), "to", size=size)
        else:
            yield Edit("Add {}", (key,), "to", size=size)
    for key, (_, size) in old.items():
        if key == "with" and key not in new:
            yield Edit("Remove the inputs", (), "from", size=size)
        elif key not in new:
            yield Edit("Remove {}", (key,), "from", question="What replaces `{}`?", concern=Concern.SOME, size=size)
    if not (old or new):
        yield from _list_edits(block, is_secret=is_secret)


def removed_names(block: Block) -> tuple[str, ...]:
    """Return the outermost keys of the removed lines, or the names of the steps that they hold."""
    steps = _steps(block.removed, block._replace(added=[]))
    return tuple([f"the {step} step" for step in steps] or _pairs(block.removed))


def _inline_list_edit(key: str, before: str, after: str, *, is_secret: bool) -> Edit | None:
    """Describe a list on one line, such as the versions of a build matrix."""
    if not (_INLINE_LIST.fullmatch(before) and _INLINE_LIST.fullmatch(after)):
        return None
    old, new = ([entry.strip(" \"'") for entry in text[1:-1].split(",") if entry.strip()] for text in (before, after))
    gained, lost = [entry for entry in new if entry not in old], [entry for entry in old if entry not in new]
    if not (gained or lost):
        return None
    is_quotable = not is_secret and all(map(quotable, gained + lost))
    if gained and lost:
        return Edit(f"Replace {{}} with {listed(gained)} for {key}", tuple(lost)) if is_quotable else None
    entries = gained or lost
    what = "{}" if is_quotable else "an entry" if len(entries) == 1 else f"{len(entries)} entries"
    action = f"Add {what} to {key}" if gained else f"Remove {what} from {key}"
    return Edit(action, tuple(entries) if is_quotable else ())


def _is_scalar(value: str) -> bool:
    return value not in ("", "|", ">", "{", "[")


def _pairs(lines: list[str]) -> dict[str, tuple[str, int]]:
    """Map each outermost key or table to its value and its number of lines."""
    pairs: dict[str, tuple[str, int]] = {}
    key, depth, in_table = "", min(map(indent_of, lines), default=0), False
    for line in lines:
        table = _TABLE.match(line)
        in_table = in_table or bool(table)
        match = table or (None if in_table or indent_of(line) > depth else _PAIR.match(line) or _SELECTOR.match(line))
        if (element := _ELEMENT.match(line)) and indent_of(line) == depth and not match:
            # In a build file, `version` alone does not say whose version it is.
            key = name if is_name(name := element[1] or element[3]) and name != "version" else ""
            pairs |= {key: (element[2] or element[4] or '""', 1)} if key else {}
        elif line.lstrip().startswith("<"):
            key = ""
        elif match and is_name(match[1]) and not line.lstrip().startswith("- "):
            key = match[1]
            pairs[key] = (match[2] if match.re is _PAIR else "", 1)
        elif key:
            pairs[key] = (pairs[key][0], pairs[key][1] + 1)
    return pairs


def _step(line: str, block: Block) -> str | None:
    match = _STEP.match(line) if file_kind(block.file.path) == "ci" else None
    return match[1] if match and (is_title(match[1]) or is_name(match[1])) else None


def _steps(lines: list[str], block: Block) -> list[str]:
    depth = min(map(indent_of, block.lines), default=0)
    return [step for line in lines if indent_of(line) == depth and (step := _step(line, block))]


def _step_edits(block: Block) -> Iterator[Edit]:
    old, new = _steps(block.removed, block), _steps(block.added, block)
    if new and not old and len(block.added) > len(block.removed):
        yield Edit("Add the {} step", tuple(new), "to", "Add the {} steps", size=len(block.added))
    elif len(old) == len(new) == 1 and old != new:
        verb = "Rename" if len(block.lines) == 2 and "name:" in block.added[0] else "Replace"
        action = f"{verb} the {{}} step {'to' if verb == 'Rename' else 'with'} {new[0]}"
        yield Edit(action, tuple(old), size=len(block.lines))
    elif old and not new and len(block.removed) > len(block.added):
        plural, question = "Remove the {} steps", "Why is this step no longer needed?"
        yield Edit("Remove the {} step", tuple(old), "from", plural, question, Concern.SOME, size=len(block.removed))


def _list_edits(block: Block, *, is_secret: bool) -> Iterator[Edit]:
    if not all(re.match(r"""\s*(?:- \S|["'].*["'],?$)""", line) for line in block.lines):
        return
    old, new = ([line.strip(" \t,").removeprefix("- ") for line in lines] for lines in (block.removed, block.added))
    for verb, preposition, entries, others in (("Add", "to", new, old), ("Remove", "from", old, new)):
        entries = [entry for entry in entries if entry not in others]
        values = [value for entry in entries if not is_secret and (value := quotable(entry))]
        variables = [match[1] for match in map(_VARIABLE.match, entries) if match and is_name(match[1])]
        values = values or ([] if others else variables)
        if entries and len(values) == len(entries):
            yield Edit(f"{verb} {{}}", tuple(values), preposition, size=len(entries))
        elif entries and enclosing_key(block) and set(others) <= {*old} & {*new}:
            count = "an entry" if len(entries) == 1 else f"{len(entries)} entries"
            yield Edit(f"{verb} {count}", (), preposition, size=len(block.lines))
