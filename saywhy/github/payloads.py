"""The parts of GitHub's JSON that saywhy reads, in API answers, in webhooks and in the event of an Actions job.

A field is required only if a check cannot work without it. Values that reach a URL, git or the database are
constrained.
"""

from datetime import datetime
from typing import Annotated, Any, cast

from msgspec import Meta, Struct, convert, field

from saywhy.core.change import FileChange, FileStatus
from saywhy.core.commit import Commit
from saywhy.core.policy.merge_settings import MergeSettings
from saywhy.core.policy.pull_request import Proposal
from saywhy.github.events import CHECK_NAME, pulls_of_run
from saywhy.service import jobs

Id = Annotated[int, Meta(ge=1, le=2**63 - 1)]
Number = Annotated[int, Meta(ge=1, le=2**31 - 1)]
Sha = Annotated[str, Meta(pattern=r"\A[0-9a-fA-F]{4,64}\Z")]
Name = Annotated[str, Meta(pattern=r"\A[^\x00-\x1f]{0,1000}\Z")]
FullName = Annotated[str, Meta(pattern=r"\A[\w-][\w.-]{0,99}/(?!\.\.?\Z)[\w.-]{1,100}\Z")]


class Account(Struct, frozen=True):
    login: Name = ""
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot"


class InstallationRef(Struct, frozen=True):
    id: Id
    account: Account | None = None


class RepositoryRef(MergeSettings, frozen=True):
    id: Id = 0
    full_name: FullName = ""
    default_branch: Name = ""
    private: bool = False
    node_id: Name = ""

    @property
    def merge_settings(self) -> MergeSettings:
        return convert({name: getattr(self, name) for name in MergeSettings.__struct_fields__}, MergeSettings)


class Branch(Struct, frozen=True):
    sha: Sha = ""
    ref: Name = ""
    repo: RepositoryRef | None = None
    """This is None once a fork is deleted."""


class PullLabel(Struct, frozen=True):
    name: str


class PullRef(Struct, frozen=True):
    """The fields of a pull request that every webhook which mentions one has."""

    number: Number
    head: Branch = Branch()
    base: Branch = Branch()


class Pull(PullRef, frozen=True):
    state: str = "open"
    title: str = ""
    body: str | None = None
    user: Account | None = None
    draft: bool = False
    labels: tuple[PullLabel, ...] = ()
    merged_at: str | None = None
    merge_commit_sha: str | None = None
    commits: int = 0
    """The number of commits. Like `changed_files`, it is absent from listings."""
    changed_files: int = 0

    def __post_init__(self) -> None:
        if not (self.head.sha and self.base.sha):
            raise ValueError("a pull request needs the commits of its head and its base")

    @property
    def is_open(self) -> bool:
        return self.state == "open"

    @property
    def proposal(self) -> Proposal:
        author, home, source = self.user or Account(), self.base.repo or RepositoryRef(), self.head.repo
        return Proposal(
            number=self.number,
            title=self.title,
            body=self.body or "",
            author=author.login,
            bot=author.is_bot,
            repository=home.full_name,
            default_branch=home.default_branch,
            base_branch=self.base.ref,
            base_sha=self.base.sha,
            head_branch=self.head.ref,
            head_sha=self.head.sha,
            is_from_fork=source is None or (source.id, source.full_name) != (home.id, home.full_name),
            draft=self.draft,
            labels=tuple(label.name for label in self.labels),
            changed_files=self.changed_files,
        )


class IssueRef(Struct, frozen=True):
    number: Number
    pull_request: dict[str, object] | None = None
    """Present when the issue is a pull request."""
    user: Account | None = None


class Issue(IssueRef, frozen=True):
    title: str = ""
    body: str | None = None


class Post(Struct, frozen=True):
    """A review or a comment."""

    id: Annotated[int, Meta(ge=0, le=2**63 - 1)]
    body: str | None = None
    user: Account | None = None
    created_at: datetime | None = None


class CheckSuite(Struct, frozen=True):
    head_sha: Sha
    pull_requests: tuple[PullRef, ...] = ()


class CheckRun(Struct, frozen=True):
    id: int = 0
    name: str = CHECK_NAME
    head_sha: Sha = ""
    external_id: Name | None = None
    conclusion: str | None = None
    pull_requests: tuple[PullRef, ...] = ()

    @property
    def numbers(self) -> list[int]:
        """The pull requests for which saywhy made this run."""
        return pulls_of_run(self.external_id)


class RequestedAction(Struct, frozen=True):
    identifier: str


class QueuedGroup(Struct, frozen=True):
    head_sha: Sha
    base_sha: Sha
    head_ref: Name = ""
    base_ref: Name = ""


class PushedCommit(Struct, frozen=True):
    id: Sha


class Envelope(Struct, frozen=True):
    """The part of a webhook that says whether the rest is worth reading."""

    action: str | None = None


class Webhook(Struct, frozen=True):
    """The body of any event. Each kind of event fills some of the fields."""

    installation: InstallationRef | None = None
    repository: RepositoryRef = field(default_factory=RepositoryRef)
    sender: Account | None = None
    repositories: tuple[RepositoryRef, ...] = ()
    repositories_added: tuple[RepositoryRef, ...] = ()
    repositories_removed: tuple[RepositoryRef, ...] = ()
    pull_request: PullRef | None = None
    merge_group: QueuedGroup | None = None
    check_suite: CheckSuite | None = None
    check_run: CheckRun | None = None
    requested_action: RequestedAction | None = None
    issue: IssueRef | None = None
    comment: Post | None = None
    ref: Name = ""
    before: Sha = ""
    after: Sha = ""
    forced: bool = False
    deleted: bool = False

    @property
    def push(self) -> jobs.Push | None:
        """The push to a branch, or None for a tag, a deletion, a merge queue's branch and any other event."""
        on_branch = self.ref.startswith("refs/heads/") and not self.ref.startswith("refs/heads/gh-readonly-queue/")
        # GitHub writes zeros for the missing end of a push that creates or deletes a branch.
        if not on_branch or self.deleted or not self.after.strip("0"):
            return None
        before = self.before if self.before.strip("0") else None
        return jobs.Push(self.ref, before, self.after, self.repository.default_branch, self.forced)


class WorkflowEvent(Webhook, frozen=True):
    """The event of an Actions job. Its text is read too, because the job may not be allowed to ask the API."""

    pull_request: Pull | None = None
    commits: tuple[PushedCommit, ...] = ()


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
