"""The latest verdicts on each pull request, push and merge group, with the model that gave them."""

import hashlib
import time
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Engine, delete, insert, select

from saywhy.core.message import parse
from saywhy.core.scoring import Scores
from saywhy.core.verdict import Verdict
from saywhy.service.jobs import Job
from saywhy.store.database import storable
from saywhy.store.schema import verdicts

MAX_STORED_LENGTH = 20_000


class Stored(NamedTuple):
    sha: str
    """Empty for a predicted squash message."""
    digest: str
    message: str
    outcome: str
    rules: frozenset[str]
    patch_id: str | None


def digest(text: str) -> str:
    """Names a message by its words, which a rebase, a sign-off, new wrapping and GitHub's suffix all keep."""
    message = parse(text)
    words = f"{message.subject} {message.body_text}".split()
    return hashlib.sha256(storable(" ".join(words)).encode()).hexdigest()


def record(database: Engine, job: Job, judged: Sequence[Verdict], model: str | None) -> None:
    """Replace the verdicts of the job's subject. They are the judge's own, before any maintainer's decision."""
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
            "findings": [finding._asdict() for finding in verdict.findings],
        }
        for verdict in judged
    ]
    with database.begin() as connection:
        connection.execute(delete(verdicts).filter_by(subject=job.subject))
        if rows:
            connection.execute(insert(verdicts), rows)


def of_subject(database: Engine, subject: str) -> list[Stored]:
    """Oldest commit first."""
    with database.connect() as connection:
        rows = connection.execute(select(verdicts).filter_by(subject=subject).order_by(verdicts.c.id))
        return [
            Stored(
                row.sha,
                row.digest,
                row.message,
                row.outcome,
                frozenset(item["rule"] for item in row.findings),
                row.patch_id,
            )
            for row in rows
        ]
