"""The optional language model, against a stand-in on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

SUBJECT = "Add a retry limit of three to the upload client"
REASON = "Unlimited retries kept every worker busy for hours during an outage."
TRAILER = "Acked-by: Example Dev <dev@example.com>"
PLAIN = f"up: {SUBJECT}\n\n{REASON}\n\n{TRAILER}"


@pytest.fixture
def endpoint(monkeypatch):
    released = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append((self.path, self.headers["Authorization"], body))
            if server.answer == "hang":
                released.wait(30)
                return
            if rejected := next((name for name in server.rejects if name in body), None):
                self.send_response(server.status)
                self.end_headers()
                self.wfile.write(json.dumps({"error": {"message": server.rejects[rejected]}}).encode())
                return
            self.send_response(500 if server.answer == "fail" else 200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": server.answer}}]}).encode())

        def log_message(self, *args):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.rejects, server.status, server.answer = [], {}, 400, ""
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("SAYWHY_LLM_URL", f"http://127.0.0.1:{server.server_port}/v1")
    monkeypatch.setenv("SAYWHY_LLM_MODEL", "small")
    monkeypatch.setenv("SAYWHY_LLM_KEY", "sesame")
    yield server
    released.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def check(repository, cli):
    repository.write({".github/saywhy.yml": "strictness: strict"})

    def run(count=1):
        row = json.dumps({"message": f"up: {SUBJECT}\n\n{TRAILER}", "description": REASON})
        repository.write({"rows.jsonl": f"{row}\n" * count})
        return json.loads(cli("check", "--jsonl", "rows.jsonl", "--format", "json").out.splitlines()[0])

    return run


def test_a_faithful_wording_is_used(endpoint, check):
    reason = "During an outage, unlimited retries kept every worker busy for hours."
    endpoint.answer = f"```\nLimit upload retries to three\n\n{reason}\n```"
    result = check()
    assert result["suggestion"] == f"up: Limit upload retries to three\n\n{reason}\n\n{TRAILER}"
    assert "language model" in result["source"]
    [(path, authorization, body)] = endpoint.requests
    assert (path, authorization, body["model"]) == ("/v1/chat/completions", "Bearer sesame", "small")
    assert REASON in body["messages"][1]["content"]


@pytest.mark.parametrize(
    "answer",
    [
        f"{SUBJECT}\n\nCustomers complained about their cloud bills.",
        f"Add a retry limit of 5 to the upload client\n\n{REASON}",
        f"{SUBJECT}\n\nSet the retry limit.",
        f"{SUBJECT}\n\nDraft:\n{SUBJECT}\n\n{REASON}",
        "",
        None,
        "fail",
    ],
)
def test_an_invention_a_lost_reason_or_a_failure_falls_back(endpoint, check, answer):
    endpoint.answer = answer
    assert check()["suggestion"] == PLAIN
    assert endpoint.requests


def test_an_endpoint_that_hangs_is_given_up_after_one_time_out(endpoint, check, monkeypatch):
    endpoint.answer = "hang"
    monkeypatch.setenv("SAYWHY_LLM_TIMEOUT", "0.3")
    assert check(count=3)["suggestion"] == PLAIN
    assert len(endpoint.requests) <= 1


def test_a_placeholder_stays(endpoint, repository, cli):
    repository.commit("Start", {"up.py": "LIMIT = None\n"})
    repository.commit(SUBJECT, {"up.py": "LIMIT = 3\n"})
    endpoint.answer = f"Limit upload retries to three\n\n{REASON}"
    suggestion = json.loads(cli("check", "--format", "json", "--strictness", "strict").out)["suggestion"]
    assert suggestion == "Limit upload retries to three\n\n<Why must `LIMIT` be 3?>"


@pytest.mark.parametrize(
    ("rejects", "options"),
    [
        ({"max_tokens": "Use max_completion_tokens, not max_tokens."}, {"temperature", "max_completion_tokens"}),
        ({"temperature": "temperature does not support 0"}, {"max_tokens"}),
        ({"max_tokens": "max_tokens is unknown", "temperature": "temperature is unknown"}, set()),
        ({"max_tokens": "Bad request"}, set()),
    ],
)
def test_an_option_that_the_endpoint_rejects_is_left_out(endpoint, check, rejects, options):
    endpoint.rejects, endpoint.answer = rejects, f"Limit upload retries to three\n\n{REASON}"
    assert "language model" in check(count=2)["source"]
    assert {*endpoint.requests[-1][2]} == {*endpoint.requests[-2][2]} == {"model", "messages", *options}


def test_the_endpoints_error_is_shown_without_the_key_or_the_request(endpoint, check, caplog):
    endpoint.status, endpoint.rejects = 401, {"model": f"sesame has expired. Input: {REASON}"}
    assert check()["suggestion"] == PLAIN
    assert caplog.messages[-1].endswith("HTTP 401: [key] has expired. Input:")


@pytest.mark.parametrize(
    ("answer", "is_used"),
    [
        ("Raise the upload retry limit in up.py", True),
        ("Raise the upload retry limit for staging", False),  # the value of a string
        ("Rename upload_limit_retry in up.py", False),  # not in the diff, which `match` finds
    ],
)
def test_a_wording_must_match_the_diff_and_quote_no_string(endpoint, repository, cli, answer, is_used):
    repository.commit("Start", {"up.py": "# upload\nRETRY = 1\nLIMIT = 3\nHOST = 'staging'\n"})
    repository.commit("stuff", {"up.py": "# upload\nRETRY = 1\nLIMIT = 9\nHOST = 'staging'\n"})
    repository.write({".github/saywhy.yml": "rules: {match: false}"})
    endpoint.answer = answer
    assert json.loads(cli("check", "--format", "json").out)["suggestion"].startswith(answer) is is_used
