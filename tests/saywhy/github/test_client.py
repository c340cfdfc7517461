import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from saywhy.errors import SaywhyError
from saywhy.github.app import App
from saywhy.github.client import Client
from saywhy.github.errors import (
    AccessDenied,
    BadCredentials,
    InstallationGone,
    NotFound,
    RateLimited,
    Refused,
    Unavailable,
    classify,
)
from saywhy.github.payloads import Account
from tests.support.standin import StandIn

PATH = "/repos/acme/widgets"


@pytest.fixture
def repo(hub):
    return hub.repository("acme/widgets")


@pytest.fixture
def app(hub, repo):
    return App(hub.url, str(hub.app_id), hub.private_key)


def tokens_minted(hub):
    return sum(call.path.endswith("/access_tokens") for call in hub.calls)


def post_status(client, repo, **fields):
    path = f"{PATH}/statuses/{repo.branches['main']}"
    return client.request("POST", path, body={"state": "success", **fields})


def test_threads_share_one_token_but_not_a_client(hub, app):
    def read(_):
        assert app.installation(1).get(PATH)["full_name"] == "acme/widgets"
        return app.installation(1)

    with ThreadPoolExecutor(1) as other:
        theirs = other.submit(read, 0).result()
    assert read(0) is not theirs
    assert tokens_minted(hub) == 1


def test_clients_reuse_one_socket_and_each_sends_its_own_token():
    class Echo(BaseHTTPRequestHandler):
        """Unlike the stand-in, it keeps a connection open."""

        protocol_version = "HTTP/1.1"

        def do_GET(self):
            body = json.dumps([self.client_address[1], self.headers["Authorization"], self.headers["Cookie"]]).encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Set-Cookie", "session=1")
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        try:
            first = Client.with_token(url, "a").get_without_redirect("/")
            second = Client.with_token(url, "b").get("/")
        finally:
            server.shutdown()
    assert [first, second] == [[first[0], "token a", None], [first[0], "token b", None]]


def test_a_token_is_renewed_before_it_expires(hub, app):
    hub.token_seconds = 50
    for _ in range(2):
        app.installation(1).get(PATH)
    assert tokens_minted(hub) == 2
    assert all(call.status < 300 for call in hub.calls)


def test_a_revoked_token_is_replaced_and_the_write_happens_once(hub, app, repo):
    app.installation(1).get(PATH)
    hub.expire_tokens()
    post_status(app.installation(1), repo)
    assert len(repo.statuses[repo.branches["main"]]) == 1


def test_the_client_id_serves_as_the_issuer(hub):
    app = App(hub.url, hub.client_id, hub.private_key)
    assert [app.is_own(Account(login, "Bot")) for login in ("saywhy-test[bot]", "other[bot]")] == [True, False]


def test_another_apps_key_is_bad_credentials(hub, repo):
    pem = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    with pytest.raises(BadCredentials):
        App(hub.url, str(hub.app_id), pem.decode()).installation(1).get(PATH)


def test_a_file_that_is_no_key_is_named(hub):
    with pytest.raises(SaywhyError, match="not an RSA key"):
        App(hub.url, "1", "a client secret")


def test_a_removed_or_suspended_installation(hub, app):
    hub.suspended.add(1)
    for installation, error in [(1, AccessDenied), (99, InstallationGone)]:
        with pytest.raises(error):
            app.installation(installation).get(PATH)


@pytest.mark.parametrize("prefix", ["", "/api/v3"])
def test_pages_and_writes_follow_a_rename(prefix):
    with StandIn(prefix) as hub:
        repo = hub.repository("acme/widgets")
        repo.open_pull(["a"] * 230)
        client = App(hub.url, str(hub.app_id), hub.private_key).installation(1)
        repo.rename("acme/gadgets")
        assert len({commit["sha"] for commit in client.items(f"{PATH}/pulls/1/commits")}) == 230
        post_status(client, repo)
        assert repo.status(repo.branches["main"])["state"] == "success"


def test_a_failed_write_is_sent_once(hub, app, repo):
    hub.fail(502, "POST .*/statuses", applied=True, times=5)
    with pytest.raises(Unavailable):
        post_status(app.installation(1), repo)
    assert len(repo.statuses[repo.branches["main"]]) == 1


@pytest.mark.parametrize("limit", ["primary", "secondary"])
def test_a_rate_limit_is_raised_with_its_wait(hub, app, limit):
    hub.fail(limit, "GET", seconds=3000)
    with pytest.raises(RateLimited) as raised:
        app.installation(1).get(PATH)
    assert raised.value.seconds == pytest.approx(3000, abs=30)


def test_silence_and_a_closed_port_are_unavailable():
    with StandIn() as hub:
        hub.repository("acme/widgets")
        hub.fail("hang", seconds=60)
        with pytest.raises(Unavailable, match="did not answer") as raised:
            Client.with_token(hub.url, hub.personal_token, timeout=1).get(PATH)
        assert raised.value.status is None
    with pytest.raises(Unavailable, match="could not be reached"):
        Client.with_token(hub.url, None).get(PATH)


@pytest.mark.parametrize(
    ("status", "headers", "body", "kind"),
    [
        (403, {}, '{"message": "Repository access blocked"}', Refused),
        (403, {"x-ratelimit-remaining": "12"}, '{"message": "You have exceeded a secondary rate limit"}', RateLimited),
        (429, {}, "", RateLimited),
        (422, {}, '{"message": "Unprocessable Entity", "errors": ["was submitted too quickly"]}', RateLimited),
        (422, {}, '{"message": "Validation Failed", "errors": [{"code": "invalid"}]}', Refused),
        (451, {}, '{"message": "Repository access blocked"}', Refused),
        (409, {}, "[]", Refused),
        (410, {}, "null", NotFound),
        (502, {}, "<html>", Unavailable),
    ],
)
def test_classification(status, headers, body, kind):
    assert type(classify("GET /", status, headers, body)) is kind


def test_the_wait_for_a_reset_goes_by_githubs_clock():
    headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "100", "date": "Thu, 01 Jan 1970 00:00:40 GMT"}
    assert classify("GET /", 403, headers, "").seconds == 60


def test_half_a_surrogate_pair_is_replaced(hub, repo):
    repo.commit("Fix \ud83d and 🎉")
    assert Client.with_token(hub.url, None).get(f"{PATH}/commits")[0]["commit"]["message"] == "Fix ? and 🎉"


def test_deliveries_are_listed_newest_first_and_sent_again(hub, app):
    hub.deliveries += [(hub.delivery("ping", {}, guid=str(n)), 500, time.time()) for n in range(130)]
    listed = list(app.deliveries())
    assert [delivery.guid for delivery in listed] == [str(n) for n in reversed(range(130))]
    app.redeliver(listed[0].id)
    assert [delivery.guid for delivery in hub.state["redeliver"]] == ["129"]


@pytest.mark.parametrize(
    "fields", [{"state": "neutral"}, {"summary": "x"}, {"description": "x" * 141}, {"description": "🎉"}]
)
def test_the_stand_in_refuses_what_github_would(hub, app, repo, fields):
    with pytest.raises(Refused):
        post_status(app.installation(1), repo, **fields)
    assert hub.violations.pop()


def test_the_stand_in_holds_us_to_the_manifest(hub, app, repo):
    hub.permissions["statuses"] = "read"
    with pytest.raises(Refused, match="not accessible"):
        post_status(app.installation(1), repo)


def test_the_details_of_an_error_are_given_without_the_rejected_value():
    body = '{"message": "Validation Failed", "errors": [{"field": "body", "code": "invalid", "value": "private"}]}'
    assert str(classify("POST /", 422, {}, body)) == "GitHub answered 422 to POST /: Validation Failed (body invalid)"


def test_the_stand_in_allows_500_writes_an_hour(hub, app, repo):
    for _ in range(10):
        hub.faults.pass_time(61)
        assert not any(hub.faults.refusal(1, is_write=True) for _ in range(50))
    with pytest.raises(RateLimited) as raised:
        post_status(app.installation(1), repo)
    assert raised.value.seconds > 2000
