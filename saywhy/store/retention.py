"""Delete expired data, and all data of an installation that was removed."""

import time

from sqlalchemy import ColumnElement, Engine, Table, delete, select, tuple_

from saywhy.store import locks
from saywhy.store.database import Now
from saywhy.store.schema import (
    checks,
    installations,
    jobs,
    landed_commits,
    metadata,
    statuses,
    tracked_messages,
    verdicts,
    workers,
    writes,
)

DAY = 86400
_LOCK = "retention"
INTERVAL_SECONDS = 60
# After GitHub's window for redelivery (seven days on Enterprise Server), no delivery can arrive again.
REDELIVERY_DAYS = 7
# SQLite has one writer at a time, and a delivery must not wait long behind a deletion.
BATCH = 2000


def delete_old_data(database: Engine, retention_days: float) -> None:
    """Call every few seconds, from any process. One of them does the work, once a minute or after `run_soon`."""
    if not locks.once_every(database, _LOCK, INTERVAL_SECONDS):
        return
    while _delete_some(database, retention_days):
        time.sleep(0.1)
    if database.dialect.name == "sqlite":
        with database.connect() as connection:
            # The write-ahead log holds copies of the deleted rows. Truncating it blocks writers while it waits for
            # readers, so it uses a separate connection with a short timeout.
            connection.detach()
            connection.exec_driver_sql("PRAGMA busy_timeout = 100")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def run_soon(database: Engine) -> None:
    locks.release(database, _LOCK)


def _delete_some(database: Engine, retention_days: float) -> int:
    gone = installations.c.removed_at.is_not(None)
    with database.connect() as connection:
        removed = connection.execute(select(installations.c.id).where(gone)).scalars().all()
    owned = [table for table in metadata.sorted_tables if "installation_id" in table.c]
    oldest, last_week = Now() - retention_days * DAY, Now() - REDELIVERY_DAYS * DAY
    expired: list[tuple[Table, ColumnElement[bool]]]
    expired = [(table, table.c.installation_id.in_(removed)) for table in owned if removed]
    expired += [
        (verdicts, verdicts.c.created_at < oldest),
        (checks, checks.c.checked_at < oldest),
        (tracked_messages, tracked_messages.c.closed_at < oldest),
        (landed_commits, landed_commits.c.created_at < oldest),
        (statuses, statuses.c.updated_at < oldest),
        (jobs, (jobs.c.state == "done") & (jobs.c.finished_at < last_week)),
        (jobs, (jobs.c.state == "failed") & (jobs.c.finished_at < oldest)),
        (writes, writes.c.sent_at < Now() - 3600),
        (workers, workers.c.seen_at < Now() - DAY),
    ]
    expired += [(table, table.c.expires_at < Now()) for table in metadata.sorted_tables if "expires_at" in table.c]
    deleted = sum(_delete_batch(database, table, which) for table, which in expired)
    # The installation's own row is deleted last, so that a late delivery cannot bring the installation back.
    return deleted or _delete_batch(database, installations, installations.c.removed_at < last_week)


def _delete_batch(database: Engine, table: Table, which: ColumnElement[bool]) -> int:
    batch = select(*table.primary_key).where(which).limit(BATCH).correlate(None)
    with database.begin() as connection:
        return connection.execute(delete(table).where(tuple_(*table.primary_key).in_(batch), which)).rowcount
