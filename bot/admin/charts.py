"""The geometry of the Insights page's charts. The templates draw it as SVG."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

MAX_COLUMNS = 60
_EPOCH = date(1970, 1, 1)


class Segment(NamedTuple):
    """One part of a stacked bar. Its start and length are percentages of the bar's full size."""

    name: str
    size: int
    start: float
    length: float


class Period(NamedTuple):
    first_day: date
    counts: Counter[str]


class ColumnChart(NamedTuple):
    columns: list[tuple[date, list[Segment]]]
    top: int
    """The count at the top of the axis."""


def as_date(day: int) -> date:
    return _EPOCH + timedelta(days=day)


def stacked(counts: Mapping[str, int], names: Sequence[str], whole: int) -> list[Segment]:
    segments, start = [], 0.0
    for name in names:
        if counts[name] > 0:
            length = 100 * counts[name] / whole
            segments.append(Segment(name, counts[name], round(start, 2), round(length, 2)))
            start += length
    return segments


def periods(by_day: Mapping[int, Mapping[str, int]], first: int, last: int) -> tuple[str, list[Period]]:
    """Group the days from `first` to `last` into the shortest periods that fit. Return the periods' name too."""
    starts = {
        "day": lambda day: day,
        "week": lambda day: day - timedelta(days=day.weekday()),
        "month": lambda day: day.replace(day=1),
    }
    days = last - first + 1
    unit = "day" if days <= MAX_COLUMNS else "week" if days <= 7 * MAX_COLUMNS else "month"
    grouped: dict[date, Counter[str]] = {}
    for day in range(first, last + 1):
        grouped.setdefault(starts[unit](as_date(day)), Counter()).update(by_day.get(day, {}))
    return unit, [Period(*item) for item in grouped.items()]


def column_chart(shown: Sequence[Period], names: Sequence[str]) -> ColumnChart:
    highest = max((sum(period.counts[name] for name in names) for period in shown), default=0)
    # An even number of steps keeps the line at half the height on a whole number.
    step = 2 * 10 ** max(0, len(str(highest)) - 2) if highest < 20 else 10 ** (len(str(highest)) - 1)
    top = max(step, math.ceil(highest / step) * step)
    return ColumnChart([(period.first_day, stacked(period.counts, names, top)) for period in shown], top)
