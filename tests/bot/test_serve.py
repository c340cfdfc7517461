"""How `saywhy serve` treats connections, on real sockets."""

import contextlib
import time
from http.client import HTTPConnection

from gunicorn.config import Keepalive
from gunicorn.workers.gthread import DEFAULT_WORKER_DATA_TIMEOUT

from tests.support.services.deployment import Deployment
from tests.support.standin import StandIn, webhooks


def status(connection):
    connection.request("GET", "/assets/saywhy.js")
    with connection.getresponse() as response:
        response.read()
        return response.status


def test_clients_that_are_slow_to_send_or_to_close_lose_no_request(tmp_path):
    with StandIn() as hub, Deployment(tmp_path, hub.environment(tmp_path)) as saywhy, contextlib.ExitStack() as stack:

        def connect():
            connection = stack.enter_context(contextlib.closing(HTTPConnection("127.0.0.1", saywhy.port, timeout=60)))
            connection.connect()
            return connection

        used, unused, _never_used = connect(), connect(), connect()
        assert status(used) == 200
        # gunicorn looks for idle connections once a second, and by default would close all three.
        closed_by_default = time.monotonic() + DEFAULT_WORKER_DATA_TIMEOUT + Keepalive.default + 1.5

        lingering = [connect().sock for _ in range(20)]
        assert status(connect()) == 200  # so the twenty have been accepted
        for client in lingering:
            client.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
        assert all(client.recv(1) for client in lingering)
        assert hub.delivery("push", webhooks.push(hub.repository())).send(f"{saywhy.url}/webhook") == 202

        time.sleep(max(0, closed_by_default - time.monotonic()))
        assert (status(used), status(unused)) == (200, 200)

        saywhy.server.terminate()
        assert saywhy.server.wait(60) == 0
        assert {line["level"] for line in saywhy.log()} == {"info"}
