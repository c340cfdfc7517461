"""The lists of jobs and installations that the admin pages show."""

from sqlalchemy import Engine, case, func, select

from saywhy.store.paging import RowPage, read_page
from saywhy.store.schema import installations, jobs, labels

_INSTALLED = select(installations).filter_by(removed_at=None)


def job_page(database: Engine, number: int, *, failed: bool) -> RowPage:
    """List the failed jobs, or those that wait or run, each with the state of its installation.

    A row has its `payload` only where the subject does not name the pull request or commit.
    """
    payload = case((jobs.c.kind.in_(["command", "rerun"]), jobs.c.payload)).label("payload")
    own = [column for column in jobs.c if column is not jobs.c.payload]
    pauses = [installations.c[name] for name in ("suspended", "paused_until", "pause_cause")]
    query = select(*own, payload, *pauses).join(installations, installations.c.id == jobs.c.installation_id)
    if failed:
        query = query.where(jobs.c.state == "failed").order_by(jobs.c.finished_at.desc())
    else:
        query = query.where(jobs.c.due_at > 0).order_by(jobs.c.due_at)
    with database.connect() as connection:
        return read_page(connection, query, number)


def installation_page(database: Engine, number: int) -> RowPage:
    """List the installations by name. `labelled` is the number of messages with a label."""
    labelled = select(func.count(labels.c.digest.distinct())).where(labels.c.installation_id == installations.c.id)
    query = _INSTALLED.add_columns(labelled.scalar_subquery().label("labelled"))
    with database.connect() as connection:
        return read_page(connection, query.order_by(func.lower(installations.c.account), installations.c.id), number)


def account_of(database: Engine, installation_id: int) -> str | None:
    """Return the installation's account, or None if it does not exist or was removed."""
    with database.connect() as connection:
        row = connection.execute(_INSTALLED.filter_by(id=installation_id)).first()
    return None if row is None else str(row.account)


def any_installed(database: Engine) -> bool:
    with database.connect() as connection:
        return connection.execute(_INSTALLED.limit(1)).first() is not None
