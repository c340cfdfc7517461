import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, update

from saywhy.errors import SaywhyError
from saywhy.service.jobs import Job, PauseInstallation, PullRequest, RetryLater
from saywhy.store import jobs, schema
from tests.support.services import wait_until
from tests.support.services.fixtures import migrated_database, settings_in
from worker import runner


class Bench:
    """A runner whose handlers are `on_handle` and `on_give_up`."""

    def __init__(self, folder, **settings):
        settings = settings_in(folder, SAYWHY_LEASE_SECONDS="600", **settings)
        self.database = migrated_database(settings)
        self.runner = runner.Runner(settings, self.database, self, lambda: None, lambda: None, concurrency=4)
        self.handled, self.reasons = [], []
        self.on_handle = self.on_give_up = lambda job, context: None

    def handle(self, job, context):
        self.handled.append(job.payload.number)
        self.on_handle(job, context)

    def give_up(self, job, context, reason):
        self.on_give_up(job, context)
        self.reasons.append(reason)

    def add(self, number=1, installation=1, **columns):
        jobs.enqueue(self.database, Job(installation, 1, "acme/widgets", "guid", PullRequest(number)))
        if columns:
            self.change(number, **columns)

    def change(self, number=1, **columns):
        with self.database.begin() as connection:
            connection.execute(update(schema.jobs).filter_by(subject=f"pull_request:1:{number}").values(columns))

    def attempt(self, times=1):
        """Run the first job, skipping its waits, and give its row."""
        for _ in range(times):
            self.change(due_at=1)
            self.runner.drain()
        with self.database.connect() as connection:
            return connection.execute(select(schema.jobs).order_by("subject")).first()


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "back_off", lambda failures: 600)
    made = Bench(tmp_path)
    made.add()
    return made


def raising(error):
    def handler(job, context):
        raise error

    return handler


def test_a_passing_fault_is_reported_after_a_while_and_still_retried(bench):
    bench.on_handle = raising(RetryLater("GitHub answered 502"))
    assert bench.attempt(runner.REPORT_AFTER - 1).error == "GitHub answered 502"
    assert not bench.reasons
    assert bench.attempt().state == "queued"
    assert bench.reasons == ["GitHub answered 502"]
    bench.on_handle = lambda job, context: None
    row = bench.attempt()
    assert (row.state, row.error) == ("done", None)


def test_a_passing_fault_that_lasts_ends_in_failure(bench):
    bench.on_handle = raising(RetryLater("GitHub answered 502"))
    assert bench.attempt(runner.LAST_ATTEMPT - 1).state == "queued"
    assert bench.attempt().state == "failed"


def test_a_bug_fails_the_job_without_quoting_its_input(bench):
    bench.on_handle = raising(KeyError("Rotate the launch codes"))
    row = bench.attempt(runner.REPORT_AFTER)
    assert row.state == "failed"
    assert bench.reasons == [row.error] == ["an internal error (KeyError)"]


@pytest.mark.parametrize("error", [RetryLater("GitHub is down"), SaywhyError("no credentials")])
def test_a_job_is_kept_while_not_even_its_failure_can_be_reported(bench, error):
    bench.on_handle = bench.on_give_up = raising(error)
    bench.change(attempts=runner.LAST_UNREPORTED_ATTEMPT - 2)
    assert bench.attempt().state == "queued"
    assert bench.attempt().state == "failed"


def test_a_rate_limit_is_no_attempt_and_holds_the_whole_installation(bench):
    bench.add(2)
    bench.on_handle = raising(PauseInstallation("limited", 600, "rate_limit", backs_off=False))
    row = bench.attempt(3)
    assert (row.state, row.attempts, bench.handled) == ("queued", 0, [1])


def test_the_guard_stops_a_worker_that_lost_its_lease(bench):
    def overtaken(job, context):
        context.guard()
        bench.change(lease="another worker's")
        context.guard()
        bench.handled.append("wrote")

    bench.on_handle = overtaken
    assert bench.attempt().lease == "another worker's"
    assert bench.handled == [1]


def test_the_guard_ends_a_job_that_takes_too_long(tmp_path):
    bench = Bench(tmp_path, SAYWHY_JOB_SECONDS="1e-9")
    bench.add(attempts=3)
    bench.on_handle = lambda job, context: context.guard()
    assert "took longer than" in bench.attempt().error


@pytest.mark.parametrize(("grace", "state"), [(600, "done"), (-1, "queued")])
def test_a_stopping_worker_finishes_or_hands_back_its_job_and_takes_no_other(bench, monkeypatch, grace, state):
    monkeypatch.setattr(runner, "GRACE_SECONDS", grace)
    bench.add(2)
    bench.on_handle = lambda job, context: (bench.runner.stop(), context.guard())
    row = bench.attempt()
    assert (row.state, row.attempts, bench.handled) == (state, 0, [1])


def test_a_follow_up_job_is_run(bench):
    bench.on_handle = lambda job, context: job.payload.number == 1 and context.enqueue(job.then(PullRequest(2)))
    bench.attempt()
    assert bench.handled == [1, 2]


@pytest.mark.parametrize(("crashes", "reports"), [(runner.MAX_CRASHES, 1), (2 * runner.MAX_CRASHES, 0)])
def test_a_job_that_kills_workers_is_not_run_again_nor_reported_if_that_kills_too(bench, crashes, reports):
    bench.change(crashes=crashes)
    assert bench.attempt().state == "failed"
    assert (bench.handled, len(bench.reasons)) == ([], reports)


def test_no_other_job_is_held_while_one_that_crashed_workers_runs(bench):
    release, company = threading.Event(), {}

    def handle(job, context):
        if job.payload.number == 1:
            release.wait(90)
        company[job.payload.number] = jobs.backlog(bench.database).running - 1

    bench.on_handle = handle
    bench.change(due_at=1)
    bench.add(2, due_at=2, crashes=runner.ALONE_AFTER_CRASHES)
    bench.add(3, due_at=3)
    with ThreadPoolExecutor(3) as pool:
        threads = [pool.submit(bench.runner.drain) for _ in range(3)]
        wait_until(lambda: bench.runner.busy >= 2)
        release.set()
        for thread in threads:
            thread.result()
    assert (bench.handled, company[2]) == ([1, 2, 3], 0)


def test_waits_grow_up_to_five_minutes():
    assert runner.back_off(1) <= 1 < runner.back_off(2) < runner.back_off(5) < runner.back_off(8) <= 60
    assert 60 < runner.back_off(runner.LAST_UNREPORTED_ATTEMPT) <= 300


def test_the_last_thread_stays_free_for_an_installation_that_has_no_job_running(bench):
    release = threading.Event()
    bench.on_handle = lambda job, context: job.installation_id == 1 and release.wait(90)
    for number in (2, 3, 4):
        bench.add(number)
    with ThreadPoolExecutor(3) as pool:
        try:
            for _ in range(3):
                pool.submit(bench.runner.drain)
            wait_until(lambda: len(bench.handled) == 3)
            bench.add(5, installation=2)
            bench.runner.drain()
            assert bench.handled[3:] == [5]
        finally:
            release.set()
    assert bench.handled[4:] == [4]
