"""Decide from a webhook's body what should be done. This module does no I/O."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import msgspec

from saywhy.core.policy.merge_settings import MergeSettings
from saywhy.github.events import CHECK_NAME, is_wanted, pulls_of_run
from saywhy.github.payloads import Envelope, Webhook
from saywhy.service import jobs

MAX_COMMANDS = 50
MAX_COMMAND_LENGTH = 300
"""The line of a command is truncated to this length, unless the command is an answer."""

_COMMAND = re.compile(r"(?i)/saywhy(?:\s+|$)")
_ANSWER = re.compile(r"(?i)(?:why|reword)\b")
# An answer that was sent by email ends with the text that it replies to.
_QUOTED_EMAIL = re.compile(r"\nOn [^\n]{1,200}(?:\n[^\n]{0,200})?wrote:\n+>.*", re.DOTALL)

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
    repository_ids: list[int]


class RepositoriesChanged(NamedTuple):
    installation_id: int
    repository_ids: list[int]


Event = jobs.Job | Withdrawn | InstallationChange | RepositoriesChanged


def read_event(name: str, delivery_id: str, body: bytes) -> Event | None:
    """Return what a webhook asks for, or None if there is nothing to do."""
    action = _decode(body, Envelope).action
    if not is_wanted(name, action):
        return None
    event = _decode(body, Webhook)
    if name == "installation":
        installation = _required(event.installation, "installation")
        account = installation.account.login if installation.account else ""
        return InstallationChange(installation.id, str(action), account, [each.id for each in event.repositories])
    if name == "installation_repositories":
        changed = [repository.id for repository in (*event.repositories_added, *event.repositories_removed)]
        return RepositoriesChanged(_required(event.installation, "installation").id, changed)
    if (payload := _READERS[name](event)) is None:
        return None
    job = jobs.Job(
        _required(event.installation, "installation").id,
        _required(event.repository.id, "repository.id"),
        _required(event.repository.full_name, "repository.full_name"),
        delivery_id,
        payload,
    )
    return Withdrawn(job) if action == "destroyed" else job


def _decode(body: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Malformed(str(error)) from error


def _required(value: T | None, field: str) -> T:
    if not value:
        raise Malformed(f"the field `{field}` is missing")
    return value


def _pull_request(event: Webhook) -> jobs.Payload:
    pull = _required(event.pull_request, "pull_request")
    settings = pull.base.repo and pull.base.repo.merge_settings
    known_settings = None if settings == MergeSettings() else settings
    return jobs.PullRequest(pull.number, pull.head.sha or None, known_settings, event.before or None)


def _push(event: Webhook) -> jobs.Payload | None:
    _required(event.ref and event.before and event.after, "ref, before or after")
    return event.push


def _merge_group(event: Webhook) -> jobs.Payload:
    group = _required(event.merge_group, "merge_group")
    return jobs.MergeGroup(group.head_sha, group.base_sha, group.head_ref, group.base_ref)


def _check_run(event: Webhook) -> jobs.Payload | None:
    run = _required(event.check_run, "check_run")
    head = _required(run.head_sha, "check_run.head_sha")
    button = event.requested_action.identifier if event.requested_action else "rerun"
    if run.name != CHECK_NAME:
        return None
    if button == "rerun":
        return jobs.Rerun(head, run.external_id or None, tuple(pull.number for pull in run.pull_requests))
    verb, _, offer_id = button.partition(":")
    if verb in ("override", "apply") and (sharing := pulls_of_run(run.external_id)):
        sender = event.sender.login if event.sender else ""
        return jobs.Command(sharing[0], sender, (verb,), head_sha=head, offer_id=offer_id or None)
    return None


def _check_suite(event: Webhook) -> jobs.Payload:
    suite = _required(event.check_suite, "check_suite")
    return jobs.Rerun(suite.head_sha, None, tuple(pull.number for pull in suite.pull_requests))


def _comment(event: Webhook) -> jobs.Payload | None:
    issue, comment = _required(event.issue, "issue"), _required(event.comment, "comment")
    if issue.pull_request is None or comment.user is None:
        return None
    # A coding agent may answer on the pull request that it opened. Other bots could be repeating someone's text.
    if comment.user.is_bot and comment.user != issue.user:
        return None
    if not (lines := commands_in(comment.body or "")):
        return None
    at = comment.created_at.timestamp() if comment.created_at else None
    return jobs.Command(issue.number, comment.user.login, lines, comment.id, at=at)


def commands_in(comment: str) -> tuple[str, ...]:
    """Return what follows each `/saywhy` at the start of a line. One that is quoted or shown as code is no command.

    An answer, which is `why` or `reword`, also takes the lines up to the next command.
    """
    found: list[list[str]] = []
    fence = None
    for line in comment.splitlines():
        text = line.strip()
        if fence:
            fence = None if text.startswith(fence) and not text.strip(fence[0]) else fence
        elif text.startswith(("```", "~~~")) and "`" not in text.lstrip(text[0]):
            fence = text[: len(text) - len(text.lstrip(text[0]))]
        elif not line.startswith(("    ", "\t")) and (command := _COMMAND.match(text)):
            found.append([text[command.end() :]])
            continue
        if found:
            found[-1].append(line.rstrip())
    return tuple(
        _QUOTED_EMAIL.sub("", "\n".join(lines)).strip()
        if _ANSWER.match(lines[0])
        else " ".join(lines[0][:MAX_COMMAND_LENGTH].split())
        for lines in found[:MAX_COMMANDS]
    )


_READERS: dict[str, Callable[[Webhook], jobs.Payload | None]] = {
    "pull_request": _pull_request,
    "push": _push,
    "merge_group": _merge_group,
    "check_run": _check_run,
    "check_suite": _check_suite,
    "issue_comment": _comment,
}
