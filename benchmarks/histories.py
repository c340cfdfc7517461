"""A repository to time commands in: a copy of a real clone, or one with made-up commits."""

import bisect
import subprocess
from pathlib import Path
from typing import NamedTuple


class Range(NamedTuple):
    """The commits that `main` has and `base` lacks."""

    base: str
    commits: int

    def __str__(self) -> str:
        return f"{self.base}..main"


class Sample(NamedTuple):
    sha: str
    message: str
    diff: str


class History(NamedTuple):
    """A checkout of the branch `main`."""

    folder: Path

    def git(self, *arguments: str | Path) -> str:
        return subprocess.check_output(["git", "-C", self.folder, *arguments]).decode(errors="replace")

    def copy(self, folder: Path, revision: str = "HEAD") -> "History":
        """Return a clone with `main` at this revision. It shares the objects, and never writes to the original."""
        sha = self.git("rev-parse", "--verify", revision).strip()
        self.git("clone", "--quiet", "--shared", "--no-checkout", ".", folder)
        History(folder).git("checkout", "--quiet", "--force", "-B", "main", sha)
        return History(folder)

    def latest(self, commits: int) -> Range:
        """Return the shortest range with at least this many commits, or else the longest that there is.

        A merge brings all of its branch's commits, so the range can hold more.
        """

        def count(base: str) -> int:
            return int(self.git("rev-list", "--count", f"{base}..main"))

        bases = self.git("rev-list", "--first-parent", "main").split()
        base = bases[min(bisect.bisect_left(bases, commits, key=count), len(bases) - 1)]
        return Range(base, count(base))

    def samples(self, most: int) -> list[Sample]:
        """Return the latest commits that have one parent, each with its diff."""
        options = ["--min-parents=1", "--max-parents=1", f"--max-count={most}", "--patch", "--no-textconv"]
        fields = iter(self.git("log", *options, "--format=%x00\n%H%x00\n%B%x00", "main").split("\0\n")[1:])
        return [Sample(sha, message.strip(), diff) for sha, message, diff in zip(*[fields] * 3, strict=True)]
