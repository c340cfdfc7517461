"""Record each check: its outcome or the cause of having none, its verdicts, and what became of its findings."""

import hashlib
import re
import time
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, Engine, delete, insert, select, update

from saywhy.core.fates import Observation
from saywhy.core.message import parse
from saywhy.service.jobs import Job, PullRequest
from saywhy.store import tracking, verdicts
from saywhy.store.database import storable
from saywhy.store.schema import checks
from saywhy.store.schema import verdicts as verdict_rows
from saywhy.store.verdicts import DecidedVerdict, digest

MAX_TEXT_LENGTH = 2000


class CheckRecord(NamedTuple):
    head_sha: str
    judged: Sequence[DecidedVerdict] = ()
    """The verdicts, oldest commit first."""
    title: str | None = None
    """A pull request's title or a push's branch. None keeps the stored one."""
    mode: str | None = None
    """The config's mode, or None where the config could not be read."""
    model: str | None = None
    conclusion: str | None = None
    """That of the check run on GitHub. It is None for a push, and where no check run was written."""
    ignored: str | None = None
    """What the config ignores here."""
    problem: str | None = None
    """The reason why the check is incomplete, if it is."""
    waived_by: str | None = None
    """The maintainer who overrode that problem."""
    is_draft: bool = False
    has_landed: bool = False
    """Whether this is a push to the default branch or a protected one."""


def record(database: Engine, job: Job, check: CheckRecord) -> None:
    """Make this the latest check of the job's subject."""
    with database.begin() as connection:
        tracking.lock_repository(connection, job, check.mode)
        # A push that is tried again judges only the commits that it has not finished.
        verdicts.store(connection, job, check.judged, check.model, keep_others=job.kind == "push")
        _store_check(connection, job, check)
        if job.kind == "pull_request" and not (check.ignored or check.problem):
            tracking.track_check(connection, job, [_observation(item, check) for item in check.judged])
        elif check.has_landed:
            tracking.track_landing(connection, job, [_landed_commit(item, check) for item in check.judged])


def share_conclusion(database: Engine, job: Job, numbers: Sequence[int], head_sha: str, conclusion: str) -> None:
    """Record the conclusion of a check run that these pull requests share, because they have the same head."""
    subjects = [job.then(PullRequest(number)).subject for number in numbers]
    statement = update(checks).filter_by(head_sha=head_sha).where(checks.c.subject.in_(subjects))
    with database.begin() as connection:
        tracking.lock_repository(connection, job)
        connection.execute(statement.values(conclusion=conclusion))


def record_close(database: Engine, job: Job, *, is_merged: bool) -> None:
    """Record that the job's pull request was merged or closed."""
    with database.begin() as connection:
        tracking.lock_repository(connection, job)
        ending = "merged" if is_merged else "closed"
        connection.execute(update(checks).filter_by(subject=job.subject).values(ending=ending))
        tracking.track_close(connection, job, is_merged=is_merged)


def _store_check(connection: Connection, job: Job, check: CheckRecord) -> None:
    """Store the check under a new id, because checks are ordered by id."""
    title = connection.scalar(delete(checks).filter_by(subject=job.subject).returning(checks.c.title))
    current = select(verdict_rows.c.outcome, verdict_rows.c.decision).filter_by(subject=job.subject, replaced_at=None)
    rows = connection.execute(current.distinct()).all()
    outcomes = {verdicts.decided_outcome(outcome, decision) for outcome, decision in rows}
    worst = next((outcome for outcome in ("flagged", "pass") if outcome in outcomes), "skipped")
    texts = {"title": check.title or title or "", "ignored": check.ignored, "problem": check.problem}
    connection.execute(
        insert(checks).values(
            installation_id=job.installation_id,
            repository_id=job.repository_id,
            subject=job.subject,
            head_sha=check.head_sha,
            outcome="unchecked" if check.problem else worst,
            has_decision=bool(check.waived_by) or any(row.decision for row in rows),
            conclusion=check.conclusion,
            mode=check.mode,
            model=check.model,
            waived_by=check.waived_by,
            checked_at=time.time(),
            **{name: text and storable(text[:MAX_TEXT_LENGTH]) for name, text in texts.items()},
        )
    )


def _observation(item: DecidedVerdict, check: CheckRecord) -> Observation:
    verdict, text = item.verdict, item.verdict.commit.message
    return Observation(
        digest(text),
        hashlib.sha256(storable(text.strip()).encode()).hexdigest()[:16],
        tuple(dict.fromkeys(finding.rule for finding in verdict.findings)),
        item.decision,
        digest(verdict.suggestion.text) if verdict.suggestion else None,
        kind="commit" if verdict.commit.sha else "title" if verdict.is_title else "squash",
        is_counted=verdict.outcome != "skipped" and (check.has_landed or not item.has_landed),
        is_blockable=item.has_error and check.mode != "enforce" and not check.is_draft,
        is_shown=check.mode != "observe",
    )


def _landed_commit(item: DecidedVerdict, check: CheckRecord) -> tracking.LandedCommit:
    number = re.search(r" \(#([0-9]{1,9})\)$", parse(item.verdict.commit.message).suffix)
    sha = str(item.verdict.commit.sha)
    return tracking.LandedCommit(sha, _observation(item, check), int(number[1]) if number else None)
