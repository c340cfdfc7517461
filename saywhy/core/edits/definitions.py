"""Describe functions, types, tests and imports that were added or removed."""

import re
from collections.abc import Iterator

from saywhy.core.edits.blocks import Block, defined_name, indent_of
from saywhy.core.edits.edit import Concern, Edit, is_name
from saywhy.core.file_kinds import file_kind

_IMPORT = re.compile(
    r"""\s*(?:from\ [\w.]+\ import\ (?P<a>[\w, ]+)$ | import\ (?:type\ )?\{?(?P<b>[\w, ]+?)\}?\ from\ ["']
      | (?:import(?:\ static)?|(?:pub\ )?use|using|alias)\ (?P<c>[\w.:\\]+)(?:\ as\ \w+)?;?$
      | \#\ *include\ *[<"](?P<d>[\w./+-]+) | (?:const|var)\ \{?(?P<e>[\w, ]+?)\}?\ =\ require\(
      | (?:import|use|require(?:_relative)?|from\ [\w.]+\ import)[ (] )""",
    re.VERBOSE,
)
_SKIP = re.compile(
    r"\s*(?:@(?:pytest\.mark\.(?:skip|xfail)|unittest\.skip|skip|Ignore\b|Disabled\b|tag :skip)|#\[ignore"
    r"|(?:it|test|describe)\.skip\b|x(?:it|describe)[ (]|(?:t\.Skip|pytest\.skip|self\.skipTest|GTEST_SKIP)\w*\("
    r"|skip(?:_on_\w+)?[ (]|\$this->markTestSkipped|\[Ignore)"
)
_UNNAMED_TEST = re.compile(r"""\s*(?:it|test|test_that|specify)[ (]["'`]""")
_TEST_NAME = re.compile(r"(?i)test|should")


def is_import(line: str) -> bool:
    return bool(_IMPORT.match(line))


def import_edits(block: Block) -> Iterator[Edit]:
    old, new = _imported(block.removed), _imported(block.added)
    added, removed = tuple(name for name in new if name not in old), tuple(name for name in old if name not in new)
    if added:
        yield Edit("Include {}" if block.added[0].lstrip().startswith("#") else "Import {}", added)
    if removed:
        yield Edit("Remove the import of {}", removed, "from", "Remove the imports of {}")
    if not (added or removed):
        yield Edit("Change the imports")


def _imported(lines: list[str]) -> list[str]:
    texts = (match[match.lastindex] for match in map(_IMPORT.match, lines) if match and match.lastindex)
    names = (name.split()[0] for text in texts for name in text.split(",") if name.strip())
    return [
        name if name.endswith((".h", ".hpp")) else re.split(r"[.:\\]", name)[-1]
        for name in names
        if is_name(name.replace("\\", "."))
    ]


def edits_of_tests(block: Block) -> Iterator[Edit]:
    """Describe a test that is skipped or no longer skipped, and tests that have a sentence in place of a name."""
    if file_kind(block.file.path) != "tests":
        return
    size = len(block.lines)
    old, new = (sum(bool(_SKIP.match(line)) for line in lines) for lines in (block.removed, block.added))
    if old != new and size <= 6:
        names = tuple(filter(None, map(defined_name, block.below)))[:1] if block.lines[0].strip()[0] in "@#" else ()
        test = "{}" if names else "a test"
        if old > new:
            yield Edit(f"Stop skipping {test}", names, size=size)
        else:
            yield Edit(f"Skip {test}", names, question="Why can this test not run?", concern=Concern.HIGH, size=size)
        return
    old, new = (sum(bool(_UNNAMED_TEST.match(line)) for line in lines) for lines in (block.removed, block.added))
    if new and not old:
        yield Edit("Add a test" if new == 1 else "Add tests", (), "to", size=size)
    elif old and not new:
        action, question = "Remove a test" if old == 1 else "Remove tests", "What covers this case now?"
        yield Edit(action, (), "from", question=question, concern=Concern.SOME, size=size)


def definition_edits(block: Block) -> Iterator[Edit]:
    old, new = _definitions(block.removed), _definitions(block.added)
    if not (old or new) or (len(block.removed) == len(block.added) <= 3):
        return
    is_test = file_kind(block.file.path) == "tests"
    before, after = "\n".join(block.file.lines("-")), "\n".join(block.file.lines("+"))
    # A name that is still on the other side, in a form that no pattern reads, was not added or removed.
    added = {name: size for name, size in new.items() if not re.search(rf"\b{re.escape(name)}\b", before)}
    removed = {name: size for name, size in old.items() if not re.search(rf"\b{re.escape(name)}\b", after)}
    if len(added) == len(removed) == 1 == len(old) == len(new):
        [(first, lost)], [(second, gained)] = removed.items(), added.items()
        question = "What was wrong with `{}`?"
        yield Edit(f"Replace {{}} with {second}", (first,), "in", "", question, Concern.SOME, size=lost + gained)
        return
    for name, size in added.items():
        if size > 1 or not block.removed:
            yield Edit("Add {}", (name,), "to", size=size)
    for name, size in removed.items():
        if size > 1 or not block.added:
            question = "What covers this case now?" if is_test and _TEST_NAME.search(name) else "What replaces `{}`?"
            yield Edit("Remove {}", (name,), "from", question=question, concern=Concern.SOME, size=size)


def _definitions(lines: list[str]) -> dict[str, int]:
    """Map each outermost definition to its number of lines, with the comments and decorators above it."""
    sizes: dict[str, int] = {}
    name, depth, pending = "", 0, 0
    for line in lines:
        if name and (indent_of(line) > depth or re.match(r"\s*(?:[{})\]]|end\b)", line)):
            sizes[name] += 1
        elif defined := defined_name(line):
            name, depth = defined, indent_of(line)
            sizes[name] = sizes.get(name, 0) + pending + 1
            pending = 0
        else:
            name, pending = "", pending + 1 if re.match(r"\s*(?:[@#*]|/[/*])", line) else 0
    return sizes
