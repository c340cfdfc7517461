"""What a commit changed, in one form for git, GitHub's API and a pasted diff, so that all get the same verdict."""

import re
from collections.abc import Callable, Iterable, Sequence
from heapq import heappop, heappush
from typing import Literal, NamedTuple

from saywhy.core.commit import Commit

FileStatus = Literal["added", "removed", "modified", "renamed"]

MAX_PATCH_LENGTH = 60_000
"""A file whose hunks hold more characters counts by its path and size alone."""
MAX_CHANGE_LENGTH = 600_000
"""Past this many characters in all, the files with the longest hunks count by their path and size alone."""

_CARRIAGE_RETURNS = re.compile(r"(?<!\r)\r++(?=\n|\Z)")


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
"""Gives the change of each commit, in order."""


def bounded_change(files: Iterable[FileChange]) -> Change:
    """Sort the files by path, give their hunks plain line ends, and drop the hunks that are past the limits."""
    kept: list[FileChange] = []
    longest_first: list[tuple[int, str, int]] = []
    longest, length = MAX_PATCH_LENGTH, 0
    for file in files:
        patch = file.patch
        if "\r" in patch:
            patch = _CARRIAGE_RETURNS.sub("", patch)
        patch = patch.removesuffix("\n")
        if len(patch) > longest:
            patch = ""
        heappush(longest_first, (-len(patch), file.path, len(kept)))
        kept.append(file if patch == file.patch else file._replace(patch=patch))
        length += len(patch)
        while longest_first and (length > MAX_CHANGE_LENGTH or -longest_first[0][0] > longest):
            index = heappop(longest_first)[2]
            length -= len(kept[index].patch)
            longest = min(longest, len(kept[index].patch) - 1)  # so that the order of the files makes no difference
            kept[index] = kept[index]._replace(patch="")
    return tuple(sorted(kept, key=lambda file: file.path))


def change_size(change: Change | None) -> int:
    """Return roughly how many characters of memory the change takes."""
    return sum(len(file.patch) + len(file.path) + 200 for file in change or ())
