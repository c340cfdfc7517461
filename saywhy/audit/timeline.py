"""Group days into the periods that give a readable chart."""

from collections.abc import Callable, Mapping
from datetime import date, timedelta
from statistics import median
from typing import NamedTuple

from saywhy.audit.totals import KindCounts

_MOST_PERIODS = 40
_FEWEST_MESSAGES = 15
"""With fewer messages in the median period, the shares are noise."""
_FEWEST_PERIODS = 6


class TimelinePeriod(NamedTuple):
    name: str
    first_day: date
    kinds: KindCounts


class Timeline(NamedTuple):
    unit: str
    periods: list[TimelinePeriod]


def day_name(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


_UNITS: dict[str, Callable[[date], str]] = {
    "day": day_name,
    "week": lambda day: day_name(day - timedelta(day.weekday())),
    "month": lambda day: f"{day:%b %Y}",
    "quarter": lambda day: f"Q{(day.month + 2) // 3} {day.year}",
    "year": lambda day: str(day.year),
}


def timeline(days: Mapping[date, KindCounts]) -> Timeline:
    """Return the periods from the first day to the last, the empty ones included."""
    if not days:
        return Timeline("day", [])
    first = min(days)
    span = [first + timedelta(offset) for offset in range((max(days) - first).days + 1)]
    counts = {unit: len(set(map(name, span))) for unit, name in _UNITS.items()}
    finest, *coarser = [unit for unit, count in counts.items() if count <= _MOST_PERIODS] or ["year"]
    for unit in [finest, *(unit for unit in coarser if counts[unit] >= _FEWEST_PERIODS)]:
        periods: dict[str, TimelinePeriod] = {}
        for day in span:
            name = _UNITS[unit](day)
            periods.setdefault(name, TimelinePeriod(name, day, KindCounts())).kinds.update(days.get(day, {}))
        if median(period.kinds.total() for period in periods.values()) >= _FEWEST_MESSAGES:
            break
    return Timeline(unit, [*periods.values()])
