"""Sum the daily counts by day, rule or repository. The page, the CSV file and the metrics all read them here."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Engine, Row, func, select

from saywhy.core.fates import ALL_RULES, MEASURES
from saywhy.store.paging import Query
from saywhy.store.schema import daily_counts, repository_names

_SUMS = [func.sum(daily_counts.c[measure]).label(measure) for measure in MEASURES]
_OVER_ALL_RULES = daily_counts.c.rule == ALL_RULES
_OF_ONE_RULE = daily_counts.c.rule > ALL_RULES


class Scope(NamedTuple):
    since: int = 0
    """The first day, in days since 1970."""
    repository: str = ""
    """A repository's whole name in any letter case, or a part of the names to include."""


def by_day(database: Engine, scope: Scope) -> Sequence[Row[Any]]:
    return _rows(database, _summed(scope, daily_counts.c.day).where(_OVER_ALL_RULES).order_by(daily_counts.c.day))


def by_rule(database: Engine, scope: Scope) -> Sequence[Row[Any]]:
    """Return the rule with the most findings first."""
    query = _summed(scope, daily_counts.c.rule).where(_OF_ONE_RULE)
    return _rows(database, query.order_by(func.sum(daily_counts.c.flagged).desc(), daily_counts.c.rule))


def by_repository(database: Engine, scope: Scope) -> Sequence[Row[Any]]:
    """Return each repository's `name`, `mode` and sums, those with the most messages first."""
    sums = _summed(scope, daily_counts.c.repository_id).where(_OVER_ALL_RULES).subquery()
    query = select(repository_names.c.name, repository_names.c.mode, sums)
    query = query.join_from(sums, repository_names, repository_names.c.repository_id == sums.c.repository_id)
    return _rows(database, query.order_by(sums.c.judged.desc(), repository_names.c.name))


def by_repository_and_rule(database: Engine) -> Sequence[Row[Any]]:
    """Sum over all time. The rows are keyed by `name`, because a new repository can take the name of an old one."""
    keys = (repository_names.c.name, daily_counts.c.rule)
    return _rows(database, _named(select(*keys, *_SUMS)).group_by(*keys).order_by(*keys))


def daily_rows(database: Engine, scope: Scope) -> Iterator[Row[Any]]:
    """Yield `day`, `name`, `rule` and the measures, without holding them all in memory."""
    keys = (daily_counts.c.day, repository_names.c.name, daily_counts.c.rule)
    query = _named(select(*keys, *(daily_counts.c[measure] for measure in MEASURES))).where(*_within(scope))
    with database.connect() as connection:
        yield from connection.execution_options(yield_per=2000).execute(query.order_by(*keys))


def repositories_named(typed: str) -> Query:
    """Select the ids of the repository with this name or, if there is none, of those whose name contains it."""
    exact = repository_names.alias()
    is_whole_name = select(exact).where(func.lower(exact.c.name) == typed.lower()).exists()
    name = func.lower(repository_names.c.name)
    matches = (name == typed.lower()) | (~is_whole_name & name.contains(typed.lower(), autoescape=True))
    return select(repository_names.c.repository_id).where(matches).correlate(None)


def _summed(scope: Scope, key: ColumnElement[Any]) -> Query:
    return select(key, *_SUMS).where(*_within(scope)).group_by(key)


def _within(scope: Scope) -> list[ColumnElement[bool]]:
    named = [daily_counts.c.repository_id.in_(repositories_named(scope.repository))] if scope.repository else []
    return [daily_counts.c.day >= scope.since, *named]


def _named(query: Query) -> Query:
    same = repository_names.c.repository_id == daily_counts.c.repository_id
    return query.join_from(daily_counts, repository_names, same)


def _rows(database: Engine, query: Query) -> Sequence[Row[Any]]:
    with database.connect() as connection:
        return connection.execute(query).all()
