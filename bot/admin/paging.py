"""Long lists, a page at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from flask import abort, request, url_for
from sqlalchemy import Engine, Row, Select

from saywhy.store.database import storable

_LARGEST_NUMBER = 2**63 - 1
_LAST_PAGE = 100_000


class Page(NamedTuple):
    rows: Sequence[Row[Any]]
    number: int
    has_more: bool

    def url(self, number: int) -> str:
        arguments: dict[str, Any] = {name: request.args.get(name) for name in ("show", "subject")}
        return url_for(str(request.endpoint), **arguments, page=number)


def paged(database: Engine, query: Select[*tuple[Any, ...]], size: int = 50) -> Page:
    number = min(number_field("page") or 1, _LAST_PAGE)
    with database.connect() as connection:
        rows = connection.execute(query.limit(size + 1).offset((number - 1) * size)).all()
    return Page(rows[:size], number, len(rows) > size)


def text_field(name: str) -> str:
    """A field of the address or the form, fit to be handed to the database."""
    return storable(request.values.get(name, "")).strip()


def number_field(name: str) -> int | None:
    if not text_field(name):
        return None
    number = request.values.get(name, -1, int)
    return number if 0 <= number <= _LARGEST_NUMBER else abort(400, f"The field {name} must be a whole number.")
