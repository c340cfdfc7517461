"""Benchmarks of the App: real processes, and the tests' stand-in for GitHub on loopback."""

import contextlib
import math
import os
import statistics
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

from sqlalchemy import text

from benchmarks.bench import Bench
from benchmarks.histories import Sample
from benchmarks.results import Row
from benchmarks.sizing import JobCost
from saywhy.core.config.schema import CONFIG_PATHS
from saywhy.store.workers import HEARTBEAT_SECONDS
from tests.support.services import PostgreSQL, Redis, wait_until
from tests.support.services.deployment import Deployment, children_of
from tests.support.standin import Pull, StandIn, webhooks
from tests.support.standin.world import Repository, files_in

FLAT = 0.95
"""Memory counts as flat if it had reached this share of its final size after a tenth of the jobs."""

_DELAY = 0.1
_JOBS_AT_ONCE = 100
_LONGEST_WAIT_SECONDS = 600


def delivery(bench: Bench) -> Iterator[Row]:
    """Time pull requests with the default config, and with one under which no diff is fetched and no model is run."""
    samples = _samples(bench)
    with _github() as hub, _deployment(bench, hub) as service:
        reading, text_only = hub.repository(), hub.repository("acme/plain")
        text_only.files[CONFIG_PATHS[0]] = "rules: {what: false, why: false}"

        def seconds_to_check(repository: Repository, commits: Iterable[Sample]) -> float:
            pull = _open_pull(repository, commits)
            webhook = _webhook(hub, pull)
            start = time.perf_counter()
            assert webhook.send(f"{service.url}/webhook") == 202
            while not pull.check:  # The check run is already complete when it is created.
                assert time.perf_counter() - start < 120, "no check came"
                time.sleep(0.002)
            seconds = time.perf_counter() - start
            service.wait(service.is_idle, "the job to end")
            _confirm([pull])
            return seconds

        for repository in (reading, text_only):  # The first check fetches the token and the config.
            seconds_to_check(repository, islice(samples, 1))
        hub.delay = _DELAY
        pulls = [list(islice(samples, 10)) for _ in range(bench.size(7, 1))]
        turns = [[seconds_to_check(repository, pull) for repository in (reading, text_only)] for pull in pulls]
        ours, theirs = (1000 * statistics.median(times) for times in zip(*turns, strict=True))
        what = f"delivery to finished check, 10 commits, GitHub {1000 * _DELAY:.0f} ms away"
        yield Row(what, ours, "ms", "no diffs and no model", theirs, at_least=1 / 1.5)


def apply(bench: Bench) -> Iterator[Row]:
    """Time Apply on the oldest commit, so that every commit is written again. The stand-in runs git for each write."""
    subject = "Return the step's number from each step"
    with _github() as hub, _deployment(bench, hub) as service:
        hub.permissions["contents"] = "write"

        def seconds_to_reply(commits: int) -> float:
            repository = hub.repository(f"acme/widgets{len(hub.repositories)}")
            repository.permissions["ada"] = "write"
            repository.load_git(bench.repository(["stuff", *bench.messages(commits - 1)]))
            repository.git("switch", "--create", "topic")
            repository.git("branch", "--force", "main", f"topic~{commits}")
            repository.load_git(repository.git_path)
            pull = repository.open_pull(branch="topic")
            _check_all(hub, service, [pull])
            service.deliver(_comment(hub, pull, f"/saywhy reword {pull.commits[0].sha}\n{subject}"))
            webhook = _comment(hub, pull, "/saywhy apply")
            start = time.perf_counter()
            assert webhook.send(f"{service.url}/webhook") == 202
            while not pull.replies:
                assert time.perf_counter() - start < 120, "no reply came"
                time.sleep(0.002)
            seconds = time.perf_counter() - start
            service.wait(service.is_idle, "the new head to be checked")
            assert pull.commits[0].message == subject, pull.replies
            return seconds

        seconds_to_reply(1)
        for commits, size in ((1, "1 commit"), (10, "10 commits")):
            median = statistics.median(seconds_to_reply(commits) for _ in range(bench.size(11, 1)))
            yield Row(f"`/saywhy apply` to reworded branch and reply, {size}", 1000 * median, "ms")


def workers(bench: Bench) -> Iterator[Row | JobCost]:
    rates, most = {}, bench.size(8, 2)
    # Each worker gets the same commits, so that the two runs are comparable. No score is kept after its job.
    samples = _samples(bench)
    branches = [list(islice(samples, 5)) for _ in range(bench.size(15, 3))]
    with Redis() as redis, PostgreSQL(fsync=True) as postgresql:
        for count in (1, most):
            settings = {"SAYWHY_BROKER_URL": redis.url, "SAYWHY_DATABASE_URL": postgresql.new_database()}
            with _github() as hub, _deployment(bench, hub, count, **settings) as service:
                repository, hub.delay = hub.repository(), _DELAY
                _check_all(hub, service, [_open_pull(repository, islice(samples, 5)) for _ in range(2 * count)])
                pulls = [_open_pull(repository, commits) for commits in branches for _ in range(count)]
                cpu, stored = _cpu_seconds(service), _stored_bytes(service)
                rates[count] = len(pulls) / _check_all(hub, service, pulls)
                cost = JobCost(
                    cpu_seconds=(_cpu_seconds(service) - cpu) / len(pulls),
                    seconds=1 / rates[1],
                    stored_bytes=(_stored_bytes(service) - stored) / len(pulls),
                )
    what = f"{most} workers, GitHub {1000 * _DELAY:.0f} ms away: pull requests"
    yield Row(what, rates[most], "a second", "1 worker", rates[1], at_least=0.75 * most)
    yield cost


def memory(bench: Bench) -> Iterator[Row]:
    samples = _samples(bench)
    with _github() as hub, _deployment(bench, hub) as service:
        yield Row("`serve`, idle with the model loaded", _idle_megabytes(service), "MB", under=300)
        batches, readings = bench.size(10, 2), {}
        for batch in range(1, batches + 1):
            repository = hub.repository(f"team{batch}/widgets", installation=batch % 10 + 1)
            _check_all(hub, service, [_open_pull(repository, islice(samples, 1)) for _ in range(_JOBS_AT_ONCE)])
            if batch in (math.ceil(batches / 10), batches):
                readings[batch * _JOBS_AT_ONCE] = _idle_megabytes(service)
        (few, early), (many, late) = readings.items()
        yield Row(f"`serve`, idle after {many:,} jobs", late, "MB", f"after {few:,}", early, at_least=FLAT)
        large = bench.size(1000, 300)
        _check_all(hub, service, [_open_pull(repository, islice(samples, large)) for _ in range(4)])
        yield Row(f"`serve`, idle after 4 more of {large:,} commits", _idle_megabytes(service), "MB", under=300)


def _samples(bench: Bench) -> Iterator[Sample]:
    return cycle(bench.history(bench.size(5000)).samples(bench.size(5000)))


def _open_pull(repository: Repository, commits: Iterable[Sample]) -> Pull:
    pull = repository.open_pull()
    for commit in commits:
        pull.push(commit.message, files=files_in(commit.diff), author=pull.author)
    return pull


@contextlib.contextmanager
def _github() -> Iterator[StandIn]:
    with StandIn() as hub:
        hub.faults.reads_per_hour = hub.faults.writes_per_minute = hub.faults.writes_per_hour = math.inf
        yield hub


def _deployment(bench: Bench, hub: StandIn, workers: int = 0, **settings: str) -> Deployment:
    folder = tempfile.mkdtemp(dir=bench.folder)
    return Deployment(folder, hub.environment(folder) | settings, workers, worker_options=["--concurrency", "1"])


def _webhook(hub: StandIn, pull: Pull) -> webhooks.Delivery:
    return hub.delivery("pull_request", webhooks.pull_request(pull))


def _comment(hub: StandIn, pull: Pull, body: str) -> webhooks.Delivery:
    return hub.delivery("issue_comment", webhooks.issue_comment(pull, body))


def _check_all(hub: StandIn, service: Deployment, pulls: Sequence[Pull]) -> float:
    """Return the seconds from the first delivery to the end of the last job."""
    deliveries = [_webhook(hub, pull) for pull in pulls]
    start = time.perf_counter()
    assert all(each.send(f"{service.url}/webhook") == 202 for each in deliveries)
    wait_until(service.is_idle, "the jobs to end", _LONGEST_WAIT_SECONDS)
    seconds = time.perf_counter() - start
    _confirm(pulls)
    return seconds


def _confirm(pulls: Sequence[Pull]) -> None:
    for pull in pulls:
        assert pull.check and "could not" not in pull.check["output"]["title"].lower(), pull.check


def _processes(service: Deployment) -> list[Path]:
    parents = [process.pid for process in (service.server, *service.workers)]
    return [Path(f"/proc/{pid}") for parent in parents for pid in (parent, *children_of(parent))]


def _idle_megabytes(service: Deployment) -> float:
    """Return the resident memory of all the service's processes. A page that two of them share counts twice."""
    time.sleep(HEARTBEAT_SECONDS + 1)  # An idle worker releases memory at each heartbeat.
    pages = sum(int((process / "statm").read_text().split()[1]) for process in _processes(service))
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def _cpu_seconds(service: Deployment) -> float:
    fields = [(process / "stat").read_text().rpartition(") ")[2].split() for process in _processes(service)]
    return sum(int(ticks) for values in fields for ticks in values[11:13]) / os.sysconf("SC_CLK_TCK")


def _stored_bytes(service: Deployment) -> int:
    with service.database.connect() as connection:
        return connection.execute(text("SELECT pg_database_size(current_database())")).scalar_one()
