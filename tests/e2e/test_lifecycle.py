"""Starting and stopping."""

import socket
import stat
import time

import pytest

from saywhy.service.credentials import Credentials, save_credentials
from saywhy.store import jobs, workers
from tests.support.services import shared_postgresql
from tests.support.services.deployment import Deployment, children_of, is_alive
from tests.support.services.fixtures import settings_in
from tests.support.standin import StandIn, webhooks


@pytest.fixture
def hub():
    with StandIn() as stand_in:
        yield stand_in


def test_from_no_credentials_to_a_check_that_is_finished_on_the_way_out(hub, tmp_path):
    (tmp_path / "data").mkdir(mode=0o755)
    with Deployment(tmp_path, {"SAYWHY_GITHUB_API_URL": hub.url}) as saywhy:
        assert f"{saywhy.url}/setup?token=" in (tmp_path / "stdout").read_text()
        assert not [path for path in tmp_path.glob("data/*") if stat.S_IMODE(path.stat().st_mode) & 0o077]
        assert stat.S_IMODE((tmp_path / "data").stat().st_mode) == 0o700
        pull = hub.repository().open_pull(["Fix a typo in the README"])
        delivery = hub.delivery("pull_request", webhooks.pull_request(pull))
        assert delivery.send(f"{saywhy.url}/webhook") == 503
        assert not hub.calls

        save_credentials(
            settings_in(tmp_path / "data"), Credentials(str(hub.app_id), hub.private_key, hub.webhook_secret)
        )
        children = children_of(saywhy.server.pid)
        with hub.lock:  # the job cannot end before the signal
            assert delivery.send(f"{saywhy.url}/webhook") == 202
            saywhy.wait(lambda: jobs.backlog(saywhy.database).running, "the job to start")
            saywhy.server.terminate()
            saywhy.wait(lambda: "Worker stopping" in saywhy.log_text(), "the worker to hear")

        assert saywhy.server.wait(60) == 0
        assert pull.check["conclusion"]
        assert saywhy.is_idle()
        assert not workers.alive(saywhy.database)
        assert not any(map(is_alive, children))
        assert {line["level"] for line in saywhy.log() if "status" not in line} == {"info"}


def test_a_new_worker_asks_for_missed_deliveries_and_no_child_outlives_a_killed_server(hub, tmp_path):
    missed = hub.delivery("push", webhooks.push(hub.repository()))
    hub.deliveries.append((missed, 502, time.time()))
    with Deployment(tmp_path, hub.environment(tmp_path)) as saywhy:
        assert saywhy.wait(lambda: hub.state.get("redeliver"), "a redelivery") == [missed]
        children = children_of(saywhy.server.pid)
        assert len(children) == 2
        saywhy.server.kill()
        saywhy.wait(lambda: not any(map(is_alive, children)), "the children to end")


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_processes_that_start_together_migrate_once(hub, tmp_path, database):
    url = shared_postgresql().new_database() if database == "postgresql" else ""
    saywhy = Deployment(tmp_path, {"SAYWHY_GITHUB_API_URL": hub.url, "SAYWHY_DATABASE_URL": url})
    starts = [saywhy.start("-m", "saywhy.cli.preflight") for _ in range(3)]
    assert [process.wait(90) for process in starts] == [0, 0, 0], saywhy.log_text()


def test_what_keeps_the_service_from_starting_is_one_line(hub, tmp_path):
    saywhy = Deployment(tmp_path, {"SAYWHY_GITHUB_API_URL": hub.url})
    assert saywhy.start("-m", "saywhy", "worker", SAYWHY_PRIVATE_KEY_FILE="missing.pem").wait(90) == 2
    with socket.create_server(("127.0.0.1", saywhy.port)):
        saywhy.start_server()
        assert saywhy.server.wait(90) == 2
    no_key, port_taken = saywhy.log_text().splitlines()
    assert no_key.startswith("saywhy: cannot read SAYWHY_PRIVATE_KEY_FILE")
    assert port_taken.startswith(f"saywhy: cannot listen on 127.0.0.1, port {saywhy.port}")
