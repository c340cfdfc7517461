"""`extends` in the command line, the hook and the Action. Every remote is a local repository or on loopback."""

import base64
import json
import os
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from saywhy.core.config.parsing import parse_config
from saywhy.git import organisation
from tests.conftest import Repository

CONFIG = ".github/saywhy.yml"
SHARED = "mode: enforce\nrules: {full-stop: true, subject: {not-matches: nightjar|cache}}\n"
BAD = "Add a cache."


@pytest.fixture
def shared(repository, tmp_path, monkeypatch):
    """The `.github` repository of acme, whose config the current repository extends."""
    monkeypatch.setenv("SAYWHY_DATA_DIR", str(tmp_path / "data"))
    created = Repository(tmp_path / "acme/.github")
    created.path.mkdir(parents=True)
    created.git("init", "--initial-branch=trunk")
    created.git("config", "user.name", "Example Dev")
    created.git("config", "user.email", "dev@example.com")
    created.commit("Add the config", {CONFIG: SHARED})
    repository.git("remote", "add", "origin", tmp_path / "acme/widgets")
    repository.commit("Extend the config", {CONFIG: "extends: acme/.github\nstrictness: strict\n"})
    return created


@pytest.fixture
def check(cli):
    return lambda *options: cli("check", "--no-model", "-m", BAD, *options)


@pytest.fixture
def hook(cli, tmp_path):
    (tmp_path / "message").write_text(BAD)
    return lambda: cli("check", "--no-model", "--edit", tmp_path / "message")


@pytest.fixture
def action(cli, repository, tmp_path):
    def run(**details):
        base, head = repository.git("rev-parse", "HEAD"), repository.commit(BAD)
        pull = {"number": 1, "title": "Add it", "base": {"sha": base}, "head": {"sha": head}}
        event = {"repository": {"full_name": "acme/widgets"} | details, "pull_request": pull}
        (tmp_path / "event.json").write_text(json.dumps(event))
        return cli("check", "--no-model", "--format=github", "--event", tmp_path / "event.json")

    return run


def age_copies(tmp_path):
    for path in (tmp_path / "data/configs").iterdir():
        os.utime(path, (time.time() - 7200,) * 2)


def test_config_prints_a_valid_config_with_the_origin_of_each_setting(shared, cli):
    out = cli("config").out
    lines = {" ".join(line.split()) for line in out.splitlines()}
    assert {f"mode: enforce # acme/.github:{CONFIG}", f"strictness: strict # {CONFIG}", "why: true # default"} <= lines
    assert parse_config(out.encode(), "").rules.subject.not_matches == "nightjar|cache"
    assert json.loads(cli("config", "--format=json").out)["strictness"] == {"value": "strict", "from": CONFIG}


def test_the_copy_serves_for_an_hour_and_while_the_remote_is_away(shared, check, tmp_path):
    assert check().status == 1
    shared.commit("Relax", {CONFIG: ""})
    assert check().status == 1
    age_copies(tmp_path)
    shared.path.rename(tmp_path / "away")
    offline = check()
    assert (offline.status, "using the copy" in offline.err) == (1, True)
    (tmp_path / "away").rename(shared.path)
    age_copies(tmp_path)
    assert check().status == 0


def test_a_removed_file_is_an_error_and_not_the_defaults(shared, cli, check):
    assert check().status == 1
    shared.commit("Remove", {CONFIG: None})
    for result in cli("config"), check():
        assert (result.status, f"acme/.github has no {CONFIG}" in result.err) == (2, True)


def test_without_a_copy_the_hook_lets_the_commit_through_and_fetches_for_the_next(
    shared, repository, hook, monkeypatch
):
    repository.write({CONFIG: "extends: .github\nmode: enforce\n"})
    monkeypatch.setenv("GIT_DIR", str(repository.path / ".git"))
    first = hook()
    assert (first.status, "no copy of acme/.github" in first.err) == (0, True)
    deadline = time.monotonic() + 90
    while hook().status == 0 and time.monotonic() < deadline:
        time.sleep(0.2)
    assert hook().status == 1


def test_installing_the_hook_fetches_the_copy(shared, cli, hook):
    cli("hook", "install")
    assert hook().status == 1


def test_another_owner_counts_only_as_the_upstream_of_a_fork(shared, repository, check, tmp_path):
    repository.git("remote", "set-url", "origin", tmp_path / "ada/widgets")
    refused = check()
    assert (refused.status, "ada/.github, and not acme/.github" in refused.err) == (2, True)
    repository.git("remote", "add", "upstream", "../acme/widgets")
    assert check().status == 1


@pytest.mark.parametrize(
    ("remote", "url"),
    [
        ("git@git.example:acme/widgets.git", "git@git.example:acme/.github.git"),
        ("ssh://git@git.example:2222/acme/widgets", "ssh://git@git.example:2222/acme/.github"),
        ("https://ada:pw@git.example/acme/widgets.git/", "https://ada:pw@git.example/acme/.github.git"),
        ("https://git.example/widgets", None),
        ("https://git.example:8443/widgets", None),
    ],
)
def test_the_address_stays_on_the_remotes_host(repository, remote, url):
    repository.git("remote", "add", "origin", remote)
    assert [owner.url for owner in organisation.remote_owners()] == ([url] if url else [])


def test_a_host_that_never_answers_is_given_up(shared, repository, check, monkeypatch):
    monkeypatch.setattr(organisation, "FETCH_SECONDS", 0.3)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        repository.git("remote", "set-url", "origin", f"http://127.0.0.1:{silent.getsockname()[1]}/acme/widgets")
        result = check()
    assert (result.status, "no answer" in result.err) == (2, True)


@pytest.mark.parametrize("private", [True, False])
def test_the_action_quotes_the_shared_config_only_in_a_private_repository(shared, action, private):
    result = action(private=private)
    assert (result.status, "nightjar" in result.out) == (1, private)


def test_the_action_does_not_quote_a_wrong_shared_config(shared, action):
    shared.commit("Break it", {CONFIG: "mode: enforce\nnightjar: true"})
    result = action()
    assert (result.status, "not a valid config" in result.out, "nightjar" in result.out) == (2, True, False)


def test_the_action_takes_the_owner_from_the_event(shared, action):
    result = action(full_name="other/widgets")
    assert (result.status, "only the owner's own repository" in result.out) == (2, True)


def test_the_action_sends_its_token_and_could_not_check_when_refused(shared, repository, action, monkeypatch):
    requests = []

    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((self.path.partition("/info")[0], self.headers.get_all("Authorization")))
            self.send_error(404)

    monkeypatch.setenv("SAYWHY_CONFIG_TOKEN", "hunter2")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        host = f"http://127.0.0.1:{server.server_port}/"
        repository.git("remote", "set-url", "origin", f"{host}acme/widgets")
        repository.git("config", f"http.{host}.extraheader", "Authorization: Basic of-the-checkout")
        result = action()
        server.shutdown()
    assert requests == [("/acme/.github", [f"Basic {base64.b64encode(b'x-access-token:hunter2').decode()}"])]
    assert (result.status, "hunter2" in result.out) == (2, False)
    assert all(part in result.out for part in ("::error title=saywhy could not check", "`config-token`"))


def test_observing_silences_the_hook_and_the_annotations_but_not_a_check_by_hand(repository, hook, action, check):
    repository.commit("Observe", {CONFIG: "mode: observe\nrules: {full-stop: true}\nguidelines: https://a.example/c"})
    assert hook() == (0, "", "")
    logged = action()
    assert (logged.status, "full-stop" in logged.out, "::" in logged.out) == (0, True, False)
    by_hand = check()
    assert (by_hand.status, "https://a.example/c" in by_hand.out) == (1, True)
