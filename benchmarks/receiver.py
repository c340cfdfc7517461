"""Measure the deliveries a second of the receiver, with its durable write, against a bare route on the same server."""

import asyncio
import contextlib
import itertools
import re
import socket
import statistics
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.results import Row
from bot.serve import THREADS
from saywhy.store import jobs
from tests.support.services import free_port, wait_until
from tests.support.services.deployment import Deployment
from tests.support.standin import StandIn, webhooks

# GitHub's payload for a pull request is about 25 kB, and saywhy reads few of its fields.
_UNREAD = {f"field_{number}_url": f"https://example.com/{'x' * 40}" for number in range(300)}
_ROUNDS = 3


def receiver(bench: Bench) -> Iterator[Row]:
    with StandIn() as hub, contextlib.ExitStack() as cleanup:
        service = Deployment(bench.folder, hub.environment(bench.folder), workers=1)
        cleanup.push(service)  # The context is not entered, so no worker starts.
        service.start_server()
        service.wait_for_workers(0)
        bare = _start_bare(service)
        requests = _requests(hub)
        for port in (service.port, bare):
            asyncio.run(_load(port, list(itertools.islice(requests, 64)), 16))
        sent = 64

        for connections, count, target in ((16, bench.size(3000, 200), 1 / 3), (1, bench.size(1000, 100), None)):
            turns = []
            for _ in range(_ROUNDS):
                batch = list(itertools.islice(requests, count))
                turns.append([x for port in (service.port, bare) for x in asyncio.run(_load(port, batch, connections))])
                sent += count
            rate, p99, bare_rate, bare_p99 = map(statistics.median, zip(*turns, strict=True))
            assert jobs.backlog(service.database).queued == sent, "a delivery was answered and not recorded"
            what = f"receiver, {connections} connection{'s' if connections > 1 else ''}"
            yield Row(what, rate, "a second", "bare Flask", bare_rate, at_least=target)
            yield Row(f"{what}: p99", p99, "ms", "bare Flask", bare_p99)


def _start_bare(service: Deployment) -> int:
    port = free_port()
    options = ("--no-control-socket", "--worker-class=gthread", f"--threads={THREADS}", f"--bind=127.0.0.1:{port}")
    service.start("-m", "gunicorn", *options, f"--pythonpath={Path(__file__).parent}", "bare_receiver:app")

    def listens() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_until(listens, "the bare route to start")
    return port


def _requests(hub: StandIn) -> Iterator[bytes]:
    """Build the deliveries. Each is about a new pull request, so each writes a new row."""
    payload = webhooks.pull_request(hub.repository().open_pull(["Add a widget"]))
    for number in itertools.count(1):
        details = {**payload["pull_request"], **_UNREAD, "number": number}
        delivery = hub.delivery("pull_request", {**payload, "number": number, "pull_request": details})
        headers = {**delivery.headers, "Host": "127.0.0.1", "Content-Length": len(delivery.body)}
        lines = ["POST /webhook HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", ""]
        yield "\r\n".join(lines).encode() + delivery.body


async def _load(port: int, requests: Sequence[bytes], connections: int) -> tuple[float, float]:
    """Return the requests a second, and the 99th percentile of the latency in ms.

    The client sends raw bytes to save CPU time, because it shares the server's cores.
    """
    waits, remaining = [], iter(requests)

    async def send() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for request in remaining:
            start = time.perf_counter()
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 202"), head
            await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
            waits.append(time.perf_counter() - start)
        writer.close()

    start = time.perf_counter()
    await asyncio.gather(*(send() for _ in range(connections)))
    return len(requests) / (time.perf_counter() - start), 1000 * statistics.quantiles(waits, n=100)[98]
