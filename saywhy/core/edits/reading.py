"""Find the edits that make up a change."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from posixpath import basename, dirname

from saywhy.core.change import Change, FileChange
from saywhy.core.code_edits import code_tokens
from saywhy.core.edits.blocks import Block, blocks_of, enclosing_definition, indent_of, is_inside_a_string, make_target
from saywhy.core.edits.commands import command_edit
from saywhy.core.edits.definitions import definition_edits, edits_of_tests, import_edits, is_import
from saywhy.core.edits.dependencies import dependency_edits, is_requirement
from saywhy.core.edits.documents import document_edits, enclosing_section, is_spelling_fix
from saywhy.core.edits.edit import Concern, Edit, is_name, is_plain_path
from saywhy.core.edits.replacements import statement_edits
from saywhy.core.edits.settings import enclosing_key, is_settings_file, removed_names, setting_edits
from saywhy.core.file_kinds import SOURCE_SUFFIXES, file_kind

UNKNOWN = ""
"""The action of an edit that no pattern describes. Its place and size are still known."""
REORDER = "Reorder lines"
WHITESPACE = "Adjust whitespace"

_MOST_LINES = 1500
"""In a larger change, only whole files that were added, removed or renamed are described."""
_MINOR = 0.1
"""The weight of a line of comment, import or whitespace."""
_COMMENT_MARK = re.compile(r"\s*(?:#+|//+|--|;+|/\*+|\*+/?|<!--)\s*")
_SENTENCE = re.compile(r"\s*(?!(?:if|return|for|while|raise|assert|echo) )(?:[\w'`,.-]+ ){3,}[\w'`]+\.")
_STATEMENT = re.compile(r"\):$|^\s*(?:[\w.]+ ?[=(]|(?:return|raise|if|for|with) .*[(:\[]|assert )")
_SHELLS = frozenset({"sh", "bash", "zsh", "fish", "ps1"})
_BINARY = re.compile(r"(?i)\.(?:png|jpe?g|gif|webp|ico|pdf|jar|dll|woff2?|ttf)$")
_XML = frozenset({"xml", "props", "targets", "csproj", "fsproj", "nuspec"})
_CODE_IN_COMMENT = re.compile(r"(?:\w\(.*\)|;|[{}])$|^\W+[\w.]+ = \S")
_ASSIGNMENT = re.compile(r"\s*(?:(?:export|local|readonly|ENV|ARG) )?(?:\w+=|[A-Z][A-Z\d_]+ *[?+:]?=)")


@lru_cache(maxsize=16)
def edits_of(change: Change) -> tuple[Edit, ...]:
    """Return edits whose sizes add up to about the size of the change. Lock files are left out."""
    files = [file for file in change if file_kind(file.path) != "lock files"]
    is_readable = sum(file.added + file.removed for file in files if file.status == "modified") <= _MOST_LINES
    edits: list[Edit] = []
    for file in files:
        if file.status in ("added", "removed") or (file.status == "renamed" and not file.added + file.removed):
            found = [_whole_file(file)]
        elif file.patch and is_readable and file.added + file.removed <= _MOST_LINES:
            found = list(_file_edits(file))
            found += [_whole_file(file)] if file.status == "renamed" else []
        elif _BINARY.search(file.path) and is_plain_path(file.path):
            found = [Edit("Replace {}", (basename(file.path),), size=5, is_whole_file=True)]
        else:
            found = [Edit(UNKNOWN, size=file.added + file.removed or 5)]
        edits += [edit._replace(path=file.path) for edit in found]
    return _without_moves(edits)


def _whole_file(file: FileChange) -> Edit:
    name, before = basename(file.path), file.previous_path or file.path
    size = max(file.added + file.removed, 5)
    if not (is_plain_path(file.path) and is_plain_path(before)):
        return Edit(UNKNOWN, size=size)
    if file.status == "added":
        return Edit("Add {}", (name,), "to", size=size, is_whole_file=True)
    if file.status == "removed":
        is_test = file_kind(file.path) == "tests" and name.rpartition(".")[2] in SOURCE_SUFFIXES
        question = "What covers these cases now?" if is_test else "What replaces `{}`?"
        return Edit("Remove {}", (name,), "from", "", question, Concern.SOME, size=size, is_whole_file=True)
    if basename(before) != name:
        question = "What was wrong with the old name?"
        return Edit(f"Rename {{}} to {name}", (basename(before),), "", question=question, size=5)
    return Edit(f"Move {{}} to {dirname(file.path) or 'the top folder'}", (name,), "", size=5)


def _file_edits(file: FileChange) -> Iterator[Edit]:
    dependencies = list(dependency_edits(file))
    yield from dependencies
    blocks = list(blocks_of(file))
    removed, added = (Counter(line.strip() for line in file.lines(sign)) for sign in ("-", "+"))
    lost_words, gained_words = ({*re.findall(r"[\w-]+", " ".join(lines))} for lines in (removed, added))
    for block in blocks:
        if dependencies:
            old, new = (
                [line for line in lines if not is_requirement(line, file.path)]
                for lines in (block.removed, block.added)
            )
            block = block._replace(removed=old, added=new)
        if not block.lines:
            yield Edit(WHITESPACE, size=0 if dependencies else _MINOR / 2)
            continue
        block = _without_comments(_without_new_comma(block))
        scope, edits = _block_edits(block, removed, added)
        edits = [edit for edit in edits if not _is_undone(edit, lost_words, gained_words)]
        for edit in edits:
            yield edit._replace(scope=scope)
        if not edits or (edits[0].size >= 1 and sum(edit.size for edit in edits) < len(block.lines)):
            yield Edit(UNKNOWN, scope=scope, size=len(block.lines) - sum(edit.size for edit in edits))


def _without_new_comma(block: Block) -> Block:
    """Leave out a list's last line if it only gained or lost a comma, because an entry after it came or went."""
    old, new = block.removed, block.added
    if old and new and len(old) != len(new) and old[0] != new[0] and old[0].rstrip(",") == new[0].rstrip(","):
        return block._replace(removed=old[1:], added=new[1:], above=[*block.above, new[0]])
    return block


def _without_comments(block: Block) -> Block:
    """Leave out the comments that come with added or removed code. Those that replace code may hold that code."""
    if (block.removed and block.added) or file_kind(block.file.path) == "documentation":
        return block
    old, new = (
        [line for line in lines if not line.lstrip().startswith(("# ", "// "))]
        for lines in (block.removed, block.added)
    )
    return block._replace(removed=old, added=new) if old or new else block


def _is_undone(edit: Edit, lost_words: set[str], gained_words: set[str]) -> bool:
    """Return whether a name that the edit removes is back in another line, or one that it adds was there before."""
    names = [name.rpartition(".")[2] if "call" in edit.action.lower() else name for name in edit.names]
    if edit.action.startswith(("Remove a", "Remove {}", "Stop setting")):
        return not gained_words.isdisjoint(names)
    return edit.action.startswith(("Add a check", "Add {}", "Call")) and not lost_words.isdisjoint(names)


def _block_edits(block: Block, removed: Counter[str], added: Counter[str]) -> tuple[str, list[Edit]]:
    path, size = block.file.path, len(block.lines)
    suffix = path.rpartition(".")[2].lower()
    is_code = suffix in SOURCE_SUFFIXES
    is_prose = file_kind(path) == "documentation" and not is_code and not is_settings_file(path)
    scope = enclosing_definition(block) if is_code else enclosing_section(block) if is_prose else ""
    scope = enclosing_key(block) if is_settings_file(path) else scope
    if "".join("".join(block.removed).split()) == "".join("".join(block.added).split()):
        if suffix in ("yml", "yaml") and [*map(indent_of, block.removed)] != [*map(indent_of, block.added)]:
            return scope, [Edit("Change the indentation", size=size)]
        return scope, [Edit(WHITESPACE, size=_minor(size) / 2)]
    if all(line.strip() in added for line in block.removed) and all(line.strip() in removed for line in block.added):
        if all(map(is_import, block.lines)):
            return "", [Edit("Reorder the imports", size=_minor(size))]
        return scope, [Edit(REORDER, size=size if sum(map(len, block.lines)) > 30 else _minor(size))]
    if (not is_code or suffix in _SHELLS) and (edit := command_edit(block)):
        return scope or _build_file_edits(block)[0], [edit]
    if is_prose:
        return scope, list(document_edits(block))
    if edit := _comment_edit(block, is_code=is_code):
        return scope, [edit]
    if basename(path) in (".gitignore", ".dockerignore"):
        return "", list(_ignore_edits(block))
    is_variables = (not is_code or suffix in _SHELLS) and all(map(_ASSIGNMENT.match, block.lines))
    if is_variables or is_settings_file(path) or suffix in _XML:
        return scope, list(setting_edits(block))
    if not is_code:
        return _build_file_edits(block)
    if all(map(is_import, block.lines)):
        return "", [edit._replace(size=_minor(size)) for edit in import_edits(block)]
    if all(map(_SENTENCE.fullmatch, block.lines)):
        return scope, [Edit("Reword the text", size=_minor(size))] if block.added and block.removed else []
    if is_inside_a_string(block):
        return scope, []
    # In a shell script a bare word is often a string's value, so only its functions are named.
    edits = list(edits_of_tests(block)) or list(definition_edits(block))
    return scope, edits or ([] if suffix in _SHELLS else list(statement_edits(block)))


def _build_file_edits(block: Block) -> tuple[str, list[Edit]]:
    name = basename(block.file.path)
    if (
        name.startswith("Dockerfile")
        and block.removed
        and block.added
        and all(line.startswith("FROM ") for line in block.lines)
    ):
        return "", [Edit("Change the base image", size=len(block.lines))]
    return make_target(block) if name == "Makefile" or name.endswith(".mk") else "", []


def _minor(lines: int) -> float:
    return min(lines * _MINOR, 0.9)


def _comment_edit(block: Block, *, is_code: bool) -> Edit | None:
    """Describe a block that comments code out, brings it back, or changes nothing but comments."""
    size = len(block.lines)
    old, new = code_tokens(block.as_file, "-"), code_tokens(block.as_file, "+")
    if old and not new and _is_commented(block.removed, block.added):
        names = removed_names(block) if is_settings_file(block.file.path) else ()
        action = "Comment out {}" if names else "Comment out code" if is_code else "Comment out lines"
        return Edit(action, names, question="Why is this switched off?", concern=Concern.SOME, size=size)
    if new and not old and _is_commented(block.added, block.removed):
        return Edit("Restore lines that were commented out", size=size)
    quotes = "\n".join([*block.above, *block.lines, *block.below])
    is_docstring = '"""' in quotes and block.file.path.endswith((".py", ".ex")) and '= """' not in quotes
    is_docstring = is_docstring and not any(map(_STATEMENT.search, block.lines))
    if old or new or not (is_docstring or all(map(_COMMENT_MARK.match, block.lines))):
        return None
    noun = "comments" if all(map(_COMMENT_MARK.match, block.lines)) else "documentation"
    if noun == "comments" and not (block.removed and block.added):
        if 2 * sum(bool(_CODE_IN_COMMENT.search(line)) for line in block.lines) > size:
            noun = "commented-out code"
        elif re.search(r"\b(?:TODO|FIXME)\b", block.lines[0]):
            noun = "a TODO comment"
    if block.removed and block.added:
        return Edit("Fix spelling" if is_spelling_fix(block) else f"Reword the {noun}", size=_minor(size))
    return (
        Edit(f"Add {noun}", (), "to", size=_minor(size))
        if block.added
        else Edit(f"Remove {noun}", (), "from", size=_minor(size))
    )


def _is_commented(code: Sequence[str], comments: Sequence[str]) -> bool:
    text = "\n".join(comments)
    return all(line.strip() in text for line in code)


def _ignore_edits(block: Block) -> Iterator[Edit]:
    old, new = (
        [line.strip("/") for line in lines if not line.startswith("#")] for lines in (block.removed, block.added)
    )
    for action, names, others in (("Ignore {}", new, old), ("Stop ignoring {}", old, new)):
        if (names := [name for name in names if name not in others]) and all(map(is_name, names)):
            yield Edit(action, tuple(names), size=len(names))


def _without_moves(edits: list[Edit]) -> tuple[Edit, ...]:
    """Drop the edits for a name that is removed in one place and added in another, because it only moved."""
    adding = ("Add", "Set", "Import", "Include", "Call", "Run {}")
    added = {name for edit in edits if edit.action.startswith(adding) for name in edit.names}
    removed = {name for edit in edits if edit.action.startswith(("Remove", "Stop")) for name in edit.names}
    moved = {*map(_stem, added)} & {*map(_stem, removed)}
    return tuple(
        edit
        if moved.isdisjoint(map(_stem, edit.names))
        else Edit(UNKNOWN, path=edit.path, scope=edit.scope, size=edit.size)
        for edit in edits
    )


def _stem(name: str) -> str:
    """Return a file's name without its suffix, so that a file that was ported to another language counts as moved."""
    stem, _, suffix = name.rpartition(".")
    return stem if suffix in SOURCE_SUFFIXES else name
