"""Read the files that `saywhy check` takes: a commit-msg hook's file, and JSON Lines."""

import functools
import io
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from saywhy import git
from saywhy.cli.configs import read_file
from saywhy.core.change import Change, change_size
from saywhy.core.commit import Commit
from saywhy.core.diff_parser import DiffError, parse_diff
from saywhy.core.evidence import DESCRIPTION, MAX_SOURCE_LENGTH, Evidence, Source
from saywhy.core.message import MAX_MESSAGE_LENGTH
from saywhy.errors import SaywhyError
from saywhy.git.message_file import MessageFile
from saywhy.git.pending import PendingCommit, cleanup_option

MAX_LINE_LENGTH = 16_000_000
"""The limit on one line of JSON Lines, which holds a message and perhaps its diff."""


class DescribedCommit(Commit):
    """A message that arrived with its diff, or with the description of its pull request."""

    description: str = ""
    change: Change | None = None


def read_message_file(path: Path) -> MessageFile:
    # This cuts off only the diff below the scissors line, or a message that the judge refuses as too long.
    return MessageFile(read_file(path, 4 * MAX_MESSAGE_LENGTH + 4), cleanup_option())


def commit_in_progress(text: str, path: Path, pending: PendingCommit) -> Commit:
    """Return the commit that git will make, as far as a commit-msg hook can know it."""
    is_merge = (path.parent / "MERGE_HEAD").exists() or len(pending.parents or ()) > 1
    name, email = os.environ.get("GIT_AUTHOR_NAME", ""), os.environ.get("GIT_AUTHOR_EMAIL", "")
    return Commit(text, parents=2 if is_merge else None, author=name, email=email, bot=git.is_bot(name, email))


def read_jsonl(name: str) -> Iterator[Commit]:
    source = "standard input" if name == "-" else name
    try:
        with io.TextIOWrapper(sys.stdin.buffer if name == "-" else Path(name).open("rb"), "utf-8-sig") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH + 1), ""), start=1):
                if line.strip():
                    yield _commit_from(line, f"{source}, line {number}")
    except OSError as error:
        raise SaywhyError(f"Cannot read {source}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SaywhyError(f"{source} is not UTF-8 text; unpack it, or save it as UTF-8.") from None


def local_evidence() -> Callable[[Commit], Evidence]:
    """Return the `evidence` for commits of this repository. It runs git once, and only if a suggestion needs it."""
    subjects = functools.cache(git.recent_subjects)
    return lambda _: Evidence(recent_subjects=subjects())


def described_evidence(commit: Commit) -> Evidence:
    if isinstance(commit, DescribedCommit) and commit.description:
        return Evidence(sources=(Source(DESCRIPTION, commit.description),))
    return Evidence()


def described_changes(commits: Sequence[Commit]) -> list[Change | None]:
    return [commit.change if isinstance(commit, DescribedCommit) else None for commit in commits]


def described_size(commit: Commit) -> int:
    """Return roughly how many characters it holds. A diff is discounted, so that batches of usual commits stay full."""
    return len(commit.message) + change_size(described_changes([commit])[0]) // 16


def _commit_from(line: str, where: str) -> Commit:
    if len(line) > MAX_LINE_LENGTH:
        raise SaywhyError(f"{where}: it is over the limit of {MAX_LINE_LENGTH:,} characters.")
    try:
        record = json.loads(line)
    except (ValueError, RecursionError, MemoryError):
        record = None
    if not isinstance(record, dict):
        raise SaywhyError(f'{where}: each line must be one JSON object, such as {{"message": "..."}}.')
    fields = {key.strip().lower(): value for key, value in record.items()}
    message, description, sha = fields.get("message"), fields.get("description") or "", fields.get("sha")
    if not isinstance(message, str):
        raise SaywhyError(f'{where}: "message" is missing, or is not text.')
    if not isinstance(description, str):
        raise SaywhyError(f'{where}: "description" is not text.')
    commit = DescribedCommit(message, sha if isinstance(sha, str) else None)
    commit.description = description[:MAX_SOURCE_LENGTH]
    if (diff := fields.get("diff")) is not None:
        if not isinstance(diff, str):
            raise SaywhyError(f'{where}: "diff" is not text.')
        try:
            commit.change = parse_diff(diff)
        except DiffError as error:
            raise SaywhyError(f'{where}: "diff" is not a diff: {error}.') from None
    return commit
