"""Select the messages that an admin should label. Each queue searches a fixed number of the newest rows."""

from collections.abc import Callable

from sqlalchemy import ColumnElement, Engine, FromClause, String, cast, exists, func, select

from saywhy.store.paging import Query, RowPage, count_rows, read_page
from saywhy.store.schema import decisions, installations, labels, verdicts
from saywhy.store.verdicts import MAX_STORED_LENGTH

DECISIONS_READ = 2_000
VERDICTS_READ = 10_000
LABELS_READ = 30_000
UNCERTAIN_SCORES = (0.2, 0.8)
PAGE_SIZE = 60


def read_queue(database: Engine, name: str, number: int) -> tuple[RowPage, dict[str, int]]:
    """Return a page of one queue, and the number of messages in each queue."""
    with database.connect() as connection:
        page = read_page(connection, QUEUES[name](), number, PAGE_SIZE)
        others = {other: count_rows(connection, query()) for other, query in QUEUES.items() if other != name}
    return page, {name: page.total, **others}


def _disputed() -> Query:
    """Select the messages that a maintainer decided on and no admin has labelled, reworded or not, latest first."""
    recent = select(decisions).order_by(decisions.c.id.desc()).limit(DECISIONS_READ).subquery()
    subject = "pull_request:" + cast(recent.c.repository_id, String) + ":" + cast(recent.c.number, String)
    own = [column for column in verdicts.c if column.name not in ("decision", "decided_by")]
    candidates = (
        select(*own, recent.c.decision, recent.c.decided_by, recent.c.decided_at, _place(verdicts, recent.c.id))
        .join_from(recent, verdicts, (verdicts.c.subject == subject) & (verdicts.c.digest == recent.c.digest))
        .where(_is_whole(verdicts))
        .subquery()
    )
    query = _once_each(candidates).where(~_labelled(candidates, labels.c.origin == "admin"))
    return query.order_by(candidates.c.decided_at.desc(), candidates.c.id)


def _uncertain() -> Query:
    """Select the unlabelled messages on which the model is unsure of `what` or `why`, the most uncertain first."""
    recent = select(verdicts).order_by(verdicts.c.id.desc()).limit(VERDICTS_READ).subquery()
    is_uncertain = recent.c.what.between(*UNCERTAIN_SCORES) | recent.c.why.between(*UNCERTAIN_SCORES)
    is_wanted = is_uncertain & recent.c.replaced_at.is_(None)
    candidates = select(recent, _place(recent, recent.c.id)).where(is_wanted, _is_whole(recent)).subquery()
    what, why, routine = (candidates.c[mark] * (1 - candidates.c[mark]) for mark in ("what", "why", "routine"))
    return _once_each(candidates).where(~_labelled(candidates)).order_by((what + why + routine).desc(), candidates.c.id)


def _labelled_messages() -> Query:
    """Select the messages that have labels of any origin. A new answer does not move a message in the list."""
    recent = select(labels).order_by(labels.c.id.desc()).limit(LABELS_READ).subquery()
    newest = func.max(recent.c.created_at).label("created_at")
    return (
        select(recent.c.installation_id, recent.c.digest, newest)
        .add_columns(func.min(recent.c.message).label("message"), func.min(installations.c.account).label("account"))
        .outerjoin(installations, installations.c.id == recent.c.installation_id)
        .where(installations.c.removed_at.is_(None))
        .group_by(recent.c.installation_id, recent.c.digest)
        .order_by(func.min(recent.c.id).desc())
    )


def _place(rows: FromClause, recency: ColumnElement[int]) -> ColumnElement[int]:
    """Number the rows of each message in each installation, from 1 for the latest."""
    message = [rows.c.installation_id, rows.c.digest]
    return func.row_number().over(partition_by=message, order_by=recency.desc()).label("place")


def _once_each(candidates: FromClause) -> Query:
    installed = (installations.c.id == candidates.c.installation_id) & installations.c.removed_at.is_(None)
    return select(candidates).where(candidates.c.place == 1, exists().where(installed))


def _is_whole(rows: FromClause) -> ColumnElement[bool]:
    """Exclude messages that were truncated for storage, because they differ from what was judged."""
    return func.length(rows.c.message) < MAX_STORED_LENGTH


def _labelled(rows: FromClause, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    same = (labels.c.installation_id == rows.c.installation_id) & (labels.c.digest == rows.c.digest)
    return exists().where(same, *conditions)


QUEUES: dict[str, Callable[[], Query]] = {"disputed": _disputed, "doubtful": _uncertain, "labelled": _labelled_messages}
