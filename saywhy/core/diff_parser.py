"""Parse the text of a diff, as `git show --format=` prints it."""

import codecs
import re

from saywhy.core.change import Change, FileChange, FileStatus, bounded_change

_RENAME = re.compile(r"^rename from (.*)\nrename to (.*)$", re.MULTILINE)


def parse_diff(text: str) -> Change:
    return bounded_change(map(_file, f"\n{text}".split("\ndiff --git ")[1:]))


def _file(section: str) -> FileChange:
    header, start, hunks = section.partition("\n@@ -")
    names = header.partition("\n")[0]
    # Both names are the same unless the file was renamed, so the second one starts in the middle.
    path, previous = _unquoted(names[len(names) // 2 + 1 :]).removeprefix("b/"), None
    status: FileStatus = "modified"
    if rename := _RENAME.search(header):
        status, previous, path = "renamed", _unquoted(rename[1]), _unquoted(rename[2])
    elif "\nnew file mode " in header:
        status = "added"
    elif "\ndeleted file mode " in header:
        status = "removed"
    return FileChange(path, status, start[1:] + hunks, previous, hunks.count("\n+"), hunks.count("\n-"))


def _unquoted(name: str) -> str:
    """Git quotes an unusual path as a string in C."""
    if not name.startswith('"'):
        return name
    return codecs.escape_decode(name[1:-1].encode())[0].decode(errors="replace")
