"""The commit that git is about to make, as seen from a commit-msg hook. Git does not tell a hook of an amend."""

import os
import subprocess
import time
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from saywhy import git
from saywhy.core.change import Change
from saywhy.git.diffs import staged_change

_MOST_ANCESTORS = 8
_RECENT_SECONDS = 60


class PendingCommit(NamedTuple):
    parents: tuple[str, ...] | None = ("HEAD",)
    """None where it may or may not be an amend."""

    @property
    def is_amend(self) -> bool:
        return self.parents not in (None, ("HEAD",))

    def change(self) -> Change | None:
        """Its whole change. With nothing staged it is not known, because the message may be meant for any commit."""
        if self.parents is None or len(self.parents) > 1:
            return None
        if self.parents and (change := staged_change(self.parents[0])) is not None:
            return change or None
        if self.parents and git.ask("rev-parse", "--verify", "--quiet", "HEAD"):
            return None
        empty_tree = git.ask("hash-object", "-t", "tree", "--stdin")
        return (staged_change(empty_tree) or None) if empty_tree else None


def pending_commit() -> PendingCommit:
    """Detect an amend from git's command line, or else from the author's date, which an amend keeps."""
    date = os.environ.get("GIT_AUTHOR_DATE", "").removeprefix("@")
    arguments = _git_arguments() if date else []
    if arguments is not None and not _has_option(arguments, "--amend"):
        return PendingCommit()
    headers = (git.ask("cat-file", "commit", "HEAD") or "").partition("\n\n")[0].split("\n")
    keeps_date = any(line.startswith("author ") and line.endswith(f"> {date}") for line in headers)
    if arguments is not None:
        is_sure = keeps_date or _has_option(arguments, "--reset-author") or _has_option(arguments, "--date")
    elif keeps_date:
        # A new commit has the same date if it is made in the same second.
        is_sure = time.time() - int(date.partition(" ")[0]) > _RECENT_SECONDS
    else:
        return PendingCommit()
    parents = tuple(line.removeprefix("parent ") for line in headers if line.startswith("parent "))
    return PendingCommit(parents if is_sure else None)


def cleanup_option() -> str | None:
    """Return the mode that `--cleanup` sets on the command line of the git that runs the hook."""
    arguments = (_git_arguments() or []) if "GIT_INDEX_FILE" in os.environ else []
    modes = (
        argument.partition("=")[2] or following
        for argument, following in pairwise([*arguments, ""])
        if _has_option([argument], "--cleanup")
    )
    return next(modes, None)


def _has_option(arguments: list[str], option: str) -> bool:
    """Return whether an option is given. Git accepts any unambiguous prefix of its name."""
    return any(len(name := argument.partition("=")[0]) >= 4 and option.startswith(name) for argument in arguments)


@cache
def _git_arguments() -> list[str] | None:
    """Return the command line of the nearest git among this process's ancestors, or None if none is visible."""
    process = os.getppid()
    try:
        for _ in range(_MOST_ANCESTORS):
            process, arguments = _parent_and_arguments(process)
            if Path(arguments[0]).name in ("git", "git-commit"):
                return arguments
    except (OSError, ValueError, IndexError):
        pass
    return None


def _parent_and_arguments(process: int) -> tuple[int, list[str]]:
    if Path("/proc/self/stat").exists():
        status, command = (Path(f"/proc/{process}/{name}").read_text(errors="replace") for name in ("stat", "cmdline"))
        return int(status.rpartition(")")[2].split()[1]), command.split("\0")
    listing = subprocess.run(["ps", "-ww", "-o", "ppid=", "-o", "args=", "-p", str(process)], capture_output=True)
    parent, *arguments = listing.stdout.decode(errors="replace").split()
    return int(parent), arguments
