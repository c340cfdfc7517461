"""Read commits from the repository in the current folder."""

import re
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

from saywhy.core.batches import batches, bounded_list
from saywhy.core.commit import Commit
from saywhy.core.evidence import RECENT_SUBJECTS
from saywhy.core.message import MAX_MESSAGE_LENGTH
from saywhy.errors import SaywhyError

_FIELDS = ("%H", "%P", "%an", "%ae")
# Commits are read in batches, because one git log of a long history would hold every message in memory.
_COMMITS_AT_ONCE = 2048
_MOST_BYTES = 5 * MAX_MESSAGE_LENGTH
_RANGE = re.compile(r"(.*?)\.{2,3}(.*)")
_PARENT_OF = re.compile(r"(.+)[~^]1?")
_DEEPEN = "Deepen it with `git fetch --unshallow`; in GitHub Actions, give actions/checkout `fetch-depth: 0`."


class GitError(SaywhyError):
    pass


def start(*args: str, stderr: int = subprocess.PIPE, env: Mapping[str, str] | None = None) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(["git", *args], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr, env=env)
    except FileNotFoundError:
        raise GitError("git is not installed, or not on the PATH.") from None


def git(*args: str, input: str | None = None) -> str:
    """Run git and return its output without the final newline."""
    process = start(*args)
    output, errors = process.communicate(input.encode() if input else None)
    if process.returncode:
        raise _failure(args[0], errors)
    return output.decode(errors="replace").removesuffix("\n")


def ask(*args: str) -> str | None:
    """Run git for a question to which a failure means no."""
    try:
        return git(*args)
    except GitError:
        return None


def work_tree() -> Path | None:
    """Return the top folder of the checkout that holds the current folder."""
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), None)


def resolve_range(text: str | None) -> list[str]:
    """Return the arguments with which `read_commits` lists a whole range, or raise an error that says why it cannot.

    None means the last commit. `A..B` and `A...B` are the commits that B has and A lacks, `A^!` is one commit, and one
    revision is all of its history, as for git log.
    """
    shallow = git("rev-parse", "--is-shallow-repository") == "true"
    if text is None or text.endswith("^!"):
        return ["--max-count=1", _commit(text[:-2] if text else "HEAD", shallow)]
    ends = _RANGE.fullmatch(text)
    last = _commit((ends[2] if ends else text) or "HEAD", shallow)
    first = None if not ends or _is_before_root(ends[1]) else _commit(ends[1] or "HEAD", shallow)
    revisions = [last, f"^{first}"] if first else [last]
    if first and not ask("merge-base", first, last):
        cause = f"This clone is shallow. {_DEEPEN}" if shallow else f"To check all of one, name it alone: {last[:12]}"
        raise GitError(f"The two ends of {text!r} share no history. {cause}")
    if shallow and any(map(has_parent, git("rev-list", "--max-parents=0", *revisions, "--").split())):
        raise GitError(f"This clone is shallow and holds only part of {text!r}. {_DEEPEN}")
    return revisions


def count_commits(revisions: Sequence[str]) -> int:
    return int(git("rev-list", "--count", *revisions, "--"))


def recent_subjects(revision: str = "HEAD") -> tuple[str, ...]:
    """Return the start of each of the latest subjects, or none where there is no such history."""
    options = ["--no-merges", "--no-show-signature", f"--max-count={RECENT_SUBJECTS}", "--format=%<(120,trunc)%s"]
    return tuple(line.rstrip() for line in (ask("log", *options, revision, "--") or "").split("\n") if line)


def read_commits(revisions: Sequence[str]) -> Iterator[Commit]:
    """Stream commits, parents before their children."""
    yield from read_named(_shas(revisions))


def open_range(text: str | None) -> tuple[int, Iterator[Commit]]:
    """Return the number of commits in a range, and a stream of them whose first batch has already been read."""
    shas = _shas(resolve_range(text))
    commits = read_named(shas)
    return len(shas), chain(list(islice(commits, 1)), commits)


def _shas(revisions: Sequence[str]) -> list[str]:
    return git("rev-list", "--reverse", "--topo-order", *revisions, "--").split()


def read_named(shas: Sequence[str]) -> Iterator[Commit]:
    """Stream these commits in this order. Of a message far over the limit, only the start is read."""
    names = "\n".join(shas)
    sizes = git("cat-file", "--batch-check=%(objectname) %(objectsize)", "--buffer", input=names) if shas else ""
    commits = ((sha, int(size)) for sha, size in map(str.split, sizes.splitlines()))
    for batch in batches(commits, lambda commit: commit[1], _COMMITS_AT_ONCE, _MOST_BYTES):
        # A batch ends with the commit that fills it, so only its last commit can be huge.
        huge = batch.pop()[0] if batch[-1][1] > _MOST_BYTES else None
        records = log_fields([*_FIELDS, "%B"], [sha for sha, _ in batch]) if batch else []
        if huge:
            records.append([*log_fields(_FIELDS, [huge])[0], _start_of_message(huge)])
        for sha, parents, name, email, message in records:
            yield Commit(message, sha, len(parents.split()), name, email, is_bot(name, email))


def list_commits(revisions: Sequence[str]) -> list[Commit]:
    """Return the commits of `read_commits` as a list, for a caller that must hold them all at once."""
    return bounded_list(read_commits(revisions), lambda commit: len(commit.message))


def is_bot(name: str, email: str) -> bool:
    """Return whether the author is the account of a GitHub App."""
    return name.endswith("[bot]") or "[bot]@" in email


def log_fields(fields: Sequence[str], shas: Sequence[str]) -> list[list[str]]:
    """Return the values of git log placeholders such as `%H` for each commit, in the order given."""
    options = ("--no-walk=unsorted", "--stdin", "--no-show-signature", "--encoding=UTF-8", "-z")
    values = git("log", *options, f"--format={'%x00'.join(fields)}", input="\n".join(shas) + "\n").split("\0")[:-1]
    return [values[at : at + len(fields)] for at in range(0, len(values), len(fields))]


def left_out_of_checkout(top: Path, names: Sequence[str]) -> str | None:
    """Return the first of some files that is tracked, and that a sparse checkout leaves out."""
    if (top / ".git").is_dir() and not (top / ".git/info/sparse-checkout").exists():
        return None  # a full checkout needs no call to git
    listed = (ask("-C", str(top), "ls-files", "-t", "--", *names) or "").splitlines()
    return next((name for name in names if f"S {name}" in listed), None)


def _start_of_message(sha: str) -> str:
    return start_of_object("commit", sha, _MOST_BYTES).partition(b"\n\n")[2].decode(errors="replace")


def start_of_object(kind: str, name: str, most: int) -> bytes:
    """Return at most this many bytes of a blob or a commit."""
    with start("cat-file", kind, name, stderr=subprocess.DEVNULL) as process:
        data = process.stdout.read(most) if process.stdout else b""
    if process.returncode and len(data) < most:
        raise GitError(f"git could not read {name}.")
    return data


def _failure(command: str, errors: bytes) -> GitError:
    text = errors.decode(errors="replace").strip().removeprefix("fatal: ")
    if text.startswith("not a git repository"):
        return GitError("This folder is not in a git repository.")
    return GitError(f"git {command} failed: {text}")


def _find(revision: str) -> str | None:
    return ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")


def _commit(revision: str, shallow: bool) -> str:
    if sha := _find(revision):
        return sha
    if revision == "HEAD":
        raise GitError("This branch has no commits yet.")
    if shallow:
        raise GitError(f"{revision!r} is not in this clone, which is shallow. {_DEEPEN}")
    raise GitError(
        f"{revision!r} is not a commit in this repository. Check the name, or fetch it; "
        "if a force push dropped it, start from the base branch, as in origin/main..HEAD."
    )


def has_parent(sha: str) -> bool:
    """Look for a parent in the commit object, because a shallow clone hides the parents that it lacks."""
    return "\nparent " in git("cat-file", "commit", sha).partition("\n\n")[0]


def _is_before_root(revision: str) -> bool:
    """Return whether a revision names the parent of a first commit, as in `ROOT^..HEAD`."""
    child = _PARENT_OF.fullmatch(revision)
    sha = child and _find(child[1])
    return bool(sha and not has_parent(sha))
