"""Choose the commits of an audit, and read them with their dates."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from saywhy import git
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.judge import judge

_DAYS_IN = {"d": 1, "w": 7, "m": 30.44, "y": 365.25}
_AGO = re.compile(r"([0-9]{1,5})[ .]?(d(?:ays?)?|w(?:eeks?)?|m(?:onths?)?|y(?:ears?)?)(?:[ .]ago)?")
_CALENDAR = re.compile(r"([0-9]{4})(?:[-/.]([0-9]{1,2})(?:[-/.]([0-9]{1,2}))?)?")
_LEAST_READ = 50


class ListedCommit(NamedTuple):
    sha: str
    day: date | None
    """When it was written, by its author's calendar. It is None where the date is absurd."""


def parse_day(text: str, today: date) -> date | None:
    """Read `2026-03-01`, `2026-03`, `2026` or `6 months ago`. Return None for anything else."""
    text = text.strip().lower()
    try:
        if ago := _AGO.fullmatch(text):
            return today - timedelta(round(int(ago[1]) * _DAYS_IN[ago[2][0]]))
        if parts := _CALENDAR.fullmatch(text):
            return date(*(int(part or 1) for part in parts.groups()))
    except (ValueError, OverflowError):
        pass
    return None


def list_dated(revisions: Sequence[str], since: date | None = None) -> list[ListedCommit]:
    """List parents before their children. Git's own `--since` is not used, because it reads the committer's date."""
    lines = git.git("log", "--reverse", "--topo-order", "--no-show-signature", "--format=%H %as", *revisions, "--")
    latest_year = date.today().year + 1
    listed = (
        ListedCommit(sha, _day(day, latest_year)) for sha, day in (line.split(" ", 1) for line in lines.splitlines())
    )
    return [commit for commit in listed if since is None or (commit.day and commit.day >= since)]


def last_judged(listed: Sequence[ListedCommit], count: int, config: Config) -> Sequence[ListedCommit]:
    """Return the end of the list that holds `count` commits which are not skipped. Skipping needs no model."""
    start, missing = len(listed), count
    while start and missing:
        newest_first = listed[max(0, start - max(missing, _LEAST_READ)) : start][::-1]
        for commit, _ in read(newest_first):
            start -= 1
            missing -= judge([commit], config, None, suggest=False)[0].outcome != "skipped"
            if not missing:
                break
    return listed[start:]


def read(listed: Sequence[ListedCommit]) -> Iterator[tuple[Commit, date | None]]:
    return zip(git.read_named([commit.sha for commit in listed]), (commit.day for commit in listed), strict=True)


def _day(text: str, latest_year: int) -> date | None:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        return None
    # A clock that was never set, or was set far ahead, would stretch the chart over empty decades.
    return day if 1970 < day.year <= latest_year else None
