"""Get the messages of given commits of one repository, by git or by the API.

Each way yields batches of commits. A commit that is in none of them is gone from the server.
"""

import contextlib
import itertools
import re
import tempfile
from collections.abc import Iterator, Sequence

from saywhy import git
from saywhy.errors import SaywhyError
from saywhy.github.history import History, Unreadable

Messages = dict[str, str]
"""By SHA."""

_REFUSED = re.compile(r"not our ref|unadvertised object|no such remote ref|couldn't find remote ref")
_BARREN_PAGES = 3


class Unreachable(Exception):
    """The repository cannot be read, so nothing is known of its commits."""


def by_git(url: str, shas: Sequence[str]) -> Iterator[Messages]:
    """Fetch by SHA, since a pull request's commits are on no branch once it is squashed."""
    with tempfile.TemporaryDirectory(prefix="saywhy-") as folder, contextlib.chdir(folder):
        algorithm = "sha256" if len(shas[0]) == 64 else "sha1"
        git.git("init", "--quiet", "--bare", "--template=", f"--object-format={algorithm}")
        git.git("remote", "add", "--", "origin", url)
        fetched = _fetch(list(shas))
        found: Messages = {}
        for start in range(0, len(fetched), 500):
            commits = git.read_commits(["--no-walk", *fetched[start : start + 500]])
            found |= {commit.sha: commit.message for commit in commits if commit.sha}
    yield found


def _fetch(shas: list[str]) -> list[str]:
    """The commits alone, with no parents and no files. One that is gone makes the server refuse them all."""
    while shas:
        try:
            git.git(
                *("fetch", "--quiet", "--no-tags", "--no-auto-gc", "--depth=1", "--filter=tree:0", "--stdin"),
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


def by_api(history: History, repo: str, shas: Sequence[str]) -> Iterator[Messages]:
    """Page through the history while that is cheaper than a request for each commit, then ask for the rest."""
    wanted = dict.fromkeys(shas)
    try:
        saved = _BARREN_PAGES  # requests saved so far, with some credit to start on
        for number in itertools.count(1):
            if saved <= 0 or not wanted:
                break
            page = history.commits(repo, None, number)
            found = {commit.sha: commit.message for commit in page.commits if commit.sha in wanted}
            for sha in found:
                del wanted[sha]
            yield found
            saved += len(found) - 1
            if page.is_last:
                break
        for sha in wanted:
            if (message := history.message(repo, sha)) is not None:
                yield {sha: message}
    except Unreadable as error:
        raise Unreachable(str(error)) from None
