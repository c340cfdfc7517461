from datetime import date, timedelta

import pytest

from saywhy.audit.tally import Mix
from saywhy.audit.timeline import timeline


@pytest.mark.parametrize(
    ("days", "each", "unit"),
    [(1, 1, "day"), (30, 20, "day"), (200, 5, "week"), (200, 1, "month"), (2000, 1, "quarter"), (16000, 1, "year")],
)
def test_the_unit_suits_the_span_and_the_pace(days, each, unit):
    result = timeline({date(1980, 1, 1) + timedelta(day): Mix({"pass": each}) for day in range(days)})
    assert result.unit == unit
    assert sum(period.mix.total() for period in result.periods) == days * each
    assert 1 <= sum(period.labelled for period in result.periods) <= 6


def test_quiet_periods_keep_their_place():
    periods = timeline({date(2020, 3, 9): Mix(["why"]), date(2019, 1, 5): Mix(["pass"])}).periods
    filled = {period.name: period.mix.total() for period in periods}
    assert list(filled.values()) == [1, *[0] * 13, 1]
    assert list(filled)[::14] == ["Jan 2019", "Mar 2020"]
