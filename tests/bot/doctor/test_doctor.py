import re
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from sqlalchemy import Engine, event, text

from saywhy.classifier.active import bundle_folder
from saywhy.cli import preflight
from saywhy.errors import SaywhyError
from saywhy.github import registration
from saywhy.service.settings import Settings
from saywhy.store import cache, installations, models, workers
from saywhy.store.serving import ActiveModel
from tests.bot.admin.support import add_model, fail, pull
from tests.support.bundles import tiny_bundle
from tests.support.services import Redis, free_port, shared_postgresql
from tests.support.standin import StandIn

CHECKS = [
    *("credentials", "clock", "permissions", "events", "installed", "webhook"),
    *("database", "broker", "worker", "pauses", "model", "llm", "admin token"),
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


def test_an_installation_that_leaves_out_the_organisations_config(doctor, hub):
    hub.state["repository_selection"] = "selected"
    assert doctor()["installed"].startswith("warning not on acme/.github")
    hub.repository("acme/.github")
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
    assert re.match(r"FAILED 9\d\d seconds ahead", found["clock"]) and "Fix the clock" in found["credentials"]


def test_missing_permissions_and_events_are_named(doctor, hub):
    hub.permissions["checks"] = "read"
    del hub.permissions["issues"]
    hub.state["events"] = ["push", "pull_request", "issue_comment"]
    found = doctor()
    assert list(found) == ["permissions", "events"]
    assert "lacks checks: write, issues: read " in found["permissions"] and "to merge_group " in found["events"]


def test_an_installation_that_has_not_approved_and_a_secret_that_differs(doctor, hub):
    hub.state["approved"] = {1: {**hub.permissions, "statuses": "read"}}
    hub.deliveries += [(hub.delivery("push", {}), 401, time.time()), (hub.delivery("ping", {}), 503, time.time())]
    found = doctor()
    assert "acme has not approved statuses: write" in found["installed"] and "secrets differ" in found["webhook"]


def test_write_access_to_contents_is_optional(doctor, hub):
    hub.state["approved"] = {1: dict(hub.permissions)}
    hub.permissions["contents"] = "write"
    assert not {"permissions", "installed"} & set(doctor())


def test_what_works_but_is_unwise_fails_nothing(doctor, hub, database, tmp_path):
    hub.permissions["administration"] = "write"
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


def test_a_model_of_the_text_alone_gets_the_way_to_the_shipped_one(doctor, settings, database, tmp_path):
    models.activate(settings, database, models.add(database, tiny_bundle(tmp_path / "old")))
    assert "saywhy model activate shipped" in doctor()["model"]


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


@pytest.mark.parametrize(("status", "advice"), [(404, "ends in /webhook"), (0, "any tunnel"), (401, None), (503, None)])
def test_a_failed_ping_counts_unless_it_came_before_the_secret(doctor, hub, status, advice):
    hub.deliveries.append((hub.delivery("ping", {}), status, time.time()))
    found = doctor()
    assert advice in found["webhook"] if advice else not found


@pytest.mark.parametrize(
    ("name", "value"), [("TIMEOUT", "10s"), ("TIMEOUT", "-1"), ("TIMEOUT", "nan"), ("URL", "127.0.0.1:9/v1")]
)
def test_a_wrong_setting_of_the_language_model_is_named_before_any_job(doctor, settings, name, value):
    assert f"SAYWHY_LLM_{name}" in doctor(**{"LLM_URL": "http://127.0.0.1:9/v1", f"LLM_{name}": value})["llm"]
    with pytest.raises(SaywhyError, match=f"SAYWHY_LLM_{name}"):
        preflight.prepare(settings)


def overwrite_a_table(database):
    cache.put(database, 1, "key", "value", 60)
    with database.connect() as connection:
        page = connection.scalar(text("SELECT rootpage FROM sqlite_master WHERE name = 'cache'"))
    database.dispose()
    with Path(database.url.database).open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


def drop_a_table(database):
    with database.begin() as connection:
        connection.execute(text("DROP TABLE decisions"))


@pytest.mark.parametrize("damage", [overwrite_a_table, drop_a_table])
def test_a_damaged_database_is_named_at_start_up_and_by_the_doctor(doctor, settings, database, damage):
    damage(database)
    assert "is damaged" in doctor(worker=None)["database"]
    with pytest.raises(SaywhyError, match="is damaged"):
        preflight.prepare(settings)


def test_a_full_database_is_named(doctor, settings):
    def forbid_growth(connection):
        connection.connection.execute("PRAGMA max_page_count = 1")

    event.listen(Engine, "engine_connect", forbid_growth)
    try:
        assert "database or disk is full" in doctor(worker=None)["database"]
    finally:
        event.remove(Engine, "engine_connect", forbid_growth)


def test_altered_files_of_a_model_are_never_served(settings, database, tmp_path, monkeypatch):
    name = add_model(database, tmp_path)
    models.activate(settings, database, name)
    tokenizer = bundle_folder(settings, name) / "tokenizer.json"
    original = tokenizer.read_bytes()
    tokenizer.write_bytes(original + b" ")
    monkeypatch.setattr(preflight, "SHIPPED", tokenizer.parent)
    with pytest.raises(SaywhyError, match="checksum"):
        preflight.prepare(settings)
    assert ActiveModel(settings, database).scorer().name == name
    assert tokenizer.read_bytes() == original


@pytest.mark.parametrize("command", ["serve", "worker", "doctor"])
def test_the_service_refuses_windows_in_one_line(cli, monkeypatch, command):
    monkeypatch.setattr(sys, "platform", "win32")
    assert cli(command) == (2, "", f"saywhy: `{command}` does not run on Windows; use WSL, Docker, Linux or macOS\n")


@pytest.mark.parametrize(("denied", "cause"), [("suspended", "suspended"), ("behind_allow_list", "IP allow list")])
def test_an_installation_that_gets_no_token_fails(doctor, hub, denied, cause):
    getattr(hub, denied).add(1)
    assert re.match(f"FAILED no access to acme: .*403.*{cause}.* An owner", doctor()["installed"])


@pytest.mark.parametrize(("cause", "state"), [("rate_limit", "warning"), ("access_denied", "FAILED")])
def test_a_paused_installation_is_named_with_the_reason(doctor, database, cause, state):
    installations.record(database, 1, "acme")
    installations.pause(database, 1, 600, cause, "GitHub answered 403")
    assert doctor()["pauses"].startswith(f"{state} the jobs of acme are paused: GitHub answered 403")
