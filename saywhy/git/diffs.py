"""Read what local commits changed. The result does not depend on the user's git config."""

import contextlib
import io
import os
import subprocess
from collections.abc import Iterator, Sequence
from queue import Queue

from saywhy import git
from saywhy.background import Background
from saywhy.core.change import Change
from saywhy.core.commit import Commit
from saywhy.core.diff_parser import FILE_HEADER, FileSection, change_from, split_sections

# Git's plumbing ignores most of the config. These are the settings that it does read, at their defaults.
_SETTINGS = (
    *("-c", f"core.attributesFile={os.devnull}"),
    *("-c", "core.bigFileThreshold=128m"),  # a larger file is not loaded, and counts as binary
    *("-c", "diff.suppressBlankEmpty=false"),
)
_OPTIONS = (
    *("-r", "--patch", "--unified=3", "--find-renames", "-l1000", "--diff-algorithm=myers", "--indent-heuristic"),
    *("--ignore-submodules=none", "--no-ext-diff", "--no-textconv"),
)
_END = "end"
_PIECE_LENGTH = 65_536
_PIECES_AHEAD = 256


class _DiffProcess:
    """A git process that prints a diff. It gets only a bounded amount ahead of its reader."""

    def __init__(self, command: str, *args: str, input: str = "") -> None:
        environment = {name: value for name, value in os.environ.items() if name != "GIT_DIFF_OPTS"}
        self._process = git.start(*_SETTINGS, command, *_OPTIONS, *args, stderr=subprocess.DEVNULL, env=environment)
        self._queue: Queue[str] = Queue(_PIECES_AHEAD)
        self._pieces = iter(self._queue.get, "")
        self.sections = split_sections(self._pieces)
        Background(lambda: self._write(input), daemon=True)
        Background(self._read, daemon=True)

    def stop(self) -> None:
        self._process.kill()
        for _ in self._pieces:
            pass
        self._process.wait()

    def change(self) -> Change | None:
        """Return all of the output as one change, or None if git failed."""
        change = change_from(self.sections)
        return None if self._process.wait() else change

    def _write(self, text: str) -> None:
        assert self._process.stdin
        with contextlib.suppress(BrokenPipeError), self._process.stdin as stream:
            stream.write(text.encode())

    def _read(self) -> None:
        assert self._process.stdout
        try:
            with io.TextIOWrapper(self._process.stdout, "utf-8", "replace", newline="\n") as text:
                while piece := text.read(_PIECE_LENGTH):
                    self._queue.put(piece)
        finally:
            self._queue.put("")


def commit_changes(commits: Sequence[Commit]) -> Iterator[Change | None]:
    """Read the changes of local commits for `judge`. Git starts at once, and works in the background."""
    shas = [commit.sha if _has_own_change(commit) else None for commit in commits]
    return _changes(shas, _start(shas))


def change_between(base: str, head: str) -> Change | None:
    """Return the difference between two commits, which is the change of a squash."""
    return _DiffProcess("diff-tree", base, head, "--").change()


def staged_change(parent: str = "HEAD") -> Change | None:
    """Return what the index changes in a commit or a tree, or None outside a repository or without that commit."""
    return _DiffProcess("diff-index", "--cached", "--ita-invisible-in-index", parent, "--").change()


def _has_own_change(commit: Commit) -> bool:
    """Return False for a merge, and for the oldest commit of a shallow clone, which only seems to add every file."""
    if commit.parents == 0 and commit.sha:
        return not git.has_parent(commit.sha)
    return (commit.parents or 1) == 1


def _start(shas: Sequence[str | None]) -> _DiffProcess:
    # Git repeats each line of its input that is not a commit. Such a line ends a commit's diff as a section of its own.
    lines = "".join(f"{sha}\n{FILE_HEADER}{_END}\n" for sha in shas if sha)
    return _DiffProcess("diff-tree", "--stdin", "--no-commit-id", "--root", input=lines)


def _changes(shas: Sequence[str | None], diff: _DiffProcess) -> Iterator[Change | None]:
    try:
        for index, sha in enumerate(shas):
            try:
                change = change_from(_commit_sections(diff)) if sha else None
            except EOFError:  # git died, as it does on a file that a partial clone lacks and cannot fetch
                diff.stop()
                change, diff = None, _start(shas[index + 1 :])
            yield change
    finally:
        diff.stop()


def _commit_sections(diff: _DiffProcess) -> Iterator[FileSection]:
    for section in diff.sections:
        if section.text.rstrip() == _END:
            return
        yield section
    raise EOFError
