"""A repository to time commands in: a copy of a real clone, or one with made-up commits."""

import bisect
import itertools
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

_SEPARATOR = b"\0\n"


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

    def samples(self, most: int) -> Iterator[Sample]:
        """Yield the latest commits that have one parent, each with its diff. A long history's diffs fill gigabytes."""
        options = ["--min-parents=1", "--max-parents=1", f"--max-count={most}", "--patch", "--no-textconv"]
        command = ["git", "-C", self.folder, "log", *options, "--format=%x00%n%H%n%x00%n%B%n%x00", "main", "--"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as git:
            fields = itertools.islice(_fields(git.stdout), 1, None)
            for sha, message, diff in zip(fields, fields, fields, strict=False):
                yield Sample(sha.strip(), message.strip(), diff)
        if git.returncode:
            raise subprocess.CalledProcessError(git.returncode, command)


def _fields(lines: Iterable[bytes]) -> Iterator[str]:
    """Split at the lines that hold only NUL. No line of a message or a diff is like that."""
    field: list[bytes] = []
    for line in itertools.chain(lines, [_SEPARATOR]):
        if line == _SEPARATOR:
            yield b"".join(field).decode(errors="replace")
            field = []
        else:
            field.append(line)
