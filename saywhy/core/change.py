"""What a commit changed, in one form for git, GitHub's API and a pasted diff, so that all get the same verdict."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from saywhy.core.commit import Commit

FileStatus = Literal["added", "removed", "modified", "renamed"]

MAX_PATCH_LENGTH = 60_000
"""A file whose hunks hold more characters counts by its path and size alone."""
MAX_CHANGE_LENGTH = 600_000
"""Hunks are kept in the order of their paths, as long as they fit in this many characters."""


class FileChange(NamedTuple):
    path: str
    status: FileStatus
    patch: str = ""
    """The hunks of a unified diff with three lines of context. It is empty for a binary or a huge file."""
    previous_path: str | None = None
    added: int = 0
    """The number of added lines, which is known even where the hunks are not."""
    removed: int = 0

    def lines(self, sign: Literal["+", "-"]) -> list[str]:
        """Return the added or the removed lines, without their sign."""
        return [line[1:] for line in self.patch.split("\n") if line.startswith(sign)]


Change = tuple[FileChange, ...]
"""Every file that a commit changed. An empty commit has none; a change that is not known is None."""

ChangeReader = Callable[[Sequence[Commit]], Iterable[Change | None]]
"""Gives the change of each commit, in order. If it reads in the background, the model works in the meantime."""


def bounded_change(files: Iterable[FileChange]) -> Change:
    """Sort the files by path, and drop the hunks that are past the limits."""
    kept, room = [], MAX_CHANGE_LENGTH
    for file in sorted(files, key=lambda file: file.path):
        patch = file.patch.removesuffix("\n")
        if len(patch) > min(room, MAX_PATCH_LENGTH):
            patch = ""
        room -= len(patch)
        kept.append(file._replace(patch=patch))
    return tuple(kept)
