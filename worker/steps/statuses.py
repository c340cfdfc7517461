"""Decide which commit statuses to write, so that they agree with a pull request's check, and queue them.

While a branch has an open pull request, only that pull request's job decides its statuses, and a push just notes
that they are owed. The same job corrects statuses from before the pull request. `worker.handlers.statuses` writes them.
"""

from collections.abc import Mapping, Sequence

from saywhy.core.policy.plan import landed_among
from saywhy.core.policy.pull_request import Proposal
from saywhy.github.publisher import Status
from saywhy.service.jobs import QueuedStatuses
from saywhy.store import statuses
from saywhy.store.statuses import OWED, UNSURE, Posted
from worker.reports import status as wording
from worker.result import Entry, Result
from worker.steps.facts import ApiFacts
from worker.steps.work import Work

MAX_STATUSES = 20
"""One job queues no more statuses than this, counting both new ones and corrections."""


def most_wanted(entries: Sequence[Entry]) -> list[Entry]:
    """Choose the flagged commits first, and then the newest."""
    return sorted(entries, key=lambda entry: entry.is_flagged)[::-1][:MAX_STATUSES]


def queue(
    work: Work,
    wanted: Mapping[str, Status],
    known: Mapping[str, Posted],
    *,
    number: int | None = None,
    branch: str | None = None,
) -> None:
    """Queue those of `wanted` that are new or changed, up to the cap. Those whose state is now wrong go first."""
    database, repository_id = work.database, work.job.repository_id
    changed = [sha for sha, status in wanted.items() if sha not in known or known[sha][:2] != status]
    changed.sort(key=lambda sha: sha not in known or known[sha].state in (OWED, UNSURE, wanted[sha].state))
    # Replacing a status that is still queued costs no further write.
    waiting = statuses.queued_for(database, repository_id)
    allowed = waiting.union([sha for sha in changed if sha not in waiting][:MAX_STATUSES])
    if chosen := {sha: Posted(*wanted[sha], number) for sha in changed if sha in allowed}:
        work.context.guard()
        statuses.queue(database, work.job, chosen, branch)
    if moved := [sha for sha in wanted.keys() - changed if known[sha].number != number]:
        statuses.assign(database, repository_id, moved, number)
    if chosen or waiting:
        work.follow_with(QueuedStatuses())


def follow_check(work: Work, result: Result, number: int, pull: Proposal | None) -> None:
    """Make the statuses agree with the check, except those of landed commits. `pull` is None if it was unreadable."""
    shas = dict.fromkeys([*(commit.sha for commit in result.commits if commit.sha), result.head])
    if not result.problem:
        superseded = statuses.queued_for(work.database, work.job.repository_id, number=number) - shas.keys()
        statuses.drop_queued(work.database, work.job.repository_id, superseded)
    if not (known := statuses.known(work.database, work.job.repository_id, shas)):
        return
    facts = ApiFacts(work)
    landed = landed_among(facts, pull, shas) if pull else facts.known_as_landed(shas)
    known = {sha: posted for sha, posted in known.items() if sha not in landed}
    result = result._replace(entries=tuple(item for item in result.entries if (item.sha or result.head) not in landed))
    owed = [sha for sha, posted in known.items() if posted.state == OWED]
    chosen = [sha for sha in known if sha not in owed]
    if result.loaded.observes:  # only what an earlier mode left failing is corrected
        chosen = [sha for sha in chosen if known[sha].state in ("failure", "error")]
    elif owed or (not result.problem and any(posted.state == "error" for posted in known.values())):
        unposted = [entry for entry in result.entries if (entry.sha or result.head) not in chosen]
        chosen += [entry.sha or result.head for entry in most_wanted(unposted)]
        chosen += [result.head] if result.problem and result.head not in landed else []
    entries = {entry.sha or result.head: entry for entry in result.entries}
    chosen.sort(key=lambda sha: (sha != result.head, not (sha in entries and entries[sha].is_flagged)))
    wanted = {sha: status for sha in chosen if (status := _status(result, sha, entries.get(sha)))}
    queue(work, wanted, known, number=number)
    if owed:
        statuses.drop_owed(work.database, work.job.repository_id, owed)


def _status(result: Result, sha: str, entry: Entry | None) -> Status | None:
    if result.loaded.observes:
        return wording.OBSERVING
    if result.ignored:
        return wording.ignored(result.ignored)
    if result.problem and sha == result.head and not (entry and entry.is_flagged):
        return wording.waived() if result.waiver else wording.unchecked(result.problem)
    if entry:
        return wording.status(entry, result.loaded)
    return wording.THROWN_AWAY if result.landing and result.landing.squash else None
