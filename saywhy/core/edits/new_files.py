"""Say what a new file holds, for a subject such as "Create build.yml" that already names the file."""

import re
from posixpath import basename, splitext

from saywhy.core.change import FileChange
from saywhy.core.edits.blocks import defined_name, indent_of
from saywhy.core.edits.edit import is_name, is_plain_path, is_title, listed
from saywhy.core.file_kinds import SOURCE_SUFFIXES, file_kind

_JOB = re.compile(r"  ([\w-]+):\s*")
_TOP_LEVEL_STATEMENT = re.compile(r"(?:if|for|while|case|echo|with) (?!__name__)")
"""A script that has these does its work outside its functions."""
_MOST_NAMES = 3


def new_file_subject(file: FileChange) -> str | None:
    """Return a subject that names the jobs, the sections or the definitions, where the file has only a few."""
    lines = [line.rstrip() for line in file.lines("+")]
    if file.status != "added" or not is_plain_path(file.path) or len(lines) < file.added:
        return None
    name, suffix = basename(file.path), file.path.rpartition(".")[2].lower()
    if file_kind(file.path) == "ci" and "jobs:" in lines:
        jobs = [job[1] for job in map(_JOB.fullmatch, lines[lines.index("jobs:") :]) if job and is_name(job[1])]
        noun = "job" if len(jobs) == 1 else "jobs"
        return f"Add {name} with the {listed(jobs)} {noun}" if 0 < len(jobs) <= _MOST_NAMES else None
    if suffix == "md" and lines and lines[0].startswith("# ") and is_title(title := lines[0][2:]):
        return f'Add the "{title}" page as {name}'
    if suffix in SOURCE_SUFFIXES and not any(map(_TOP_LEVEL_STATEMENT.match, lines)):
        names = [defined for defined in _outermost(lines, splitext(name)[0]) if not defined.startswith("_")]
        return f"Add {name} with {listed(names)}" if 0 < len(names) <= _MOST_NAMES else None
    return None


def _outermost(lines: list[str], stem: str) -> list[str]:
    """Leave out a class that is named like its file, and return its members."""
    found = [(indent_of(line), name) for line in lines if (name := defined_name(line))]
    found = [(depth, name) for depth, name in found if name.lower() != stem.replace("_", "").lower()]
    least = min((depth for depth, _ in found), default=0)
    return list(dict.fromkeys(name for depth, name in found if depth == least))
