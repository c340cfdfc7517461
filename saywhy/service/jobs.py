"""The kinds of job. A job only names its subject, and the worker reads the current state from GitHub."""

import hashlib
from typing import Literal, cast

import msgspec

from saywhy.core.policy.merge_settings import MergeSettings

Kind = Literal["pull_request", "push", "merge_group", "rerun", "command", "statuses"]
PauseCause = Literal["rate_limit", "access_denied"]


class _Payload(msgspec.Struct, frozen=True, omit_defaults=True, tag_field="kind"):
    pass


class PullRequest(_Payload, frozen=True, tag="pull_request"):
    """Bring one pull request's check and review up to date, whatever happened to it."""

    number: int
    head_sha: str | None = None
    """The head that the delivery named. It can be older or newer than the one that the API shows."""
    merge_settings: MergeSettings | None = None
    previous_head_sha: str | None = None
    """The head that the push replaced, if the delivery was about a push."""


class Push(_Payload, frozen=True, tag="push"):
    ref: str
    """The full name, such as refs/heads/main."""
    before: str | None
    """The previous head, or None for a new branch."""
    after: str
    default_branch: str
    forced: bool = False

    @property
    def branch(self) -> str:
        return self.ref.removeprefix("refs/heads/")


class MergeGroup(_Payload, frozen=True, tag="merge_group"):
    head_sha: str
    base_sha: str
    head_ref: str
    base_ref: str


class Rerun(_Payload, frozen=True, tag="rerun"):
    """Someone asked for a check, or a whole suite, to be run again."""

    head_sha: str
    external_id: str | None = None
    """The check run's external id, or None for a suite."""
    numbers: tuple[int, ...] = ()
    """The pull requests that GitHub listed. It does not list those from forks."""


class Command(_Payload, frozen=True, tag="command"):
    """A comment's `/saywhy ...` lines, or the check's Override or Apply button."""

    number: int
    sender: str
    lines: tuple[str, ...]
    """What follows each `/saywhy`; that of an answer may span lines. A button gives ("override",) or ("apply",)."""
    comment_id: int | None = None
    """None for a button."""
    head_sha: str | None = None
    """The commit whose check had the button."""
    at: float | None = None
    """When the comment was written, in epoch seconds."""
    offer_id: str | None = None
    """Identifies the text for which the Apply button was shown."""


class QueuedStatuses(_Payload, frozen=True, tag="statuses"):
    """Write the commit statuses that the repository's other jobs have queued."""


Payload = PullRequest | Push | MergeGroup | Rerun | Command | QueuedStatuses


class Job(msgspec.Struct, frozen=True):
    installation_id: int
    repository_id: int
    repository: str
    """The `owner/name` when the delivery was sent. The repository may have been renamed since."""
    delivery_id: str
    payload: Payload

    @property
    def kind(self) -> Kind:
        return cast(Kind, self.payload.__struct_config__.tag)

    @property
    def subject(self) -> str:
        """Return the key of what the job writes to. Jobs with one subject merge, and never run at the same time."""
        match self.payload:
            case PullRequest(number=number):
                name = str(number)
            case Push(ref=ref, before=before, after=after):
                name = f"{after}:{hashlib.sha256(f'{ref} {before}'.encode()).hexdigest()[:12]}"
            case MergeGroup(head_sha=head_sha):
                name = head_sha
            case Command(comment_id=int(comment_id)):
                name = str(comment_id)
            case QueuedStatuses():
                name = "queued"
            case _:
                name = self.delivery_id
        return f"{self.kind}:{self.repository_id}:{name}"

    @property
    def priority(self) -> int:
        """Return the priority, where the lowest runs first.

        A push to the default branch may change the config, so it is 0.
        """
        match self.payload:
            case QueuedStatuses():
                return 2
            case Push() as push if push.branch != push.default_branch:
                return 1
        return 0

    def then(self, payload: Payload) -> "Job":
        """Return a follow-up job, in the same repository and with the same delivery id."""
        return msgspec.structs.replace(self, payload=payload)


class RetryLater(Exception):
    """Put the job back in the queue."""

    def __init__(self, reason: str, delay: float | None = None, *, counts: bool = True) -> None:
        """With no `delay`, the wait grows with the attempts. `counts` says whether this was a failed attempt."""
        super().__init__(reason)
        self.delay = delay
        self.counts = counts


class PauseInstallation(RetryLater):
    """Put the job back, and pause all other jobs of its installation for the same time."""

    def __init__(self, reason: str, delay: float, cause: PauseCause, *, backs_off: bool) -> None:
        """With `backs_off`, the delay doubles with each pause until one of the installation's jobs finishes."""
        super().__init__(reason, delay, counts=False)
        self.cause = cause
        self.backs_off = backs_off


class LeaseLost(Exception):
    """Another worker may own the job by now, so this one must stop without writing."""
