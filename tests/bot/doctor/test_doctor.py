import re
import time
from types import SimpleNamespace

import pytest

from saywhy.classifier.active import bundle_folder
from saywhy.github import registration
from saywhy.service.settings import Settings
from saywhy.store import models, workers
from tests.bot.admin.support import add_model, fail, pull
from tests.support.services import Redis, free_port, shared_postgresql
from tests.support.standin import StandIn

CHECKS = [
    *("credentials", "clock", "permissions", "events", "installed", "webhook"),
    *("database", "broker", "worker", "model", "admin token"),
]


@pytest.fixture
def hub():
    with StandIn(prefix="/api/v3") as started:
        started.repository()
        yield started


@pytest.fixture
def settings(hub, tmp_path, monkeypatch):
    for name, value in {**hub.environment(tmp_path), "SAYWHY_DATA_DIR": str(tmp_path / "data")}.items():
        monkeypatch.setenv(name, value)
    return Settings.from_environment()


@pytest.fixture
def doctor(cli, database, monkeypatch):
    """Gives the checks that were not ok, each with its state, finding and remedy as one text."""

    def run(worker=workers.Worker("box-1", "a-model", None), **changes):  # noqa: B008
        if worker:
            workers.beat(database, worker)
        for name, value in changes.items():
            monkeypatch.setenv(f"SAYWHY_{name}", value)
        status, out, _ = cli("doctor")
        lines = re.findall(r"(?m)^(ok|warning|FAILED|skipped) +(admin token|\w+) +(.*)(?:\n {8,}(.*))?", out)
        assert [check for _, check, _, _ in lines] == CHECKS
        assert status == any(state == "FAILED" for state, *_ in lines)
        assert all(remedy for state, _, _, remedy in lines if state in ("warning", "FAILED"))
        assert "hunter2" not in out
        return {check: " ".join((state, *rest)) for state, check, *rest in lines if state not in ("ok", "skipped")}

    return run


def test_a_sound_installation(doctor):
    assert doctor() == {}


def test_a_scaled_out_one_with_no_worker(doctor):
    with Redis() as redis:
        url = shared_postgresql().new_database().replace("saywhy@", "saywhy:hunter2@")
        assert list(doctor(DATABASE_URL=url, BROKER_URL=redis.url)) == ["worker"]


def test_before_set_up(doctor, hub):
    found = doctor(APP_ID="", PRIVATE_KEY_FILE="", WEBHOOK_SECRET="", worker=None)
    assert "set-up link" in found["credentials"] and "saywhy serve" in found["worker"]
    assert hub.calls == []


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"APP_ID": ""}, "Set SAYWHY_APP_ID"),
        ({"APP_ID": "999"}, "of the same App"),
        ({"PRIVATE_KEY_FILE": "/no/such.pem"}, "cannot read"),
        ({"PRIVATE_KEY_FILE": __file__}, "not an RSA key"),
        ({"WEBHOOK_SECRET": ""}, "Set SAYWHY_WEBHOOK_SECRET"),
        ({"GITHUB_API_URL": "http://127.0.0.1:9"}, "Check SAYWHY_GITHUB_API_URL"),
    ],
)
def test_faults_in_the_credentials(doctor, changes, advice):
    found = doctor(**changes)["credentials"]
    assert found.startswith("FAILED") and advice in found


def test_a_wrong_clock_is_blamed_for_a_refused_token(doctor, hub, monkeypatch):
    monkeypatch.setattr(registration, "time", SimpleNamespace(time=lambda: time.time() + 900))
    hub.fail(401, "GET .*/app$")
    found = doctor()
    assert re.match(r"FAILED 9\d\d seconds ahead", found["clock"]) and "Mend the clock" in found["credentials"]


def test_missing_permissions_and_events_are_named(doctor, hub):
    hub.permissions["checks"] = "read"
    del hub.permissions["issues"]
    hub.state["events"] = ["push", "pull_request", "issue_comment"]
    found = doctor()
    assert list(found) == ["permissions", "events"]
    assert "lacks checks: write, issues: read " in found["permissions"] and "to merge_group " in found["events"]


def test_an_installation_that_has_not_approved_and_a_secret_that_differs(doctor, hub):
    hub.state["approved"] = {1: {**hub.permissions, "statuses": "read"}}
    hub.deliveries += [(hub.delivery("push", {}), 401, time.time()), (hub.delivery("ping", {}), 200, time.time())]
    found = doctor()
    assert "acme has not approved statuses: write" in found["installed"] and "secrets differ" in found["webhook"]


def test_what_works_but_is_unwise_fails_nothing(doctor, hub, database, tmp_path):
    hub.permissions["contents"] = "write"
    hub.repositories.clear()
    (tmp_path / "app.pem").chmod(0o644)
    fail(database, pull())
    found = doctor(ADMIN_TOKEN="hunter2")
    assert list(found) == ["credentials", "permissions", "installed", "worker", "admin token"]
    assert all(text.startswith("warning") for text in found.values())


def test_a_database_and_a_broker_that_are_away(doctor):
    address = f"me:hunter2@127.0.0.1:{free_port()}/0"
    assert list(doctor(DATABASE_URL=f"postgresql://{address}", BROKER_URL=f"redis://{address}")) == [
        "database",
        "broker",
    ]


def test_a_model_that_was_changed_on_disk(doctor, settings, database, tmp_path):
    name = add_model(database, tmp_path)
    models.activate(settings, database, name)
    with (bundle_folder(settings, name) / "tokenizer.json").open("a") as file:
        file.write(" ")
    found = doctor(worker=workers.Worker("box-1", None, "it would not load"))
    assert "checksum" in found["model"] and f"saywhy model activate {name}" in found["model"]
    assert "box-1: it would not load" in found["worker"]
    models.activate(settings, database, name)
    assert doctor() == {}
