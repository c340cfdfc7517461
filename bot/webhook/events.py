"""Read a webhook's body into what should be done about it. No I/O."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Struct

from saywhy.core.policy.merge_settings import MergeSettings
from saywhy.github.events import CHECK_NAME, is_wanted, pulls_of_run
from saywhy.service import jobs

COMMAND = "/saywhy"
MAX_COMMANDS = 50
MAX_COMMAND_LENGTH = 200

Id = Annotated[int, Meta(ge=1, le=2**63 - 1)]
Number = Annotated[int, Meta(ge=1, le=2**31 - 1)]
Sha = Annotated[str, Meta(pattern=r"\A[0-9a-fA-F]{4,64}\Z")]
Name = Annotated[str, Meta(pattern=r"\A[^\x00-\x1f]{0,1000}\Z")]
FullName = Annotated[str, Meta(pattern=r"\A[\w-][\w.-]{0,99}/(?!\.\.?\Z)[\w.-]{1,100}\Z")]
T = TypeVar("T")


class Malformed(Exception):
    """The body is not what GitHub sends for this event."""


class Withdrawn(NamedTuple):
    """A job that is no longer wanted."""

    job: jobs.Job


class InstallationChange(NamedTuple):
    installation_id: int
    action: str
    account: str


class RepositoriesRemoved(NamedTuple):
    installation_id: int
    repository_ids: list[int]


Event = jobs.Job | Withdrawn | InstallationChange | RepositoriesRemoved


def read_event(name: str, delivery_id: str, body: bytes) -> Event | None:
    """None: nothing to do."""
    action = _decode(body, _Envelope).action
    if not is_wanted(name, action):
        return None
    if name == "installation":
        installation = _decode(body, _OfInstallation).installation
        account = installation.account.login if installation.account else ""
        return InstallationChange(installation.id, str(action), account)
    if name == "installation_repositories":
        event = _decode(body, _OfInstallation)
        return RepositoriesRemoved(event.installation.id, [repository.id for repository in event.repositories_removed])
    if (payload := _READERS[name](body)) is None:
        return None
    place = _decode(body, _InRepository)
    job = jobs.Job(place.installation.id, place.repository.id, place.repository.full_name, delivery_id, payload)
    return Withdrawn(job) if action == "destroyed" else job


def _decode(body: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Malformed(str(error)) from error


class _Envelope(Struct):
    action: str | None = None


class _Identified(Struct):
    id: Id


class _Account(Struct):
    login: Name = ""
    type: str = "User"


class _Installation(_Identified):
    account: _Account | None = None


class _OfInstallation(Struct):
    installation: _Installation
    repositories_removed: list[_Identified] = []


class _Repository(_Identified):
    full_name: FullName
    default_branch: Name = ""


class _InRepository(Struct):
    installation: _Identified
    repository: _Repository


class _Branch(Struct):
    sha: Sha | None = None
    repo: MergeSettings | None = None


class _PullRequest(Struct):
    number: Number
    head: _Branch = msgspec.field(default_factory=_Branch)
    base: _Branch = msgspec.field(default_factory=_Branch)


class _PullRequestEvent(Struct):
    pull_request: _PullRequest


def _pull_request(body: bytes) -> jobs.Payload:
    pull = _decode(body, _PullRequestEvent).pull_request
    settings = None if pull.base.repo == MergeSettings() else pull.base.repo
    return jobs.PullRequest(pull.number, pull.head.sha, settings)


class _PushEvent(Struct):
    ref: Name
    before: Sha
    after: Sha
    repository: _Repository
    forced: bool = False
    deleted: bool = False


def _push(body: bytes) -> jobs.Payload | None:
    push = _decode(body, _PushEvent)
    on_branch = push.ref.startswith("refs/heads/") and not push.ref.startswith("refs/heads/gh-readonly-queue/")
    if not on_branch or push.deleted or not push.after.strip("0"):
        return None
    before = push.before if push.before.strip("0") else None
    return jobs.Push(push.ref, before, push.after, push.repository.default_branch, push.forced)


class _Group(Struct):
    head_sha: Sha
    base_sha: Sha
    head_ref: Name
    base_ref: Name


class _MergeGroupEvent(Struct):
    merge_group: _Group


def _merge_group(body: bytes) -> jobs.Payload:
    group = _decode(body, _MergeGroupEvent).merge_group
    return jobs.MergeGroup(group.head_sha, group.base_sha, group.head_ref, group.base_ref)


class _Suite(Struct):
    head_sha: Sha
    pull_requests: list[_PullRequest] = []


class _Run(_Suite):
    name: str = CHECK_NAME
    external_id: Name | None = None


class _Button(Struct):
    identifier: str


class _CheckRunEvent(Struct):
    check_run: _Run
    sender: _Account = msgspec.field(default_factory=_Account)
    requested_action: _Button | None = None


def _check_run(body: bytes) -> jobs.Payload | None:
    event = _decode(body, _CheckRunEvent)
    run, button = event.check_run, event.requested_action.identifier if event.requested_action else "rerun"
    if run.name != CHECK_NAME:
        return None
    if button == "rerun":
        numbers = tuple(pull.number for pull in run.pull_requests)
        return jobs.Rerun(run.head_sha, run.external_id or None, numbers)
    if button == "override" and (sharing := pulls_of_run(run.external_id)):
        return jobs.Command(sharing[0], event.sender.login, ("override",), head_sha=run.head_sha)
    return None


class _CheckSuiteEvent(Struct):
    check_suite: _Suite


def _check_suite(body: bytes) -> jobs.Payload:
    suite = _decode(body, _CheckSuiteEvent).check_suite
    return jobs.Rerun(suite.head_sha, None, tuple(p.number for p in suite.pull_requests))


class _Issue(Struct):
    number: Number
    pull_request: dict[str, object] | None = None


class _Comment(_Identified):
    body: str | None = None
    user: _Account | None = None
    created_at: datetime | None = None


class _CommentEvent(Struct):
    issue: _Issue
    comment: _Comment


def _comment(body: bytes) -> jobs.Payload | None:
    event = _decode(body, _CommentEvent)
    comment, author = event.comment, event.comment.user
    if event.issue.pull_request is None or author is None or author.type == "Bot":
        return None
    if not (lines := commands_in(comment.body or "")):
        return None
    at = comment.created_at.timestamp() if comment.created_at else None
    return jobs.Command(event.issue.number, author.login, lines, comment.id, at=at)


def commands_in(comment: str) -> tuple[str, ...]:
    """What follows `/saywhy` at the start of a line. One that is quoted or shown as code is no command."""
    found, fence = [], None
    for line in comment.splitlines():
        text = line.strip()
        if fence:
            fence = None if text.startswith(fence) and not text.strip(fence[0]) else fence
        elif text.startswith(("```", "~~~")) and "`" not in text.lstrip(text[0]):
            fence = text[: len(text) - len(text.lstrip(text[0]))]
        elif not line.startswith(("    ", "\t")):
            words = text[:MAX_COMMAND_LENGTH].split()
            if words and words[0].lower() == COMMAND:
                found.append(" ".join(words[1:]))
    return tuple(found[:MAX_COMMANDS])


_READERS: dict[str, Callable[[bytes], jobs.Payload | None]] = {
    "pull_request": _pull_request,
    "push": _push,
    "merge_group": _merge_group,
    "check_run": _check_run,
    "check_suite": _check_suite,
    "issue_comment": _comment,
}
