"""The Insights page: how many messages were flagged, and what became of the findings. It counts nothing by person."""

import csv
import io
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from flask import Blueprint, Response, abort, render_template
from sqlalchemy import Row

from bot.admin import charts
from bot.admin.fields import text_field
from bot.web.service import service
from saywhy.core.fates import FATES, MEASURES, Fate
from saywhy.core.rules import RULES
from saywhy.store import insights
from saywhy.store.insights import Scope
from saywhy.store.tracking import today

PERIODS = {"7": "Last 7 days", "30": "Last 30 days", "90": "Last 90 days", "365": "Last year", "all": "All time"}
FATE_NAMES: dict[Fate, str] = {
    "reworded": "Reworded",
    "applied": "Suggestion applied",
    "accepted": "Accepted",
    "overridden": "Overridden",
    "merged": "Merged as it was",
    "unseen": "Merged while observing",
    "dropped": "Closed or withdrawn",
    "open": "Still open",
}
MAX_REPOSITORIES = 50
MIN_ANSWERED = 10
"""A rule is rated only when this many of its findings were fixed, dismissed or merged as they were."""

blueprint = Blueprint("insights", __name__, url_prefix="/insights")


class Summary(NamedTuple):
    name: str
    counts: Counter[str]
    mode: str | None = None

    @property
    def fixed(self) -> int:
        return self.counts["reworded"] + self.counts["applied"]

    @property
    def answered(self) -> int:
        """Return how many findings were visible to someone, and then fixed, dismissed or merged as they were."""
        return self.fixed + self.counts["accepted"] + self.counts["overridden"] + self.counts["merged"]

    @property
    def findings(self) -> int:
        return sum(self.counts[fate] for fate in FATES)

    @property
    def bar(self) -> list[charts.Segment]:
        return charts.stacked(self.counts, FATES, self.findings)

    @property
    def rating(self) -> str | None:
        if self.answered < MIN_ANSWERED:
            return None
        share = self.fixed / self.answered
        return "helps" if share >= 2 / 3 else "annoys" if share <= 1 / 3 else "mixed"


@blueprint.get("")
def show() -> str:
    database, (period, scope) = service().database, _scope()
    by_day = {row.day: _counts(row) for row in insights.by_day(database, scope)}
    first = scope.since or min(by_day, default=today())
    unit, periods = charts.periods(by_day, min(first, today() - 6), max([today(), *by_day]))
    repositories = [Summary(row.name, _counts(row), row.mode) for row in insights.by_repository(database, scope)]
    advised = [item for item in repositories if item.counts["pulls"] and item.mode != "enforce"]
    return render_template(
        "admin/insights.html",
        period=period,
        periods=PERIODS,
        repository=scope.repository,
        unit=unit,
        fate_names=FATE_NAMES,
        min_answered=MIN_ANSWERED,
        total=Summary("", sum(by_day.values(), Counter())),
        messages_chart=charts.column_chart(periods, ("flagged", "passed")),
        fates_chart=charts.column_chart(periods, FATES),
        rules=[Summary(row.rule, _counts(row)) for row in insights.by_rule(database, scope)],
        titles={rule.id: rule.title for rule in RULES.values()},
        repositories=repositories[:MAX_REPOSITORIES],
        repository_count=len(repositories),
        advised=sum((item.counts for item in advised), Counter()),
    )


@blueprint.get("/counts.csv")
def download() -> Response:
    rows = insights.daily_rows(service().database, _scope()[1])
    headers = {"Content-Disposition": 'attachment; filename="saywhy-insights.csv"'}
    return Response(_csv(rows), mimetype="text/csv", headers=headers)


def _scope() -> tuple[str, Scope]:
    period = text_field("days") or "30"
    if period not in PERIODS:
        abort(400, f"The field days must be one of {', '.join(PERIODS)}.")
    return period, Scope(0 if period == "all" else today() - int(period) + 1, text_field("repository")[:300])


def _counts(row: Row[Any]) -> Counter[str]:
    counts = Counter({measure: getattr(row, measure) for measure in MEASURES})
    counts["passed"] = max(0, counts["judged"] - counts["flagged"])
    return counts


def _csv(rows: Iterable[Row[Any]]) -> Iterator[str]:
    header: list[object] = ["date", "repository", "rule", *MEASURES]
    lines = ([charts.as_date(row.day), _as_text(row.name), row.rule or "all", *row[3:]] for row in rows)
    remaining = itertools.chain([header], lines)
    while batch := [*itertools.islice(remaining, 1000)]:
        text = io.StringIO()
        csv.writer(text).writerows(batch)
        yield text.getvalue()


def _as_text(name: str) -> str:
    """Keep a spreadsheet from reading a name as a formula."""
    return name if name[:1].isalnum() else f"'{name}"
