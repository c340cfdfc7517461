"""The commits that were pushed to a default branch or a protected one, and so can no longer be reworded."""

import time
from collections.abc import Collection

from sqlalchemy import Engine, select

from saywhy.service.jobs import Job
from saywhy.store.database import upsert
from saywhy.store.schema import landed_commits


def record(database: Engine, job: Job, shas: Collection[str]) -> None:
    if not shas:
        return
    shared = {"installation_id": job.installation_id, "repository_id": job.repository_id, "created_at": time.time()}
    statement = upsert(database, landed_commits).on_conflict_do_nothing()
    with database.begin() as connection:
        connection.execute(statement, [{**shared, "sha": sha} for sha in sorted(shas)])


def among(database: Engine, repository_id: int, shas: Collection[str]) -> set[str]:
    query = select(landed_commits.c.sha).filter_by(repository_id=repository_id).where(landed_commits.c.sha.in_(shas))
    with database.connect() as connection:
        return set(connection.execute(query).scalars())
