"""Describe a diff in a subject line, where it plainly shows what happened."""

import re
from collections.abc import Iterable, Iterator, Sequence
from posixpath import basename, commonpath, dirname

from saywhy.core.change import FileChange
from saywhy.core.file_kinds import file_kind, file_kinds

_DEFINITION = re.compile(
    r"\s{0,4}(?:(?:export|default|pub(?:\(\w+\))?|public|private|protected|internal|static|final|abstract|async) +)*"
    r"(?:def|class|function|func(?: \([^()]*\))?|fn|fun|struct|enum|trait|interface|module) +(?:self\.)?([A-Za-z_]\w*)"
    r"|(?:export +)?const +(\w+) += +(?:async +)?(?:\([^()]*\)|\w+) +=>"
)
_VERSION = r"(?P<version>v?\d+(?:\.[\w-]+)*)"
_DEPENDENCY = re.compile(
    r"""\s*(?:-\ )?(?:uses:\ |require\ |gem\ |\w+[\ (](?=["']))?"""
    r"""["']?(?P<name>@?[A-Za-z][\w./:-]*?)(?:\[[\w,-]+\])?["']?"""
    rf"""(?:\s*[=~><]=\s*|\s*[:=,]\s*(?:\{{\s*version\s*=\s*)?["'][\^~>=\ ]*|[@:]|\ (?=v\d)){_VERSION}""",
    re.VERBOSE,
)
_NOT_DEPENDENCIES = frozenset({"edition", "rust-version", "requires-python", "python-version", "node-version"})
_LONGEST_LINE = 300


def subjects_from_diff(files: Sequence[FileChange]) -> Iterator[str]:
    """Subjects in the imperative, the most telling first."""
    if not files:
        return
    if file_kinds(files) <= {"manifest", "lock files", "ci"}:
        yield from _dependencies([file for file in files if file_kind(file.path) != "lock files"])
    # Tests and documentation that come with a change to code are not its subject.
    files = [file for file in files if file_kind(file.path) == "code"] or files
    statuses = {file.status for file in files}
    if statuses == {"renamed"}:
        yield from _renames(files)
    if statuses == {"removed"}:
        yield f"Remove {_files(files)}"
        return
    yield from _definitions(files)
    if statuses == {"added"}:
        yield f"Add {_files(files)}"


def place_of(files: Sequence[FileChange]) -> str | None:
    """The file, or the folder, that holds the whole change."""
    paths = [file.path for file in files]
    return (basename(paths[0]) if len(paths) == 1 else commonpath(paths)) or None if paths else None


def _changed(files: Iterable[FileChange], sign: str) -> Iterator[str]:
    return (line[1:_LONGEST_LINE] for file in files for line in file.patch.split("\n") if line.startswith(sign))


def _dependencies(files: Sequence[FileChange]) -> Iterator[str]:
    old, new = (
        {
            match["name"]: match["version"]
            for match in map(_DEPENDENCY.match, _changed(files, sign))
            if match and match["name"] not in _NOT_DEPENDENCIES
        }
        for sign in "-+"
    )
    moved = [name for name in new if old.get(name, new[name]) != new[name]]
    added, removed = [name for name in new if name not in old], [name for name in old if name not in new]
    if moved and not (added or removed):
        downwards = all(_numbers(new[name]) < _numbers(old[name]) for name in moved)
        verb, first = "Downgrade" if downwards else "Bump", moved[0]
        yield (f"{verb} {first} from {old[first]} to {new[first]}" if len(moved) == 1 else f"{verb} {_listed(moved)}")
    elif added and removed and not moved:
        yield f"Replace {_listed(removed)} with {_listed(added)}"
    elif (added or removed) and not moved:
        yield (f"Add a dependency on {_listed(added)}" if added else f"Remove the dependency on {_listed(removed)}")


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def _renames(files: Sequence[FileChange]) -> Iterator[str]:
    before = files[0].previous_path or ""
    if len(files) == 1 and basename(before) != basename(files[0].path):
        yield f"Rename {basename(before)} to {basename(files[0].path)}"
    elif folder := commonpath([dirname(file.path) for file in files]):
        yield f"Move {_listed([basename(file.path) for file in files])} to {folder}"


def _definitions(files: Sequence[FileChange]) -> Iterator[str]:
    old, new = (
        dict.fromkeys(match[1] or match[2] for match in map(_DEFINITION.match, _changed(files, sign)) if match)
        for sign in "-+"
    )
    added, removed = (
        _public([name for name in new if name not in old]),
        _public([name for name in old if name not in new]),
    )
    if added and removed:
        action, preposition = f"Replace {_listed(removed)} with {_listed(added)}", "in"
    elif added:
        action, preposition = f"Add {_listed(added)}", "to"
    elif removed:
        action, preposition = f"Remove {_listed(removed)}", "from"
    else:
        return
    if place := place_of(files):
        yield f"{action} {preposition} {place}"
    yield action


def _public(names: list[str]) -> list[str]:
    return [name for name in names if not name.startswith("_")] or names


def _files(files: Sequence[FileChange]) -> str:
    place = place_of(files)
    if len(files) > 2 and place:
        return f"{len(files)} files in {place}"
    return _listed([basename(file.path) for file in files])


def _listed(names: Sequence[str]) -> str:
    return " and ".join(names) if len(names) <= 2 else f"{names[0]}, {names[1]} and {len(names) - 2} more"
