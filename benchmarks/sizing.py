"""Calculate the resources for a load from the cost of one job, the requests of one pull request and GitHub's limits."""

import math
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.results import figure, table
from saywhy.classifier import load_scorer
from saywhy.store.writes import ALLOWANCES
from tests.support.app import Service
from tests.support.messages import GOOD, VAGUE
from tests.support.standin import Repository, StandIn, webhooks
from worker.commands.worker import CONCURRENCY

LOADS = (100, 10_000, 1_000_000)
PEAK = 3
"""The load of the busiest hour, as a multiple of the mean."""
RETENTION_DAYS = 90
REQUESTS_AN_HOUR = 5000
"""GitHub's primary rate limit for the smallest installation."""
WRITES_AN_HOUR = ALLOWANCES[-1]


class JobCost(NamedTuple):
    """The cost of checking one pull request of five commits."""

    cpu_seconds: float
    """The CPU time in the receiver and the workers."""
    seconds: float
    """How long it holds a worker's thread."""
    stored_bytes: float
    """The bytes stored. A later job for the same pull request replaces them."""


class Life(NamedTuple):
    """The deliveries and requests of one pull request, from its first push to its merge."""

    deliveries: int
    requests: int
    writes: int
    statuses: int
    """The writes that are commit statuses."""


def count_life() -> Life:
    """Count the requests against the stand-in. An earlier pull request fills the caches, and is not counted."""
    with StandIn() as hub, tempfile.TemporaryDirectory() as folder:
        app = Service(hub, hub.repository(), Path(folder), load_scorer())
        _live(app, app.repo, "first")
        hub.calls.clear()
        deliveries = _live(app, app.repo, "second")
        app.database.dispose()
        writes = [call.path for call in hub.calls if call.method != "GET"]
        return Life(deliveries, len(hub.calls), len(writes), sum("/statuses/" in path for path in writes))


def _live(app: Service, repo: Repository, branch: str) -> int:
    """Push four commits, open, push a vague fifth, reword it, edit the title and merge. Return the deliveries sent."""
    sent = []

    def send(event: str, payload: object) -> None:
        sent.append(event)
        app.deliver(event, payload)

    commits = [repo.commit(GOOD, branch) for _ in range(4)]
    send("push", webhooks.push(repo, branch))
    pull = repo.open_pull(branch=branch)
    send("pull_request", webhooks.pull_request(pull))
    for message in (VAGUE, GOOD):
        before, repo.branches[branch] = pull.head, commits[-1].sha
        pull.push(message)
        send("push", webhooks.push(repo, branch, before, forced=before != commits[-1].sha))
        send("pull_request", webhooks.pull_request(pull, "synchronize"))
    send("pull_request", webhooks.pull_request(pull, "edited"))
    before = repo.branches[pull.base]
    pull.merge()
    send("pull_request", webhooks.pull_request(pull, "closed"))
    send("push", webhooks.push(repo, before=before))
    return len(sent)


def needs(cost: JobCost, life: Life, pull_requests_a_day: int) -> dict[str, float]:
    """Calculate the resources, assuming that every delivery costs as much as the measured job. Many cost less."""
    an_hour = PEAK * pull_requests_a_day / 24
    jobs_a_second = an_hour * life.deliveries / 3600
    share_of_a_limit = max(
        life.requests / REQUESTS_AN_HOUR, life.writes / WRITES_AN_HOUR.total, life.statuses / WRITES_AN_HOUR.statuses
    )
    return {
        "pull requests a day": pull_requests_a_day,
        "cores": math.ceil(jobs_a_second * cost.cpu_seconds),
        f"workers of {CONCURRENCY} threads": math.ceil(jobs_a_second * cost.seconds / CONCURRENCY),
        "GitHub requests an hour": an_hour * life.requests,
        "of them writes": an_hour * life.writes,
        "installations, at least": math.ceil(an_hour * share_of_a_limit),
        f"database after {RETENTION_DAYS} days, GB": RETENTION_DAYS * pull_requests_a_day * cost.stored_bytes / 1e9,
    }


def sizing_text(cost: JobCost) -> str:
    life = count_life()
    lines = [needs(cost, life, load) for load in LOADS]
    return (
        f"Calculated, not measured. The measured job takes {figure(1000 * cost.cpu_seconds)} ms of CPU, holds a thread "
        f"for {figure(cost.seconds)} s and stores {figure(cost.stored_bytes / 1000)} kB.\n"
        f"A pull request's whole life takes {life.deliveries} deliveries and {life.requests} requests. "
        f"Of these, {life.writes} are writes, and {life.statuses} of the writes are statuses.\n\n"
        + table(list(lines[0]), ([figure(value) for value in line.values()] for line in lines))
    )
