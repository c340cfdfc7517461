"""Fetch the messages and diffs of given commits of one repository, by git or by the API.

Both ways yield batches of commits. A commit that is in no batch no longer exists on the server.
"""

import contextlib
import itertools
import re
import tempfile
from collections.abc import Generator, Sequence
from typing import NamedTuple

from saywhy import git
from saywhy.core.change import Change
from saywhy.errors import SaywhyError
from saywhy.git.diffs import commit_changes
from saywhy.github.history import HistoryReader, Unreadable


class Fetched(NamedTuple):
    message: str
    change: Change | None


Batch = dict[str, Fetched]
"""Commits by their SHA."""

_REFUSED = re.compile(r"not our ref|unadvertised object|no such remote ref|couldn't find remote ref")
_SPARE_PAGES = 3
_BATCH_SIZE = 200
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-auto-gc", "--stdin")
_NO_BLOB_MODES = ("000000", "160000")
"""An absent file, and a submodule."""


class Unreachable(Exception):
    """The repository cannot be read, so nothing is known about its commits."""


def by_git(url: str, shas: Sequence[str], diffs: bool) -> Generator[Batch, None, None]:
    """Fetch commits by SHA, because a pull request's commits are on no branch once it is squashed."""
    with tempfile.TemporaryDirectory(prefix="saywhy-") as folder, contextlib.chdir(folder):
        algorithm = "sha256" if len(shas[0]) == 64 else "sha1"
        git.git("init", "--quiet", "--bare", "--template=", f"--object-format={algorithm}")
        git.git("remote", "add", "--", "origin", url)
        fetched = _fetch(list(shas), ("--depth=2", "--filter=blob:none") if diffs else ("--depth=1", "--filter=tree:0"))
        if diffs and fetched:
            _fetch_changed_files(fetched)
        for start in range(0, len(fetched), _BATCH_SIZE):
            commits = list(git.read_commits(["--no-walk", *fetched[start : start + _BATCH_SIZE]]))
            changes = commit_changes(commits) if diffs else [None] * len(commits)
            yield {
                str(commit.sha): Fetched(commit.message, change)
                for commit, change in zip(commits, changes, strict=True)
            }


def _fetch_changed_files(shas: Sequence[str]) -> None:
    """Fetch all the files in one request. Git would otherwise make a request for each commit as it makes the diff."""
    listing = git.git("diff-tree", "--stdin", "-r", "--root", "--raw", "--no-renames", input="\n".join(shas) + "\n")
    rows = (line[1:].split()[:4] for line in listing.split("\n") if line.startswith(":"))
    blobs = {row[side + 2] for row in rows for side in (0, 1) if row[side] not in _NO_BLOB_MODES}
    if blobs:
        with contextlib.suppress(git.GitError):  # a server that cannot filter has sent them already
            git.git(
                "-c",
                "fetch.negotiationAlgorithm=noop",
                *_FETCH,
                "--filter=blob:none",
                "origin",
                input="\n".join(blobs) + "\n",
            )


def _fetch(shas: list[str], options: Sequence[str]) -> list[str]:
    """Fetch the commits, and return those that the server has. One missing commit makes it refuse the whole request."""
    while shas:
        try:
            git.git(
                *_FETCH,
                *options,
                "origin",
                input="".join(f"{sha}\n" for sha in shas),
            )
        except SaywhyError as error:
            if not _REFUSED.search(str(error)):
                raise Unreachable(str(error)) from None
            rest = [sha for sha in shas if sha not in str(error)]
            if len(rest) == len(shas):
                raise Unreachable(str(error)) from None
            shas = rest
        else:
            break
    return shas


def by_api(history: HistoryReader, repo: str, shas: Sequence[str], diffs: bool) -> Generator[Batch, None, None]:
    """Page through the history while that is cheaper than a request for each commit, then request the rest."""
    wanted = dict.fromkeys(shas)

    def fetched(sha: str, message: str) -> Fetched:
        return Fetched(message, history.change(repo, sha) if diffs else None)

    try:
        saved = _SPARE_PAGES  # This counts the requests saved so far, and starts with a small allowance.
        for number in itertools.count(1):
            if saved <= 0 or not wanted:
                break
            page = history.commits(repo, None, number)
            found = {commit.sha: fetched(commit.sha, commit.message) for commit in page.commits if commit.sha in wanted}
            for sha in found:
                del wanted[sha]
            yield found
            saved += len(found) - 1
            if page.is_last:
                break
        for sha in wanted:
            if (message := history.message(repo, sha)) is not None:
                yield {sha: fetched(sha, message)}
    except Unreadable as error:
        raise Unreachable(str(error)) from None
