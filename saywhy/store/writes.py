"""Count each installation's writes to GitHub, so that commit statuses leave room for checks and reviews."""

from typing import NamedTuple

from sqlalchemy import Engine, insert, select

from saywhy.store.database import Now
from saywhy.store.schema import writes


class Allowance(NamedTuple):
    """A status may be sent only while both counts of the last `seconds` are below their limits."""

    seconds: int
    statuses: int
    total: int


# GitHub allows 80 writes a minute and 500 an hour, and has no way to ask how many are left.
ALLOWANCES = (Allowance(60, statuses=30, total=60), Allowance(3600, statuses=250, total=400))


def record(database: Engine, installation_id: int, *, is_status: bool) -> None:
    with database.begin() as connection:
        connection.execute(insert(writes).values(installation_id=installation_id, is_status=is_status, sent_at=Now()))


def seconds_until_status(database: Engine, installation_id: int) -> float:
    """Return how long the next status must wait, which is 0 if it may be sent now."""
    recent = select((Now() - writes.c.sent_at).label("age"), writes.c.is_status).where(
        writes.c.installation_id == installation_id, writes.c.sent_at > Now() - ALLOWANCES[-1].seconds
    )
    with database.connect() as connection:
        rows = connection.execute(recent.order_by(writes.c.sent_at.desc())).all()
    all_ages, status_ages = [row.age for row in rows], [row.age for row in rows if row.is_status]
    wait = 0.0
    for allowance in ALLOWANCES:
        for ages, limit in ((status_ages, allowance.statuses), (all_ages, allowance.total)):
            if len(ages) >= limit:
                wait = max(wait, allowance.seconds - ages[limit - 1])
    return wait
