import re

import pytest

from bot.admin import charts
from saywhy.store import checks, tracking
from tests.bot.admin.support import MARKUP, check, pull, verdict


@pytest.mark.usefixtures("either_settings")
def test_a_rule_is_rated_by_repository_and_period(admin, database, monkeypatch):
    assert "No message was judged" in admin.get("/admin/insights")
    flagged = [verdict(f"Step {n}") for n in range(10)]
    check(database, pull(), *flagged)
    check(database, pull(), *(verdict(f"Better step {n}", "pass") for n in range(10)))
    today = tracking.today()
    monkeypatch.setattr(tracking, "today", lambda: today - 40)
    old = pull(2, f"={MARKUP}", 2)
    check(database, old, *flagged)
    checks.record_close(database, old, is_merged=True)

    def ratings(query):
        page = admin.get(f"/admin/insights?{query}")
        assert "<img" not in page
        return re.findall(r">(helps|annoys|mixed)<", page)

    assert ratings("") == ratings("days=all&repository=ACME/widgets") == ["helps"]
    assert ratings("days=90") == ["mixed"] and ratings("days=365&repository=gnp") == ["annoys"]
    assert "'=<img" in admin.get("/admin/insights/counts.csv?days=90")
    admin.get("/admin/insights?days=-1", 400)


@pytest.mark.parametrize(("days", "unit"), [(30, "day"), (365, "week"), (900, "month")])
def test_a_chart_holds_every_day_once(days, unit):
    name, periods = charts.periods({day: {"flagged": 3} for day in range(days)}, 0, days - 1)
    chart = charts.column_chart(periods, ["flagged"])
    parts = [part for _, column in chart.columns for part in column]
    assert name == unit and sum(part.size for part in parts) == 3 * days
    assert chart.top % 2 == 0 and 50 < max(part.length for part in parts) <= 100
