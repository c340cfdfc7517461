import pytest

from saywhy.store import jobs
from tests.support.messages import GOOD, VAGUE
from tests.support.standin import webhooks


def run_waiting_jobs(app):
    jobs.retry(app.database, [job.subject for job in app.rows("jobs") if job.state == "queued"])
    app.drain()


@pytest.mark.parametrize(("names_previous_head", "looks"), [(False, 2), (True, 6)])
def test_the_new_head_gets_its_check_once_the_api_shows_it(app, repo, names_previous_head, looks):
    pull = app.opened(repo.open_pull([GOOD]))
    previous = repo.stale_heads[pull.number] = pull.head
    pull.push(VAGUE)
    payload = webhooks.pull_request(pull, "synchronize") | ({"before": previous} if names_previous_head else {})
    app.deliver("pull_request", payload)
    app.hub.calls.clear()
    for _ in range(looks):
        run_waiting_jobs(app)
    assert (pull.check, {call.method for call in app.hub.calls}) == (None, {"GET"})
    repo.stale_heads.clear()
    run_waiting_jobs(app)
    assert pull.check["conclusion"] == "neutral"
    assert {job.state for job in app.rows("jobs")} == {"done"}


def test_a_late_webhook_is_not_waited_for_without_end(app, repo):
    pull = repo.open_pull([GOOD])
    late = webhooks.pull_request(pull)
    pull.push(GOOD)
    app.deliver("pull_request", late)
    assert pull.check["conclusion"] == "success"
    for _ in range(4):
        run_waiting_jobs(app)
    assert ({job.state for job in app.rows("jobs")}, len(repo.check_runs)) == ({"done"}, 1)
