"""One comment or press of a button: who sent it, what they may do, and the check that they saw."""

import time
from functools import cached_property

from saywhy.github.payloads import Pull
from saywhy.service.jobs import Command, PullRequest, RetryLater
from saywhy.store import decisions, verdicts
from saywhy.store.decisions import Decision
from saywhy.store.verdicts import Stored
from worker.handlers import pull_request
from worker.handlers.command.parsing import Declined
from worker.reports import replies
from worker.steps.work import Work


def source_of(work: Work, command: Command) -> str:
    """Return a name for the command that stays the same when its webhook is delivered again."""
    return f"comment:{command.comment_id}" if command.comment_id else f"delivery:{work.job.delivery_id}"


class CommandRequest:
    def __init__(self, work: Work, command: Command, pull: Pull) -> None:
        self.work = work
        self.command = command
        self.pull = pull
        self.sender = command.sender
        self.source = source_of(work, command)
        self.at = command.at or time.time()
        self._pull_job = work.job.then(PullRequest(pull.number, pull.head.sha))
        self._judged = verdicts.of_subject(work.database, self._pull_job.subject)
        self.shas = [stored.sha or pull.head.sha for stored in self._judged]

    @cached_property
    def may_write(self) -> bool:
        return self.work.repository.can_write(self.sender)

    @property
    def may_edit(self) -> bool:
        """Whether GitHub would let the sender edit the pull request."""
        return self.sender == self.pull.proposal.author or self.may_write

    def judged(self) -> list[Stored]:
        """Return the verdicts of the latest check. The job waits for the first one."""
        if pull_request.checked_for(self.work, self.pull.number) is None:
            self.work.context.enqueue(self._pull_job)
            raise RetryLater("the pull request has not been checked yet")
        return self._judged

    def decisions(self) -> list[Decision]:
        return decisions.about(self.work.database, self.work.job.repository_id, {item.digest for item in self.judged()})

    def named(self, sha: str) -> Stored:
        """Find the message that a command names. A squash message is named by the head's SHA."""
        found = [stored for stored in self.judged() if (stored.sha or self.pull.head.sha).startswith(sha)]
        commits = [stored for stored in found if stored.sha] or found
        if len(commits) != 1:
            raise Declined(replies.unknown_commit(sha))
        return commits[0]

    def reply(self, text: str, topic: str | None = None) -> None:
        """Post a reply.

        Someone without write access gets one on each topic, and so cannot use up the installation's writes.
        """
        key = f"{topic}:{self.sender}" if topic and not self.may_write else self.source
        self.work.publisher.reply(self.pull.number, key, text)
