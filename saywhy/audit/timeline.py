"""Group days into the periods that give a readable chart."""

from collections.abc import Callable, Mapping
from datetime import date, timedelta
from statistics import median
from typing import NamedTuple

from saywhy.audit.tally import Mix

_MOST_PERIODS = 40
_FEWEST_MESSAGES = 15
"""In the median period; with fewer, the shares are noise."""
_FEWEST_PERIODS = 6
_MOST_LABELS = 6


class Period(NamedTuple):
    name: str
    mix: Mix
    labelled: bool


class Timeline(NamedTuple):
    unit: str
    periods: list[Period]


def day_name(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


_UNITS: dict[str, Callable[[date], str]] = {
    "day": day_name,
    "week": lambda day: day_name(day - timedelta(day.weekday())),
    "month": lambda day: f"{day:%b %Y}",
    "quarter": lambda day: f"Q{(day.month + 2) // 3} {day.year}",
    "year": lambda day: str(day.year),
}


def timeline(days: Mapping[date, Mix]) -> Timeline:
    """Periods from the first day to the last, the empty ones included."""
    if not days:
        return Timeline("day", [])
    first = min(days)
    span = [first + timedelta(offset) for offset in range((max(days) - first).days + 1)]
    counts = {unit: len(set(map(name, span))) for unit, name in _UNITS.items()}
    finest, *coarser = [unit for unit, count in counts.items() if count <= _MOST_PERIODS] or ["year"]
    for unit in [finest, *(unit for unit in coarser if counts[unit] >= _FEWEST_PERIODS)]:
        mixes = {_UNITS[unit](day): Mix() for day in span}
        for day, mix in days.items():
            mixes[_UNITS[unit](day)].update(mix)
        if median(mix.total() for mix in mixes.values()) >= _FEWEST_MESSAGES:
            break
    step = -(-len(mixes) // _MOST_LABELS)
    return Timeline(unit, [Period(name, mix, at % step == 0) for at, (name, mix) in enumerate(mixes.items())])
