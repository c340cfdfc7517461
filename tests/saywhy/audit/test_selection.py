from datetime import date

import pytest

from saywhy.audit.selection import parse_day

TODAY = date(2026, 7, 15)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2026-03-09", date(2026, 3, 9)),
        (" 2026/3/9 ", date(2026, 3, 9)),
        ("2026-03", date(2026, 3, 1)),
        ("2025", date(2025, 1, 1)),
        ("2 Weeks Ago", date(2026, 7, 1)),
        ("2.weeks", date(2026, 7, 1)),
        ("1y", date(2025, 7, 15)),
    ],
)
def test_a_day_as_people_type_it(text, expected):
    assert parse_day(text, TODAY) == expected


@pytest.mark.parametrize("text", ["", "03/09/2026", "2026-13-01", "v1.0", "99999 years", "0000"])
def test_what_is_ambiguous_or_impossible_is_no_day(text):
    assert parse_day(text, TODAY) is None
