from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, update

from saywhy.service.jobs import Job, PullRequest, Push, QueuedStatuses
from saywhy.store import installations, jobs, schema
from tests.support.services.fixtures import either_database, either_settings  # noqa: F401


@pytest.fixture
def database(either_database):  # noqa: F811
    return either_database


def job(number=1, delivery="a", installation=1, head=None):
    return Job(installation, 2**40 + installation, "acme/widgets", delivery, PullRequest(number, head))


def claim(database):
    return jobs.claim(database, 600)


def lapse(database):
    """Every lease and every wait is over."""
    with database.begin() as connection:
        connection.execute(update(schema.jobs).where(schema.jobs.c.due_at > 0).values(due_at=1))


def test_a_burst_becomes_one_job_with_the_last_delivery(database):
    jobs.enqueue(database, job(delivery="a"), job(delivery="b"))
    jobs.enqueue(database, job(delivery="c", head="beef"))
    assert claim(database).job == job(delivery="c", head="beef")
    assert claim(database) is None


def test_pulls_under_way_are_the_unfinished_ones_at_that_head_in_that_repository(database):
    jobs.enqueue(database, job(1, head="beef"))
    jobs.finish(database, claim(database))
    jobs.enqueue(database, job(2, head="beef"), job(3, head="cafe"), job(4, installation=2, head="beef"))
    assert jobs.pulls_under_way(database, job(), "beef") == [2]


def test_a_duplicate_changes_nothing_while_running_or_once_done(database):
    jobs.enqueue(database, job())
    held = claim(database)
    jobs.enqueue(database, job())
    jobs.finish(database, held)
    jobs.enqueue(database, job())
    assert claim(database) is None


def test_a_redelivery_revives_a_failed_job(database):
    jobs.enqueue(database, job())
    jobs.finish(database, claim(database), "broken \0 \ud800")
    assert jobs.backlog(database).failed == 1
    jobs.enqueue(database, job())
    assert claim(database).job == job()


@pytest.mark.parametrize("error", [None, "broken"])
def test_a_delivery_during_a_run_waits_for_it_and_then_runs(database, error):
    jobs.enqueue(database, job())
    held = claim(database)
    jobs.enqueue(database, job(delivery="b"))
    assert claim(database) is None
    assert jobs.finish(database, held, error)
    again = claim(database)
    assert again.job.delivery_id == "b"
    jobs.finish(database, again)
    assert jobs.backlog(database) == (0, 0, 0, 0)


def test_a_follow_up_runs_again_under_the_same_delivery_and_keeps_what_a_waiting_one_knows(database):
    jobs.enqueue(database, job(head="beef"))
    jobs.enqueue(database, job(), repeat=True)
    held = claim(database)
    assert held.job.payload.head_sha == "beef"
    jobs.finish(database, held)
    jobs.enqueue(database, job(head="beef"), repeat=True)
    assert claim(database)


def test_a_lapsed_lease_passes_to_another_worker_and_shuts_out_the_first(database):
    jobs.enqueue(database, job())
    first = claim(database)
    lapse(database)
    second = claim(database)
    assert (second.crashes, second.attempts) == (1, 0)
    assert not jobs.renew(database, first, 600)
    assert not jobs.finish(database, first)
    assert not jobs.put_back(database, first, "late", 0, counts=True)
    assert jobs.finish(database, second)


def test_renewing_keeps_the_job(database):
    jobs.enqueue(database, job())
    held = claim(database)
    lapse(database)
    assert jobs.renew(database, held, 600)
    assert claim(database) is None


@pytest.mark.parametrize("counts", [True, False])
def test_a_job_that_is_put_back_waits_its_time(database, counts):
    jobs.enqueue(database, job())
    jobs.put_back(database, claim(database), "502", 600, counts=counts)
    assert not jobs.any_due(database)
    lapse(database)
    assert jobs.any_due(database)
    held = claim(database)
    assert (held.attempts, held.crashes) == (int(counts), 0)


def test_a_new_delivery_and_the_retry_button_each_start_afresh(database):
    jobs.enqueue(database, job(1), job(2))
    for held in (claim(database), claim(database)):
        jobs.put_back(database, held, "502", 600, counts=True)
    jobs.enqueue(database, job(1, "b"))
    assert jobs.retry(database, [job(2).subject])
    assert [claim(database).attempts, claim(database).attempts] == [0, 0]
    assert not jobs.retry(database, [job(2).subject]), "a running job is left alone"


def test_installations_take_turns(database):
    jobs.enqueue(database, *(job(number) for number in range(1, 30)))
    jobs.enqueue(database, job(1, installation=2), job(2, installation=2), job(1, installation=3))
    served = []
    for _ in range(3):
        held = claim(database)
        served.append(held.job.installation_id)
        jobs.finish(database, held)
    assert sorted(served) == [1, 2, 3]


def test_a_free_thread_goes_to_the_installation_with_the_fewest_running(database):
    jobs.enqueue(database, job(1), job(2), job(3))
    claim(database)
    jobs.enqueue(database, job(1, installation=2), job(2, installation=2))
    jobs.finish(database, claim(database))
    assert claim(database).job.installation_id == 2


@pytest.mark.parametrize(
    "hold",
    [
        installations.suspend,
        installations.remove,
        lambda database, id_: installations.pause(database, id_, 600, "rate_limit", ""),
    ],
)
def test_an_installation_out_of_service_holds_only_its_own_jobs(database, hold):
    jobs.enqueue(database, job())
    hold(database, 1)
    jobs.enqueue(database, job(delivery="late"))
    assert not jobs.any_due(database)
    jobs.enqueue(database, job(installation=2))
    assert claim(database).job.installation_id == 2
    assert claim(database) is None


def test_checks_go_before_pushes_and_statuses_go_last(database):
    side, default = (Push(f"refs/heads/{branch}", None, "beef", "main") for branch in ("topic", "main"))
    for payload in (QueuedStatuses(), side, default, PullRequest(1)):
        jobs.enqueue(database, job().then(payload))
    assert jobs.claim(database, 600, excluded=[1]) is None
    assert [claim(database).job.payload for _ in range(4)][2:] == [side, QueuedStatuses()]


def test_jobs_that_meet_one_refusal_together_count_as_one_pause(database):
    jobs.enqueue(database, job())
    for seconds in (600, 900, 30):
        installations.pause(database, 1, seconds, "rate_limit", f"wait {seconds}")
    installations.unsuspend(database, 1)
    assert [held.reason for held in installations.held(database)] == ["wait 900"]
    with database.begin() as connection:
        connection.execute(update(schema.installations).values(paused_until=1))
    assert claim(database).pauses == 1


def test_racing_workers_never_share_a_job(database):
    everything = [job(number, installation=1 + number % 3) for number in range(1, 61)]

    def work(part):
        jobs.enqueue(database, *everything[part::6])
        return [held.subject for held in iter(lambda: claim(database), None)]

    with ThreadPoolExecutor(6) as pool:
        taken = [subject for share in pool.map(work, range(6)) for subject in share]
    taken += [held.subject for held in iter(lambda: claim(database), None)]
    assert sorted(taken) == sorted(each.subject for each in everything)
    with database.connect() as connection:
        assert set(connection.execute(select(schema.jobs.c.crashes)).scalars()) == {0}
