import time

import pytest

from saywhy.github.app import App
from saywhy.github.errors import Unavailable
from saywhy.store.counters import Counters
from tests.support.services.fixtures import migrated_database, settings_in
from tests.support.standin import StandIn
from worker import redelivery
from worker.redelivery import SCAN_SECONDS, WINDOW_SECONDS, Recovery

NOW = time.time()


class Log:
    """GitHub's log of deliveries, and what is asked of it."""

    def __init__(self, hub, folder):
        settings = settings_in(folder, **hub.environment(folder))
        self.hub, self.app = hub, App(hub.url, str(hub.app_id), hub.private_key)
        self.recovery = Recovery(settings, migrated_database(settings), Counters())

    def add(self, guid, status, at=-60, event="pull_request", action="opened"):
        self.hub.deliveries.append((self.hub.delivery(event, {"action": action}, guid), status, NOW + at))

    def asked(self, at=0):
        self.recovery.recover(self.app, NOW + at)
        return [delivery.guid for delivery in self.hub.state.pop("redeliver", [])]


@pytest.fixture
def log(tmp_path):
    with StandIn() as hub:
        yield Log(hub, tmp_path)


def test_only_what_never_arrived_and_matters_is_asked_for_oldest_first(log):
    log.add("too old", 502, at=-WINDOW_SECONDS - 60)
    log.add("timed out", 0, at=-90)
    for number in range(120):
        log.add(f"arrived {number}", 202)
    log.add("arrived later", 503)
    log.add("arrived later", 202)
    log.add("twice refused", 502)
    log.add("twice refused", 401)
    log.add("malformed", 400)
    log.add("of no interest", 502, event="check_run", action="completed")
    assert log.asked() == ["timed out", "twice refused"]


def test_it_is_asked_for_again_after_a_wait_until_it_arrives(log):
    log.add("missed", 502)
    assert log.asked() == ["missed"]
    log.add("missed", 502, at=1)
    assert log.asked(60) == []
    assert log.asked(SCAN_SECONDS + 1) == ["missed"]
    log.add("missed", 202, at=SCAN_SECONDS + 2)
    assert log.asked(3 * SCAN_SECONDS) == []


def test_asking_ends_with_githubs_window(log):
    log.add("missed", 502)
    assert log.asked() == log.asked(WINDOW_SECONDS / 2) == ["missed"]
    assert log.asked(WINDOW_SECONDS) == log.asked(WINDOW_SECONDS + SCAN_SECONDS) == []


def test_a_long_outage_is_made_up_in_parts_and_survives_errors(log, monkeypatch):
    monkeypatch.setattr(redelivery, "MAX_ASKED", 2)
    for number in range(4):
        log.add(str(number), 502, at=number - 5000)
    log.hub.fail(422, "deliveries/1/attempts")
    log.hub.fail(502, "deliveries/2/attempts")
    with pytest.raises(Unavailable):
        log.asked()
    assert [log.asked(60), log.asked(120)] == [["1", "2"], ["3"]]


def test_a_new_worker_looks_at_once_and_then_leaves_github_in_peace(log):
    log.add("missed", 502)
    log.recovery.tick()
    log.recovery.tick()
    assert [call.method for call in log.hub.calls] == ["GET", "POST"]
