from datetime import date, timedelta

import pytest

from saywhy.audit.timeline import timeline
from saywhy.audit.totals import KindCounts


@pytest.mark.parametrize(
    ("days", "each", "unit"),
    [(1, 1, "day"), (30, 20, "day"), (200, 5, "week"), (200, 1, "month"), (2000, 1, "quarter"), (16000, 1, "year")],
)
def test_the_unit_suits_the_span_and_the_pace(days, each, unit):
    result = timeline({date(1980, 1, 1) + timedelta(day): KindCounts({"pass": each}) for day in range(days)})
    assert result.unit == unit
    assert sum(period.kinds.total() for period in result.periods) == days * each


def test_quiet_periods_keep_their_place():
    periods = timeline({date(2020, 3, 9): KindCounts(["why"]), date(2019, 1, 5): KindCounts(["pass"])}).periods
    filled = {period.name: period.kinds.total() for period in periods}
    assert list(filled.values()) == [1, *[0] * 13, 1]
    assert list(filled)[::14] == ["Jan 2019", "Mar 2020"]
