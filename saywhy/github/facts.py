"""The parts of GitHub's answers that we read. Only what a check cannot do without is required."""

from typing import Any, NamedTuple, cast

from msgspec import Struct

from saywhy.core.change import FileChange, FileStatus
from saywhy.core.commit import Commit
from saywhy.github.events import pulls_of_run


class Account(Struct, frozen=True):
    login: str = ""
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot"


class Home(Struct, frozen=True):
    id: int | None = None
    full_name: str = ""


class Branch(Struct, frozen=True):
    sha: str
    ref: str = ""
    repo: Home | None = None
    """None once a fork is deleted."""


class Label(Struct, frozen=True):
    name: str


class Pull(Struct, frozen=True):
    number: int
    head: Branch
    base: Branch
    state: str = "open"
    title: str = ""
    body: str | None = None
    user: Account | None = None
    draft: bool = False
    labels: tuple[Label, ...] = ()
    merged_at: str | None = None
    merge_commit_sha: str | None = None
    commits: int = 0
    """How many. Like `changed_files`, absent from listings."""
    changed_files: int = 0

    @property
    def is_open(self) -> bool:
        return self.state == "open"

    @property
    def is_from_fork(self) -> bool:
        return not (self.head.repo and self.head.repo == self.base.repo)


class Issue(Struct, frozen=True):
    title: str
    body: str | None = None


class Post(Struct, frozen=True):
    """A review or a comment."""

    id: int
    body: str | None = None
    user: Account | None = None


class CheckRun(Struct, frozen=True):
    id: int
    external_id: str | None = None
    conclusion: str | None = None

    @property
    def numbers(self) -> list[int]:
        """The pull requests that it is for."""
        return pulls_of_run(self.external_id)


class Comparison(NamedTuple):
    commits: list[Commit]
    """Oldest first."""
    paths: frozenset[str] | None
    """Those that changed; None where GitHub did not list them all."""


def commit_from(data: dict[str, Any]) -> Commit:
    account, person = data.get("author") or {}, data["commit"].get("author") or {}
    return Commit(
        message=data["commit"]["message"],
        sha=data["sha"],
        parents=len(data["parents"]) if "parents" in data else None,
        author=account.get("login") or person.get("name") or "",
        email=person.get("email") or "",
        bot=account.get("type") == "Bot",
    )


def file_from(data: dict[str, Any]) -> FileChange:
    status = {"copied": "added", "changed": "modified", "unchanged": "modified"}.get(data["status"], data["status"])
    return FileChange(
        data["filename"],
        cast(FileStatus, status),
        data.get("patch") or "",
        data.get("previous_filename"),
        data.get("additions", 0),
        data.get("deletions", 0),
    )
