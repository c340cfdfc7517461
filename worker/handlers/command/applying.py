"""Apply the suggestions that a check showed: edit the pull request, reword its commits, or both.

Each step is recorded, so that a job that runs again continues where it stopped and does nothing twice.
"""

import math
from collections.abc import Callable

import msgspec

from saywhy.core.policy.description import extended, missing_from
from saywhy.github.branches import GitCommit, HeadBranch
from saywhy.github.errors import Refused
from saywhy.render.markdown import plain
from saywhy.service.jobs import PullRequest, RetryLater
from saywhy.store import tracking
from worker.handlers.command.parsing import Declined
from worker.handlers.command.request import CommandRequest
from worker.offer import Offer, PullEdit
from worker.reports import replies
from worker.steps import offers, rewording
from worker.steps.rewording import Obstacle
from worker.steps.work import DAY

COMMITS_AT_ONCE = 20
PAUSE_SECONDS = 30
"""Each commit is one write, and GitHub allows 80 a minute."""
_KEPT_SECONDS = 7 * DAY
"""GitHub can deliver a webhook again for this long."""


class _Progress(msgspec.Struct):
    offer: Offer | None
    """None once nothing is left to do but to reply."""
    copies: dict[str, str] = {}
    """The new SHA of each commit that has been written again."""
    edit_reply: str | None = None
    branch_reply: str | None = None


def apply(request: CommandRequest) -> None:
    work, key = request.work, f"apply:{request.source}"
    progress = work.state.get(key, _Progress) or _Progress(_shown_offer(request))

    def save() -> None:
        work.context.guard()
        work.state.put(key, progress, _KEPT_SECONDS)

    if offer := progress.offer:
        save()
        if offer.edit and not progress.edit_reply:
            progress.edit_reply = _edit(request, offer.head, offer.edit)
            save()
        if offer.messages:
            progress.branch_reply = _reword(request, offer, progress.copies, save)
        progress.offer = None
        save()
    text = "\n\n".join(filter(None, [progress.edit_reply, progress.branch_reply]))
    work.publisher.reply(request.pull.number, key, text)


def _shown_offer(request: CommandRequest) -> Offer:
    """Return what the sender was shown, or say why there is nothing that they can apply."""
    work, pull, command = request.work, request.pull, request.command
    if not (request.may_edit or (pull.proposal.is_from_fork and rewording.may_push(work, pull, request.sender))):
        raise Declined(replies.may_not_edit(request.sender), "editing")
    request.judged()
    if (shown := offers.load(work, pull.number)) is None:
        work.follow_with(PullRequest(pull.number, pull.head.sha))
        raise Declined(replies.SUGGESTIONS_CHANGED)
    if shown.offer.head != pull.head.sha or command.head_sha not in (None, pull.head.sha):
        raise Declined(replies.BRANCH_MOVED)
    if not (command.offer_id == shown.offer.id if command.offer_id else _is_before(shown.since, request.at)):
        raise Declined(replies.SUGGESTIONS_CHANGED)
    if shown.offer.is_empty:
        raise Declined(replies.nothing_to_apply(shown.offer.obstacle))
    return shown.offer


def _is_before(shown_at: float | None, commented_at: float) -> bool:
    """Compare at the precision of the comment's time, which GitHub gives in whole seconds."""
    return shown_at is not None and (math.floor(shown_at) if commented_at % 1 == 0 else shown_at) <= commented_at


def _edit(request: CommandRequest, head: str, edit: PullEdit) -> str:
    """Edit the pull request. GitHub has no conditional edit, so it is read again just before the write."""
    work, number = request.work, request.pull.number
    if not request.may_edit:
        return replies.may_not_edit(request.sender)
    pull = work.pull(number)
    if pull.head.sha != head:
        return replies.BRANCH_MOVED
    if pull.title not in (edit.old_title, edit.title):
        return replies.TITLE_CHANGED
    fields = {"title": edit.title} if edit.title != pull.title else {}
    if addition := missing_from(pull.body or "", edit.paragraphs):
        fields["body"] = extended(pull.body or "", addition)
    try:
        if fields:
            work.publisher.edit_pull(number, fields)
    except Refused as error:
        return replies.edit_refused(str(error))
    tracking.record_applied(work.database, work.job, number, [edit.digest])
    offers.withdraw(work, number)  # The head stays the same, so a second press would otherwise apply the offer again.
    work.follow_with(PullRequest(number, head))
    return replies.edited(edit, request.sender)


def _reword(request: CommandRequest, offer: Offer, copies: dict[str, str], save: Callable[[], None]) -> str:
    work, pull = request.work, request.pull
    try:
        branch = rewording.writable_branch(work, pull, afresh=True)
        # The answer to an earlier attempt may have been lost after the branch had moved.
        if not (offer.head in copies and branch.holds(copies[offer.head])):
            if not branch.repository.can_write(request.sender):
                return replies.may_not_push(request.sender)
            if branch.tip() != offer.head:
                return replies.BRANCH_MOVED
            commits = rewording.commits_to_rewrite(work, pull, branch, offer)
            _copy(branch, commits, offer, copies, save)
            if not _move(branch, offer.head, copies[offer.head]):
                return replies.BRANCH_MOVED
    except Obstacle as obstacle:
        return replies.cannot_reword(str(obstacle), offer.head, offer.messages)
    except Refused as error:
        return replies.cannot_reword(plain(str(error)), offer.head, offer.messages)
    tracking.record_applied(work.database, work.job, pull.number, offer.digests)
    work.follow_with(PullRequest(pull.number, copies[offer.head], previous_head_sha=offer.head))
    return replies.reworded(len(offer.messages), request.sender, branch.name, offer.head, copies[offer.head])


def _copy(
    branch: HeadBranch, commits: list[GitCommit], offer: Offer, copies: dict[str, str], save: Callable[[], None]
) -> None:
    """Write the new commits, parents first. Nobody sees them until the branch moves."""
    remaining = [commit for commit in commits if commit.sha not in copies]
    for commit in remaining[:COMMITS_AT_ONCE]:
        parents = [copies.get(parent, parent) for parent in commit.parents]
        copies[commit.sha] = branch.write_commit(commit, offer.messages.get(commit.sha, commit.message), parents)
        save()
    if len(remaining) > COMMITS_AT_ONCE:
        raise RetryLater("more commits are left to reword", PAUSE_SECONDS, counts=False)


def _move(branch: HeadBranch, old: str, new: str) -> bool:
    """Return False if someone pushed meanwhile. GitHub's refusal does not name that cause, so the branch is read."""
    try:
        branch.move(old, new)
    except Refused:
        if branch.tip() == old:
            raise
        return branch.holds(new)
    return True
