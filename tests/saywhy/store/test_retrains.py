import pytest

from saywhy.errors import SaywhyError
from saywhy.store import labels, retrains
from tests.support.services.fixtures import either_database, either_settings  # noqa: F401


def label(database, count, installation_id=0):
    rows = [(f"Message {n} of {installation_id}", {"why": True}) for n in range(count)]
    labels.store_all(database, installation_id, rows, "admin")


def test_each_refusal_names_its_cause(either_database):  # noqa: F811
    label(either_database, labels.LEAST - 1)
    label(either_database, 7, installation_id=1)
    with pytest.raises(SaywhyError, match=r"needs 20 labelled messages, and has 19\. 7 more .* not shared"):
        retrains.ask(either_database)
    label(either_database, labels.LEAST)
    with pytest.raises(SaywhyError, match="`train` extra"):
        retrains.ask(either_database)
    assert retrains.recent(either_database) == []


def test_one_runs_at_a_time_and_a_lapsed_lease_makes_room(either_database):  # noqa: F811
    database = either_database
    label(database, labels.LEAST)
    retrains.announce_worker(database)
    first = retrains.ask(database)
    assert [retrains.claim(database, first, 600) for _ in range(2)] == [True, False]
    with pytest.raises(retrains.UnderWay):
        retrains.ask(database, "command", own_lease=600)

    assert retrains.renew(database, first, -1, "Learning", 0.5)
    second = retrains.ask(database)
    assert not retrains.renew(database, first, 600, "Learning", 0.6)
    retrains.finish(database, first, "promoted", "Too late.")
    assert [(run.id, run.state) for run in retrains.recent(database)] == [(second, "queued"), (first, "failed")]
    assert "killed" in retrains.get(database, first).message
