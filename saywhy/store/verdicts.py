"""The verdicts on each pull request, push and merge group. Those on messages that it no longer has are kept too."""

import hashlib
import time
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, Engine, delete, insert, select, update

from saywhy.core.message import parse
from saywhy.core.scoring import ChangeScores, Scores
from saywhy.core.verdict import Verdict
from saywhy.service.jobs import Job
from saywhy.store.database import storable
from saywhy.store.schema import verdicts

MAX_STORED_LENGTH = 20_000


class DecidedVerdict(NamedTuple):
    verdict: Verdict
    """The judge's own, before any decision."""
    decision: str | None = None
    decided_by: str | None = None
    has_error: bool = False
    """Whether it fails a check that enforces, after the decision."""
    has_landed: bool = False


class Stored(NamedTuple):
    sha: str
    """The commit's hash, or an empty string for a predicted squash message."""
    digest: str
    message: str
    outcome: str
    rules: frozenset[str]
    patch_id: str | None
    change_scores: ChangeScores | None


def digest(text: str) -> str:
    """Hash a message's words. A rebase, a sign-off, new wrapping and GitHub's suffix do not change the hash."""
    message = parse(text)
    words = f"{message.subject} {message.body_text}".split()
    return hashlib.sha256(storable(" ".join(words)).encode()).hexdigest()


def decided_outcome(outcome: str, decision: str | None) -> str:
    if decision is None:
        return outcome
    return "flagged" if decision == "reject" else "pass"


def store(
    connection: Connection, job: Job, judged: Sequence[DecidedVerdict], model: str | None, *, keep_others: bool
) -> None:
    """Store the subject's latest verdicts. Those on other messages are marked as replaced, unless `keep_others`."""
    shared = {
        "installation_id": job.installation_id,
        "repository_id": job.repository_id,
        "repository": job.repository,
        "subject": job.subject,
        "model": model,
        "created_at": time.time(),
    }
    rows = [
        {
            **shared,
            **(verdict.scores._asdict() if verdict.scores else dict.fromkeys(Scores._fields)),
            "sha": verdict.commit.sha or "",
            "digest": digest(verdict.commit.message),
            "message": storable(verdict.commit.message[:MAX_STORED_LENGTH]),
            "outcome": verdict.outcome,
            "patch_id": verdict.patch_id,
            "change_scores": verdict.base_change_scores,
            "findings": [finding._asdict() for finding in verdict.findings],
            "is_title": verdict.is_title,
            "note": verdict.note and storable(verdict.note),
            "decision": decision,
            "decided_by": decided_by,
        }
        for verdict, decision, decided_by, *_ in judged
    ]
    key = "sha" if keep_others else "digest"
    judged_again = verdicts.c[key].in_({row[key] for row in rows})
    connection.execute(delete(verdicts).filter_by(subject=job.subject).where(judged_again))
    if not keep_others:
        others = update(verdicts).filter_by(subject=job.subject, replaced_at=None)
        connection.execute(others.values(replaced_at=time.time()))
    if rows:
        connection.execute(insert(verdicts), rows)


def of_subject(database: Engine, subject: str) -> list[Stored]:
    """Return the verdicts of the latest check, oldest commit first."""
    with database.connect() as connection:
        rows = connection.execute(select(verdicts).filter_by(subject=subject, replaced_at=None).order_by(verdicts.c.id))
        return [
            Stored(
                row.sha,
                row.digest,
                row.message,
                row.outcome,
                frozenset(item["rule"] for item in row.findings),
                row.patch_id,
                row.change_scores and ChangeScores(*row.change_scores),
            )
            for row in rows
        ]
