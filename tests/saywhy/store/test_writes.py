import time

import pytest
from sqlalchemy import insert

from saywhy.store import schema, writes
from tests.support.services.fixtures import either_database, either_settings  # noqa: F401

# ruff: noqa: F811


def test_a_status_waits_until_both_the_minute_and_the_hour_have_room(either_database):
    cases = [
        # statuses, other writes, their age, the wait
        (29, 30, 10, 0),
        (30, 0, 10, 50),
        (0, 60, 10, 50),
        (249, 150, 600, 0),
        (250, 0, 600, 3000),
        (0, 400, 600, 3000),
        (250, 400, 3601, 0),
    ]
    for installation, (statuses, others, age, wait) in enumerate(cases, 1):
        row = {"installation_id": installation, "sent_at": time.time() - age}
        with either_database.begin() as connection:
            connection.execute(
                insert(schema.writes), [{**row, "is_status": n < statuses} for n in range(statuses + others)]
            )
        assert writes.seconds_until_status(either_database, installation) == pytest.approx(wait, rel=0.5)
