"""Read what local commits changed."""

import os
import re
import subprocess
from collections.abc import Iterable, Sequence

from saywhy import git
from saywhy.core.change import Change
from saywhy.core.commit import Commit
from saywhy.core.diff_parser import parse_diff

_OPTIONS = ("-r", "--find-renames", "-l200", "--patch", "--unified=3", "--no-ext-diff", "--no-textconv")
_COMMIT_LINE = re.compile(r"(?m)^[0-9a-f]{40,64}$")


def commit_changes(commits: Sequence[Commit]) -> Iterable[Change | None]:
    """The `changes` of `judge` for commits of this repository."""
    # The oldest commit of a shallow clone looks like a first commit, but did not add every file.
    shallow = git.ask("rev-parse", "--is-shallow-repository") != "false"
    shas = "".join(f"{commit.sha}\n" for commit in commits)
    process = git.start("diff-tree", "--stdin", "--always", "--root", *_OPTIONS, stderr=subprocess.DEVNULL)
    texts = _COMMIT_LINE.split(process.communicate(shas.encode())[0].decode(errors="replace"))[1:]
    if process.returncode or len(texts) != len(commits):
        return [None] * len(commits)
    return [
        None if shallow and not commit.parents else parse_diff(text)
        for commit, text in zip(commits, texts, strict=True)
    ]


def change_between(base: str, head: str) -> Change | None:
    """What differs between two commits, which is the change of a squash."""
    return _change("diff-tree", base, head)


def staged_change() -> Change | None:
    """What is about to be committed."""
    if git.work_tree() is None:
        return None
    if git.ask("rev-parse", "--verify", "--quiet", "HEAD") is None:
        return _change("diff-index", "--cached", git.git("hash-object", "-t", "tree", "--stdin"))
    staged = _change("diff-index", "--cached", "HEAD")
    return staged or (_change("diff-index", "--cached", "HEAD^") if _is_amending() else None)


def _change(command: str, *revisions: str) -> Change | None:
    text = git.ask(command, *_OPTIONS, *revisions, "--")
    return None if text is None else parse_diff(text)


def _is_amending() -> bool:
    """Git does not tell its hooks, but an amend keeps the author's date."""
    date = os.environ.get("GIT_AUTHOR_DATE")
    return bool(date and git.ask("log", "-1", "--no-show-signature", "--date=raw", "--format=@%ad") == date)
