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
            self.send_response(500 if server.answer == "fail" else 200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": server.answer}}]}).encode())

        def log_message(self, *args):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests = []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("SAYWHY_LLM_URL", f"http://127.0.0.1:{server.server_port}/v1")
    monkeypatch.setenv("SAYWHY_LLM_MODEL", "small")
    monkeypatch.setenv("SAYWHY_LLM_KEY", "key")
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
    assert (path, authorization, body["model"]) == ("/v1/chat/completions", "Bearer key", "small")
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
