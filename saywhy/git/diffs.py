"""Read what local commits changed, as evidence for the judge."""

import os
import subprocess
from collections.abc import Iterable

from saywhy import git
from saywhy.core.change import FileChange, FileStatus
from saywhy.core.commit import Commit
from saywhy.core.evidence import Evidence

MAX_DIFF_BYTES = 2_000_000
"""Of a larger diff only the file names are kept."""

_ANSWERS_A_PROCESS = 256
_STATUSES: dict[str, FileStatus] = {"A": "added", "D": "removed", "R": "renamed"}
_NAMES = ("-r", "-z", "--raw", "--find-renames", "-l200")
_PATCHES = ("--patch", "--unified=0", "--no-ext-diff", "--no-textconv")


class CommitDiffs:
    """The `evidence` of `judge` for commits here. One git process, started on first use, answers for all."""

    def __init__(self, *, patches: bool = True) -> None:
        self._options = _NAMES + _PATCHES if patches else _NAMES
        self._answers = 0
        self._process: subprocess.Popen[bytes] | None = None
        # git diff-tree repeats any line of its input that is not a commit, which marks the end of an answer.
        self._end = f"end {os.urandom(16).hex()}\n".encode()

    def __call__(self, commit: Commit) -> Evidence:
        if self._process is None:
            # The oldest commit of a shallow clone looks like a first commit, but did not add every file.
            root = ["--root"] * (git.ask("rev-parse", "--is-shallow-repository") == "false")
            command = ("diff-tree", "--stdin", "--no-commit-id", *root, *self._options)
            self._process = git.start(*command, stderr=subprocess.DEVNULL)
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(f"{commit.sha}\n".encode() + self._end)
        self._process.stdin.flush()
        evidence = Evidence(files=_parse(self._process.stdout, self._end))
        self._answers += 1
        # It dies on an object that a partial clone lacks, and keeps every tree that it has read.
        if self._process.poll() is not None or self._answers % _ANSWERS_A_PROCESS == 0:
            self.close()
        return evidence

    def close(self) -> None:
        if self._process:
            self._process.communicate()
            self._process = None


def staged_evidence(commit: Commit) -> Evidence:
    """The `evidence` of `judge` in the commit-msg hook: what is about to be committed."""
    if git.work_tree() is None:
        return Evidence()
    if git.ask("rev-parse", "--verify", "--quiet", "HEAD") is None:
        empty_tree = git.ask("hash-object", "-t", "tree", "--stdin")
        return Evidence(files=_staged_since(empty_tree) if empty_tree else ())
    return Evidence(files=_staged_since("HEAD") or (_staged_since("HEAD^") if _is_amending() else ()))


def _staged_since(revision: str) -> tuple[FileChange, ...]:
    with git.start("diff-index", "--cached", *_NAMES, *_PATCHES, revision, "--", stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        return _parse(process.stdout, None)


def _is_amending() -> bool:
    """Git does not tell its hooks, but an amend keeps the author's date."""
    date = os.environ.get("GIT_AUTHOR_DATE")
    return bool(date and git.ask("log", "-1", "--no-show-signature", "--date=raw", "--format=@%ad") == date)


def _parse(lines: Iterable[bytes], end: bytes | None) -> tuple[FileChange, ...]:
    kept, size = [], 0
    for line in lines:
        if size <= MAX_DIFF_BYTES:
            kept.append(line.removesuffix(end or b""))
        size += len(line)
        if end and line.endswith(end):
            break
    names, _, patch = b"".join(kept).decode(errors="replace").partition("\0\0")
    fields = iter(names.rstrip("\0").split("\0") if names else ())
    files = []
    for header in fields:
        status = _STATUSES.get(header.rpartition(" ")[2][:1], "modified")
        previous = next(fields, "") if status == "renamed" else None
        files.append(FileChange(next(fields, ""), status, previous_path=previous))
    patches = f"\n{patch}".split("\ndiff --git ")[1:]
    if size > MAX_DIFF_BYTES or len(patches) != len(files):
        return tuple(files)
    return tuple(
        file._replace(patch="".join(text.partition("@@ -")[1:])) for file, text in zip(files, patches, strict=True)
    )
