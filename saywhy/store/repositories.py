"""Which installation each repository belongs to, and what happens to its rows when that changes.

A webhook can be late or sent again, so it only asks for a verification. A worker then reads the truth from GitHub.
"""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, Engine, Table, delete, exists, func, select, union, update

from saywhy.store.database import Now, upsert
from saywhy.store.installations import IS_ACTIVE
from saywhy.store.schema import decisions, installations, jobs, labels, metadata, repositories, verdicts

GRACE_DAYS = 7
"""How long the data of a removed repository is kept, in case it is added again or was transferred."""


def register(database: Engine, installation_id: int, repository_id: int) -> bool:
    """Record that a job names this pair. Return whether that contradicts what was known."""
    with database.begin() as connection:
        rows = connection.execute(select(repositories).filter_by(repository_id=repository_id)).all()
        if all(row.installation_id != installation_id for row in rows):
            pair = {"installation_id": installation_id, "repository_id": repository_id}
            connection.execute(upsert(database, repositories).values(pair).on_conflict_do_nothing())
    return any(row.installation_id != installation_id or row.removed_at is not None for row in rows)


def request_verification(
    database: Engine, installation_id: int, repository_ids: Collection[int], delay: float = 0
) -> None:
    """Queue a verification. Repositories that never had a job are left out, since nothing is stored about them."""
    with database.begin() as connection:
        with_jobs = select(jobs.c.repository_id).filter_by(installation_id=installation_id)
        known = {*connection.scalars(union(select(repositories.c.repository_id), with_jobs))}
        if ids := sorted(known.intersection(repository_ids)):
            connection.execute(upsert(database, installations).values(id=installation_id).on_conflict_do_nothing())
            due = {"verify_at": Now() + delay}
            statement = upsert(database, repositories).values(installation_id=installation_id, **due)
            statement = statement.on_conflict_do_update(index_elements=list(repositories.primary_key), set_=due)
            connection.execute(statement, [{"repository_id": each} for each in ids])


def due_for_verification(database: Engine) -> dict[int, list[int]]:
    """Return repository ids by installation, leaving out installations whose jobs are held."""
    query = select(repositories.c.installation_id, repositories.c.repository_id).where(
        repositories.c.verify_at <= Now(), installations.c.id == repositories.c.installation_id, IS_ACTIVE
    )
    due: dict[int, list[int]] = {}
    with database.connect() as connection:
        for installation_id, repository_id in connection.execute(query):
            due.setdefault(installation_id, []).append(repository_id)
    return due


def confirm_present(database: Engine, installation_id: int, repository_id: int) -> None:
    """Cancel a pending deletion, and take over the rows that the repository had in an earlier installation."""
    rows = select(repositories.c.installation_id).filter_by(repository_id=repository_id)
    with database.begin() as connection:
        for earlier in connection.scalars(rows.where(repositories.c.installation_id != installation_id)).all():
            _move(connection, repository_id, earlier, installation_id)
        own = update(repositories).filter_by(installation_id=installation_id, repository_id=repository_id)
        connection.execute(own.values(verify_at=None, removed_at=None))


def confirm_absent(database: Engine, installation_id: int, repository_id: int) -> None:
    """Drop the repository's jobs and start the grace period. Once that is over, delete all its rows."""
    pair = {"installation_id": installation_id, "repository_id": repository_id}
    grace = GRACE_DAYS * 86400
    with database.begin() as connection:
        if connection.scalar(
            select(repositories.c.removed_at + grace <= Now()).select_from(repositories).filter_by(**pair)
        ):
            connection.execute(delete(labels).where(_labels_of(installation_id, repository_id)))
            for table in [*_repository_tables(), repositories]:
                connection.execute(delete(table).filter_by(**pair))
            return
        connection.execute(delete(jobs).filter_by(**pair).where(jobs.c.due_at.is_not(None)))
        since = func.coalesce(repositories.c.removed_at, Now())
        connection.execute(update(repositories).filter_by(**pair).values(removed_at=since, verify_at=since + grace))


def _move(connection: Connection, repository_id: int, source: int, target: int) -> None:
    other = labels.alias()
    is_duplicate = exists().where(
        other.c.installation_id == target, *(other.c[name] == labels.c[name] for name in ("digest", "mark", "origin"))
    )
    own_labels = _labels_of(source, repository_id)
    connection.execute(update(labels).where(own_labels, ~is_duplicate).values(installation_id=target))
    connection.execute(delete(labels).where(own_labels))
    pair = {"installation_id": source, "repository_id": repository_id}
    for table in _repository_tables():
        connection.execute(update(table).filter_by(**pair).values(installation_id=target))
    connection.execute(delete(repositories).filter_by(**pair))


def _labels_of(installation_id: int, repository_id: int) -> ColumnElement[bool]:
    """Select a repository's labels.

    Labels name none, so these are of messages seen here and decided on nowhere else.
    """
    pair = {"installation_id": installation_id, "repository_id": repository_id}
    seen_here = union(select(decisions.c.digest).filter_by(**pair), select(verdicts.c.digest).filter_by(**pair))
    decided_elsewhere = select(decisions.c.digest).where(
        decisions.c.installation_id == installation_id, decisions.c.repository_id != repository_id
    )
    is_its_message = labels.c.digest.in_(seen_here) & labels.c.digest.not_in(decided_elsewhere)
    return (labels.c.installation_id == installation_id) & is_its_message


def _repository_tables() -> list[Table]:
    return [
        table
        for table in metadata.sorted_tables
        if "installation_id" in table.c and "repository_id" in table.c and table is not repositories
    ]
