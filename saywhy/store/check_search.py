"""Find recorded checks, and read their verdicts."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Engine, Row, String, case, cast, func, or_, select

from saywhy.store.insights import repositories_named
from saywhy.store.paging import RowPage, read_page
from saywhy.store.schema import checks, jobs, repository_names, verdicts
from saywhy.store.verdicts import decided_outcome

CHECKS_PER_PAGE = 25
VERDICTS_PER_CARD = 5
VERDICTS_PER_PAGE = 100

_CHECKS = (
    select(checks, repository_names.c.name.label("repository"))
    .add_columns(jobs.c.state.label("job_state"), jobs.c.error.label("job_error"))
    .join_from(checks, repository_names, repository_names.c.repository_id == checks.c.repository_id)
    .outerjoin(jobs, jobs.c.subject == checks.c.subject)
)


class Search(NamedTuple):
    """A check must be in `repository`, if that is given, and match any one of the other fields that are given."""

    repository: str = ""
    number: int | None = None
    sha: str = ""
    """The start of a commit's id, in lower case."""
    words: str = ""
    """A part of the repository's name or of the title."""


class CheckCard(NamedTuple):
    row: Row[Any]
    outcomes: Counter[str]
    """The latest verdicts by outcome, with maintainers' decisions applied."""
    earlier: int
    """The number of verdicts on messages that the latest check no longer has."""
    sample: Sequence[Row[Any]]


def recent(database: Engine, search: Search, outcome: str, start: int | None) -> tuple[list[CheckCard], int | None]:
    """Return a page of checks, newest first from the id `start`, and the id at which the next page starts."""
    wanted = _matching(search)
    if outcome:
        wanted.append(checks.c.has_decision if outcome == "decided" else checks.c.outcome == outcome)
    if start:
        wanted.append(checks.c.id <= start)
    newest = select(checks.c.id).where(*wanted).order_by(checks.c.id.desc()).limit(CHECKS_PER_PAGE + 1)
    with database.connect() as connection:
        ids = connection.scalars(newest).all()
        rows = connection.execute(_CHECKS.where(checks.c.id.in_(ids[:CHECKS_PER_PAGE])).order_by(checks.c.id.desc()))
        cards = [_card(connection, row, search.sha) for row in rows.all()]
    return cards, ids[CHECKS_PER_PAGE] if len(ids) > CHECKS_PER_PAGE else None


def one(database: Engine, subject: str, page_number: int) -> tuple[CheckCard, RowPage] | None:
    """Return a check with a page of its verdicts: the latest first, then those that were replaced."""
    query = select(verdicts).filter_by(subject=subject).order_by(verdicts.c.replaced_at.is_not(None), verdicts.c.id)
    with database.connect() as connection:
        if (row := connection.execute(_CHECKS.where(checks.c.subject == subject)).first()) is None:
            return None
        return _card(connection, row, ""), read_page(connection, query, page_number, VERDICTS_PER_PAGE)


def _matching(search: Search) -> list[ColumnElement[bool]]:
    either: list[ColumnElement[bool]] = []
    if search.number is not None:
        subjects = "pull_request:" + cast(repository_names.c.repository_id, String) + f":{search.number}"
        either.append(checks.c.subject.in_(select(subjects)))
    if search.sha:
        with_commit = select(verdicts.c.subject).where(_starts_with(verdicts.c.sha, search.sha))
        with_head = checks.alias()
        heads = select(with_head.c.subject).where(_starts_with(with_head.c.head_sha, search.sha))
        either.append(checks.c.subject.in_(with_commit.union(heads)))
    if search.words:
        either.append(checks.c.repository_id.in_(repositories_named(search.words)))
        either.append(checks.c.title.icontains(search.words, autoescape=True))
    within = [checks.c.repository_id.in_(repositories_named(search.repository))] if search.repository else []
    return [*within, or_(*either)] if either else [*within]


def _starts_with(sha: ColumnElement[str], prefix: str) -> ColumnElement[bool]:
    """Compare with a range, which uses the index in both databases where LIKE would not."""
    return (sha >= prefix) & (sha < f"{prefix}g")


def _card(connection: Connection, row: Row[Any], sha: str) -> CheckCard:
    """Build a card.

    Its sample shows the commit that was searched for, then flagged and decided messages, then others.
    """
    is_earlier = verdicts.c.replaced_at.is_not(None)
    groups = (verdicts.c.outcome, verdicts.c.decision, is_earlier)
    outcomes: Counter[str] = Counter()
    for outcome, decision, earlier, count in connection.execute(
        select(*groups, func.count()).filter_by(subject=row.subject).group_by(*groups)
    ):
        outcomes["earlier" if earlier else decided_outcome(outcome, decision)] += count
    rank = case((verdicts.c.decision == "reject", 0), (verdicts.c.outcome == "flagged", 1), else_=2)
    first = [~_starts_with(verdicts.c.sha, sha)] if sha else []
    query = select(verdicts).filter_by(subject=row.subject, replaced_at=None).order_by(*first, rank, verdicts.c.id)
    replaced = outcomes.pop("earlier", 0)
    return CheckCard(row, outcomes, replaced, connection.execute(query.limit(VERDICTS_PER_CARD)).all())
