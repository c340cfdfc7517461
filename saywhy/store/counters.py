"""Counters for the metrics. Each process counts in memory, and regularly adds its counts to the database."""

import bisect
import contextlib
import threading
from collections import defaultdict

from sqlalchemy import Engine, select
from sqlalchemy.exc import SQLAlchemyError

from saywhy.service.periodic import every
from saywhy.store.database import upsert
from saywhy.store.schema import counters

SAVE_SECONDS = 5
BUCKETS = (0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 300.0, 3600.0, float("inf"))


class Counters:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._unsaved: defaultdict[tuple[str, str], float] = defaultdict(float)

    def count(self, name: str, label: str, amount: float = 1) -> None:
        with self._lock:
            self._unsaved[name, label] += amount

    def observe(self, name: str, seconds: float) -> None:
        """Add a value to a histogram, which is stored as one counter for each bucket and one for the sum."""
        self.count(name, str(BUCKETS[bisect.bisect_left(BUCKETS, seconds)]))
        self.count(name, "sum", max(seconds, 0))

    def keep_saving(self, database: Engine) -> None:
        every(SAVE_SECONDS, "save the counters", lambda: self.save(database))

    def try_to_save(self, database: Engine) -> None:
        with contextlib.suppress(SQLAlchemyError):
            self.save(database)

    def save(self, database: Engine) -> None:
        with self._lock:
            unsaved, self._unsaved = self._unsaved, defaultdict(float)
        if not unsaved:
            return
        insert = upsert(database, counters)
        add = insert.on_conflict_do_update(
            index_elements=["name", "label"], set_={"value": counters.c.value + insert.excluded.value}
        )
        rows = [{"name": name, "label": label, "value": n} for (name, label), n in sorted(unsaved.items())]
        try:
            with database.begin() as connection:
                connection.execute(add, rows)
        except Exception:
            for (name, label), amount in unsaved.items():
                self.count(name, label, amount)
            raise


def totals(database: Engine) -> defaultdict[str, dict[str, float]]:
    found: defaultdict[str, dict[str, float]] = defaultdict(dict)
    with database.connect() as connection:
        for name, label, value in connection.execute(select(counters).order_by(counters.c.label)):
            found[name][label] = value
    return found
