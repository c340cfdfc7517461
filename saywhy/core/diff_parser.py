"""Parse the text of a diff. Commits, the staged change and pasted diffs all come through here."""

import codecs
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from saywhy.core.change import MAX_PATCH_LENGTH, Change, FileChange, FileStatus, bounded_change
from saywhy.errors import SaywhyError

FILE_HEADER = "diff --git "

_BOUNDARY = f"\n{FILE_HEADER}"
_LONGEST_SECTION = 3 * MAX_PATCH_LENGTH
"""This is enough for the headers, and for the longest hunks that are kept even if every line ends in CRLF."""
_PIECE_LENGTH = 65_536
_LEFT_OUT = "too large to keep"

# These are compiled on first use, because the commit hook seldom needs them.
_QUOTED = r'"(?:[^"\\]|\\[abfnrtv"\\]|\\[0-3][0-7]{2})*+"'
_COLOUR = r"\x1b\[[0-9;]*m"
_PLAIN_HEADER = r"(?m)^--- ([^\t\n]+).*\n\+\+\+ ([^\t\n]+).*(?=\n@@ -)"
_SUBMODULE_LOG = r"(?m)^Submodule (.{1,4096}) ([0-9a-f]{4,64})\.\.\.?([0-9a-f]{4,64})\b.*(?:\n  [<>] .*)*+"
_AFTER_HUNKS = r"\n(?:-- \n)?[^-+ @\\\n]"


class DiffError(SaywhyError):
    """The text is not a diff."""


class FileSection(NamedTuple):
    """One file's part of a diff, from the names in its first line. The text of a huge part is cut short."""

    text: str
    cut_added: int = 0
    """The number of added lines that were cut off."""
    cut_removed: int = 0


def parse_diff(text: str) -> Change | None:
    """Parse a diff that someone supplies: git's output with any prefixes or colours, or a plain unified diff.

    The combined diff of a merge gives None, because it does not show what the merge changed.
    """
    text = "\n" + text.removeprefix("\ufeff").replace("\r\n", "\n")
    if not text.isascii():
        text = text.encode(errors="replace").decode()  # JSON can hold lone surrogates
    if "\n\x1b[" in text:
        text = re.sub(_COLOUR, "", text)
    if "\nSubmodule " in text:
        text = re.sub(_SUBMODULE_LOG, _submodule_section, text)
    if "\ndiff --cc " in text or "\ndiff --combined " in text:
        return None
    if _BOUNDARY not in text:
        text = re.sub(_PLAIN_HEADER, _git_header, text)
        if _BOUNDARY not in text and not text.isspace():
            raise DiffError("no file header was found; give the output of `git show --format= SHA`, or a unified diff")
    pieces = (text[start : start + _PIECE_LENGTH] for start in range(0, len(text), _PIECE_LENGTH))
    return change_from(map(_tidied, split_sections(pieces)))


def format_diff(change: Change) -> str:
    """Return the text from which `parse_diff` gives this change. A file known only by its size gets an empty hunk."""
    lines = []
    for file in change:
        old, new = file.previous_path or file.path, file.path
        lines.append(f"{FILE_HEADER}{_quoted(f'a/{old}')} {_quoted(f'b/{new}')}")
        if file.status == "renamed":
            lines += [f"rename from {_quoted(old)}", f"rename to {_quoted(new)}"]
        elif file.status != "modified":
            lines.append(f"{'new' if file.status == 'added' else 'deleted'} file mode 100644")
        if file.patch or file.added + file.removed:
            lines.append("--- " + ("/dev/null" if file.status == "added" else _quoted(f"a/{old}")))
            lines.append("+++ " + ("/dev/null" if file.status == "removed" else _quoted(f"b/{new}")))
            lines.append(file.patch or f"@@ -1,{file.removed} +1,{file.added} @@ {_LEFT_OUT}")
    return "".join(f"{line}\n" for line in lines)


def split_sections(pieces: Iterable[str]) -> Iterator[FileSection]:
    """Cut a stream of git's output into files. However long a file or a line is, only its start stays in memory."""
    section: FileSection | None = None
    unread = "\n"
    for piece in pieces:
        *complete, unread = (unread + piece).split(_BOUNDARY)
        for text in complete:
            if section:
                yield _extended(section, text)
            section = FileSection("")
        # A boundary or a line's sign may arrive with the next chunk, so a very short last line is held back.
        waiting = unread.rfind("\n", -len(_BOUNDARY))
        text, unread = (unread, "") if waiting < 0 else (unread[:waiting], unread[waiting:])
        section = section and _extended(section, text)
    if section:
        yield _extended(section, unread)


def change_from(sections: Iterable[FileSection]) -> Change:
    return bounded_change(_with_type_changes_joined(map(_file, sections)))


def _extended(section: FileSection, text: str) -> FileSection:
    if len(section.text) <= _LONGEST_SECTION:
        return FileSection(section.text + text)
    return FileSection(section.text, section.cut_added + text.count("\n+"), section.cut_removed + text.count("\n-"))


def _file(section: FileSection) -> FileChange:
    header, start, hunks = section.text.partition("\n@@ -")
    status: FileStatus = "modified"
    previous = None
    if (old := _field(header, "rename from ")) and (new := _field(header, "rename to ")):
        status, previous, path = "renamed", _unquoted(old), _unquoted(new)
    elif copy := _field(header, "copy to "):
        status, path = "added", _unquoted(copy)
    else:
        path = _path(header)
        if "\nnew file mode " in header:
            status = "added"
        elif "\ndeleted file mode " in header:
            status = "removed"
    added, removed = hunks.count("\n+") + section.cut_added, hunks.count("\n-") + section.cut_removed
    patch = start[1:] + hunks if len(section.text) <= _LONGEST_SECTION else ""
    if not added + removed and (size := hunks and re.match(rf"1,(\d{{1,9}}) \+1,(\d{{1,9}}) @@ {_LEFT_OUT}", hunks)):
        patch, removed, added = "", int(size[1]), int(size[2])
    return FileChange(path, status, patch, previous, added, removed)


def _field(header: str, name: str) -> str:
    return header.partition(f"\n{name}")[2].partition("\n")[0]


def _path(header: str) -> str:
    """Find the file's path. The first line has it twice, after configurable prefixes, and it may contain spaces."""
    names = header.partition("\n")[0]
    middle = len(names) // 2
    old, new = _unquoted(names[:middle]), _unquoted(names[middle + 1 :])
    if old != new and not ("/" in new and old.partition("/")[2] == new.partition("/")[2]):
        # The prefixes differ in length, or two files outside a repository were compared.
        named = (_field(header, sign).removesuffix("\t") for sign in ("+++ ", "--- "))
        new = _unquoted(next((name for name in named if name not in ("", "/dev/null")), names.rpartition(" ")[2]))
    return new if old == new else new.partition("/")[2] or new


def _unquoted(name: str) -> str:
    """Undo the C-style quoting that git applies to an unusual path."""
    if not name.startswith('"') or not re.fullmatch(_QUOTED, name):
        return name
    return codecs.escape_decode(name[1:-1].encode())[0].decode(errors="replace")


def _quoted(name: str) -> str:
    escaped = re.sub(r'[\x00-\x1f"\\]', lambda match: f"\\{ord(match[0]):03o}", name)
    return name if escaped == name else f'"{escaped}"'


def _with_type_changes_joined(files: Iterable[FileChange]) -> Iterator[FileChange]:
    """Merge the removal and the addition that git prints for a file that became a link. GitHub lists it once."""
    last = None
    for file in files:
        if last and last.path == file.path and (last.status, file.status) == ("removed", "added"):
            patch = "\n".join(filter(None, (last.patch, file.patch)))
            file = FileChange(file.path, "modified", patch, None, file.added, last.removed)
        elif last:
            yield last
        last = file
    if last:
        yield last


def _tidied(section: FileSection) -> FileSection:
    """Drop what follows the hunks, as in an e-mailed patch, and restore the space of each empty line of context."""
    header, start, hunks = section.text.partition("\n@@ -")
    if len(section.text) > _LONGEST_SECTION:
        return section
    hunks = re.split(_AFTER_HUNKS, hunks, maxsplit=1)[0].rstrip("\n")
    return FileSection(header + start + hunks.replace("\n\n", "\n \n").replace("\n\n", "\n \n"))


def _git_header(plain: re.Match[str]) -> str:
    old, new = map(_unquoted, plain.groups())
    mode = {old: "\nnew file mode 100644", new: "\ndeleted file mode 100644"}.get("/dev/null", "")
    path = old if new == "/dev/null" else new
    if path.startswith(("a/", "b/")) and old != new:
        path = path[2:]
    elif "/" in path and old != new and old.partition("/")[2] == new.partition("/")[2]:
        path = path.partition("/")[2]
    return f"{FILE_HEADER}{path} {path}{mode}"


def _submodule_section(log: re.Match[str]) -> str:
    """Convert what git prints under `diff.submodule=log` to the usual form."""
    path, old, new = log.groups()
    return f"{FILE_HEADER}{path} {path}\n@@ -1 +1 @@\n-Subproject commit {old}\n+Subproject commit {new}"
