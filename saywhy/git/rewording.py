"""Give commits new messages by writing new objects. The index and the working tree are never read or written."""

import os
import re
import subprocess
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from saywhy import git
from saywhy.errors import SaywhyError

BACKUPS = "refs/saywhy/backup"

_UNDER_WAY = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase or git am",
    "MERGE_HEAD": "merge",
    "BISECT_LOG": "bisect",
    "sequencer": "cherry-pick or revert",
}
# These are refs, so a reftable repository has no file for them.
_UNDER_WAY_REFS = {"CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"}
_SIGNATURES = (b"gpgsig", b"gpgsig-sha256")
_IDENTITY = re.compile(rb"(.*?) ?<(.*)> (.*)")


class Head(NamedTuple):
    ref: str
    """The branch's full name, or HEAD when it is detached."""
    sha: str


class Rewritten(NamedTuple):
    shas: dict[str, str]
    """The new hash for each old one. This covers the reworded commits and all later ones."""
    backup: str
    signed: int
    """How many of the old commits were signed."""


class _Stored(NamedTuple):
    headers: list[tuple[bytes, bytes]]
    message: bytes

    @property
    def encoding(self) -> str:
        return next(iter(self.values(b"encoding")), b"UTF-8").decode()

    def values(self, *names: bytes) -> list[bytes]:
        return [value for name, value in self.headers if name in names]


def current_head() -> Head:
    """Return what is checked out. Raise an error during a merge, rebase or similar operation."""
    folder = Path(git.git("rev-parse", "--absolute-git-dir"))
    operations = [operation for ref, operation in _UNDER_WAY_REFS.items() if git.ask("rev-parse", "--verify", ref)]
    operations += [operation for name, operation in _UNDER_WAY.items() if (folder / name).exists()]
    if operations:
        raise SaywhyError(f"A {operations[0]} is under way. Finish or abort it first.")
    return Head(git.ask("symbolic-ref", "--quiet", "HEAD") or "HEAD", git.resolve_range(None)[-1])


def unpushed(head: Head) -> list[str]:
    """Return revisions for the commits that no remote-tracking branch holds."""
    return [head.sha, "--not", "--remotes"]


def own_work(head: Head) -> list[str]:
    """Return revisions for the unpushed commits, except those that this branch shares with a local main branch."""
    trunks = git.git("for-each-ref", "--format=%(refname)", "refs/heads/main", "refs/heads/master").split()
    return unpushed(head) + ([] if head.ref in trunks else trunks)


def left_behind(head: Head, oldest: Collection[str]) -> list[str]:
    """Return the other branches and the tags that hold any of these commits."""
    contains = [f"--contains={sha}" for sha in oldest]
    refs = git.git("for-each-ref", "--format=%(refname)", *contains, "refs/heads", "refs/tags").splitlines()
    return [ref.split("/", 2)[2] for ref in refs if ref != head.ref]


def reword(head: Head, messages: Mapping[str, str], *, sign: bool = True) -> Rewritten:
    """Write the new commits, then move the branch and make the backup in one transaction."""
    shas: dict[str, str] = {}
    signed = 0
    for line in git.git("rev-list", "--reverse", "--topo-order", "--parents", head.sha, "--").splitlines():
        sha, *parents = line.split()
        if sha not in messages and shas.keys().isdisjoint(parents):
            continue
        stored = _read(sha)
        if [parent.decode() for parent in stored.values(b"parent")] != parents:
            raise SaywhyError(
                f"The parents of {sha[:8]} are hidden by a shallow clone or a graft, so it cannot be rewritten. "
                "A shallow clone is deepened with: git fetch --unshallow"
            )
        was_signed = bool(stored.values(*_SIGNATURES))
        signed += was_signed
        changed = _changed(stored, shas, messages.get(sha))
        shas[sha] = _write_signed(sha, changed) if was_signed and sign else _write(changed)

    backup = f"{BACKUPS}/{head.sha[:12]}"
    updates = f"update {backup} {head.sha}\nupdate {head.ref} {shas[head.sha]} {head.sha}\n"
    try:
        git.git("update-ref", "-m", "saywhy fix", "--no-deref", "--stdin", input=updates)
    except git.GitError as error:
        raise SaywhyError(f"The branch moved or was locked meanwhile, so nothing was reworded ({error}).") from None
    # Copy notes to the new commits according to notes.rewriteRef, as a rebase does.
    pairs = "".join(f"{old} {new}\n" for old, new in shas.items())
    subprocess.run(["git", "notes", "copy", "--for-rewrite=rebase"], input=pairs.encode(), check=False)
    return Rewritten(shas, backup, signed)


def _read(sha: str) -> _Stored:
    head, _, message = _run("--no-replace-objects", "cat-file", "commit", sha).partition(b"\n\n")
    headers = (header.partition(b" ") for header in re.split(rb"\n(?! )", head))
    return _Stored([(name, value) for name, _, value in headers], message)


def _changed(stored: _Stored, shas: Mapping[str, str], message: str | None) -> _Stored:
    """Return the commit with its new parents and message, and without the headers that those invalidate."""
    headers = []
    for name, value in stored.headers:
        if name in (b"author", b"committer") and message is not None and stored.values(b"encoding"):
            value = value.decode(stored.encoding, errors="replace").encode()  # The new message is UTF-8.
        if name == b"parent":
            value = shas.get(value.decode(), value.decode()).encode()
        outdated = (
            name in _SIGNATURES
            or (name == b"encoding" and message is not None)
            or (name == b"mergetag" and value.split()[1].decode() in shas)
        )
        if not outdated:
            headers.append((name, value))
    return _Stored(headers, stored.message if message is None else f"{message}\n".encode())


def _write(commit: _Stored) -> str:
    data = b"".join(b"%s %s\n" % header for header in commit.headers) + b"\n" + commit.message
    return _run("hash-object", "-t", "commit", "-w", "--stdin", data=data).decode().strip()


def _write_signed(old: str, commit: _Stored) -> str:
    """Write and sign the commit. The signer becomes its committer, and the dates stay."""
    author, committer = (_IDENTITY.fullmatch(commit.values(role)[0]) for role in (b"author", b"committer"))
    if not (author and committer):
        raise SaywhyError(f"{old[:8]} has a malformed author or committer, so it cannot be signed again.")
    identity = {
        "GIT_AUTHOR_NAME": author[1],
        "GIT_AUTHOR_EMAIL": author[2],
        "GIT_AUTHOR_DATE": b"@" + author[3],
        "GIT_COMMITTER_DATE": b"@" + committer[3],
    }
    parents = [option for parent in commit.values(b"parent") for option in ("-p", parent.decode())]
    command = ("-c", f"i18n.commitEncoding={commit.encoding}", "commit-tree", "-S", *parents)
    tree = commit.values(b"tree")[0].decode()
    try:
        return _run(*command, tree, data=commit.message, env=identity).decode().strip()
    except git.GitError as error:
        raise SaywhyError(
            f"{old[:8]} is signed, and signing its new version failed, so nothing was reworded. "
            f"Set up signing, or drop the signatures with --no-sign.\n{error}"
        ) from None


def _run(*args: str, data: bytes = b"", env: Mapping[str, bytes] | None = None) -> bytes:
    """Run git on bytes, because a stored commit need not be UTF-8 and must not be altered by decoding."""
    variables = os.environ | {name: os.fsdecode(value) for name, value in (env or {}).items()}
    done = subprocess.run(["git", *args], input=data, env=variables, capture_output=True, check=False)
    if done.returncode:
        raise git.GitError(done.stderr.decode(errors="replace").strip())
    return done.stdout
