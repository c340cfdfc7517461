"""Read a long list one page at a time."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, Select, func, select

Query = Select[*tuple[Any, ...]]


class RowPage(NamedTuple):
    rows: Sequence[Row[Any]]
    number: int
    last: int
    total: int
    """The number of rows on all pages."""


def read_page(connection: Connection, query: Query, number: int, size: int = 50) -> RowPage:
    """Read one page. A number past the end gives the last page, because the list may have shrunk meanwhile."""
    total = count_rows(connection, query)
    last = max(1, math.ceil(total / size))
    number = min(max(number, 1), last)
    return RowPage(connection.execute(query.limit(size).offset((number - 1) * size)).all(), number, last, total)


def count_rows(connection: Connection, query: Query) -> int:
    return connection.execute(select(func.count()).select_from(query.order_by(None).subquery())).scalar_one()
