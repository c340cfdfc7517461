"""Recent checks and their verdicts."""

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

from flask import Blueprint, abort, render_template
from sqlalchemy import ColumnElement, Connection, Row, func, select

from bot.admin.paging import number_field, paged, text_field
from bot.setup.link import is_open
from bot.web.service import service
from saywhy.cli.report import tally
from saywhy.core.verdict import Outcome
from saywhy.store.schema import verdicts

CHECKS_PER_PAGE = 25
VERDICTS_PER_CHECK = 5
_WINDOW = 3000
"""How many verdicts a page looks through for its checks."""

blueprint = Blueprint("checks", __name__)


class Check(NamedTuple):
    outcomes: Counter[Outcome]
    sample: Sequence[Row[Any]]
    """The few verdicts most worth seeing."""


@blueprint.get("/", strict_slashes=False)
def recent() -> str:
    repository, outcome = text_field("repository") or None, text_field("outcome") or None
    with service().database.connect() as connection:
        wanted = [verdicts.c.outcome == outcome] if outcome else []
        if repository:
            wanted.append(verdicts.c.repository == _as_stored(connection, repository))
        if start := number_field("from"):
            wanted.append(verdicts.c.id <= start)
        subjects, older = _newest_subjects(connection, wanted)
        checks = [_check(connection, subject, outcome or "flagged") for subject in subjects]
    return render_template(
        "admin/checks.html",
        checks=[check for check in checks if check.sample],
        older=older,
        repository=repository,
        outcome=outcome,
        outcomes=get_args(Outcome),
        is_set_up=not is_open(service().settings),
    )


@blueprint.get("/check")
def one() -> str:
    database, subject = service().database, text_field("subject")
    # `+ 0` keeps the planner from walking the whole table by id to spare itself a small sort.
    page = paged(database, select(verdicts).filter_by(subject=subject).order_by(verdicts.c.id + 0), 100)
    if not page.rows:
        abort(404, "There are no such verdicts. They may be past the retention period.")
    with database.connect() as connection:
        return render_template("admin/check.html", page=page, outcomes=_outcomes(connection, subject))


@blueprint.app_template_filter("tally")
def _tally(outcomes: Counter[Outcome]) -> str:
    return tally(outcomes).rstrip(".")


def _newest_subjects(connection: Connection, wanted: Sequence[ColumnElement[bool]]) -> tuple[list[str], int | None]:
    """A page of subjects, and the id from which the next page starts."""
    window = select(verdicts.c.id, verdicts.c.subject).where(*wanted).order_by(verdicts.c.id.desc()).limit(_WINDOW)
    rows = connection.execute(window).all()
    newest: dict[str, int] = {}
    for number, subject in rows:
        newest.setdefault(subject, number)
        if len(newest) > CHECKS_PER_PAGE:
            return [*itertools.islice(newest, CHECKS_PER_PAGE)], number
    if len(rows) < _WINDOW:
        return [*newest], None
    # The window ends inside a long check, and the next page starts below it.
    ids = connection.execute(select(verdicts.c.id).filter_by(subject=rows[-1].subject)).scalars()
    return [*newest], min([rows[-1].id, *ids]) - 1


def _check(connection: Connection, subject: str, first: str) -> Check:
    query = select(verdicts).filter_by(subject=subject).order_by(verdicts.c.outcome != first, verdicts.c.id)
    return Check(_outcomes(connection, subject), connection.execute(query.limit(VERDICTS_PER_CHECK)).all())


def _outcomes(connection: Connection, subject: str) -> Counter[Outcome]:
    return Counter(connection.execute(select(verdicts.c.outcome).filter_by(subject=subject)).scalars())


def _as_stored(connection: Connection, typed: str) -> str:
    """The repository in GitHub's own letter case, found by hopping through the index from name to name."""
    name = "/".join(typed.strip("/").split("/")[-2:])
    if connection.execute(select(verdicts.c.id).filter_by(repository=name).limit(1)).first():
        return name
    first = select(func.min(verdicts.c.repository).label("name"))
    names = first.cte(recursive=True)
    following = first.where(verdicts.c.repository > names.c.name).scalar_subquery()
    names = names.union_all(select(following).select_from(names).where(names.c.name.is_not(None)))
    return connection.execute(select(names.c.name).where(func.lower(names.c.name) == name.lower())).scalar() or name
