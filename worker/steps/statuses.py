"""Post commit statuses, so that they never contradict a pull request's check.

While a branch has an open pull request, only that pull request's job writes its statuses: a push just notes
that they are owed. Statuses from before the pull request are corrected by the same job.
"""

from collections.abc import Mapping, Sequence

from saywhy.core.policy.plan import landed_among
from saywhy.core.policy.pull_request import Proposal
from saywhy.github.publisher import Status
from saywhy.store import statuses
from saywhy.store.statuses import OWED, UNSURE, Posted
from worker.reports import status as wording
from worker.result import Entry, Result
from worker.steps.facts import ApiFacts
from worker.steps.work import Work

MAX_STATUSES = 20
"""New ones for one push. GitHub allows 80 writes a minute."""


def most_wanted(entries: Sequence[Entry]) -> list[Entry]:
    """Flagged commits first, then the newest."""
    return sorted(entries, key=lambda entry: entry.is_flagged)[::-1][:MAX_STATUSES]


def post(work: Work, wanted: Mapping[str, Status], known: Mapping[str, Posted], number: int | None = None) -> None:
    """Write those that GitHub does not show yet. After a failure half-way, the rest are known as unsure."""
    due = {sha: status for sha, status in wanted.items() if sha not in known or known[sha][:2] != status}
    statuses.note(work.database, work.job, due, Posted(UNSURE, "", number))
    for sha, status in due.items():
        work.publisher.status(sha, status)
        statuses.note(work.database, work.job, [sha], Posted(*status, number))
    for sha, status in wanted.items():
        if sha not in due and known[sha].number != number:
            statuses.note(work.database, work.job, [sha], Posted(*status, number))


def follow_check(work: Work, result: Result, number: int, pull: Proposal | None) -> None:
    """`pull` is None where the pull request could not be read. A landed commit's status is left alone."""
    shas = dict.fromkeys([*(commit.sha for commit in result.commits if commit.sha), result.head])
    if not (known := statuses.known(work.database, work.job.repository_id, shas)):
        return
    facts = ApiFacts(work)
    landed = landed_among(facts, pull, shas) if pull else facts.known_as_landed(shas)
    known = {sha: posted for sha, posted in known.items() if sha not in landed}
    result = result._replace(entries=tuple(item for item in result.entries if (item.sha or result.head) not in landed))
    owed = [sha for sha, posted in known.items() if posted.state == OWED]
    chosen = [sha for sha in known if sha not in owed]
    if owed or (not result.problem and any(posted.state == "error" for posted in known.values())):
        unposted = [entry for entry in result.entries if (entry.sha or result.head) not in chosen]
        chosen += [entry.sha or result.head for entry in most_wanted(unposted)]
        chosen += [result.head] if result.problem and result.head not in landed else []
    entries = {entry.sha or result.head: entry for entry in result.entries}
    chosen.sort(key=lambda sha: not (sha in entries and entries[sha].is_flagged))
    wanted = {sha: status for sha in chosen if (status := _status(result, sha, entries.get(sha)))}
    post(work, wanted, known, number)
    if owed:
        statuses.drop_owed(work.database, work.job.repository_id, owed)


def _status(result: Result, sha: str, entry: Entry | None) -> Status | None:
    if result.ignored:
        return wording.ignored(result.ignored)
    if result.problem and sha == result.head and not (entry and entry.is_flagged):
        return wording.waived() if result.waiver else wording.unchecked(result.problem)
    if entry:
        return wording.status(entry, result.policy)
    return wording.THROWN_AWAY if result.landing and result.landing.squash else None
