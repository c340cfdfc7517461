"""A job outlives a rate limit, a denial of access and a slow GitHub."""

from types import SimpleNamespace

import pytest

from saywhy.store import installations, jobs
from tests.support.messages import GOOD, NO_WHY, VAGUE
from tests.support.standin import webhooks
from worker import runner


def wait_out_pauses(app, count):
    """Return the length of each pause, rounded up to ten seconds."""
    lengths = []
    for _ in range(count):
        (held,) = installations.held(app.database)
        lengths.append(-(-held.seconds_left // 10) * 10)
        app.pass_time(held.seconds_left + 1)
    return lengths


@pytest.mark.parametrize("has_token", [False, True])
@pytest.mark.parametrize("denied", ["suspended", "behind_allow_list"])
def test_a_job_is_kept_and_shown_while_access_is_denied(app, repo, denied, has_token):
    app.opened(repo.open_pull([GOOD]))
    if not has_token:
        app.hub.expire_tokens()
    getattr(app.hub, denied).add(1)
    pull = app.opened(repo.open_pull([GOOD]))
    assert wait_out_pauses(app, 7) == [30, 60, 120, 240, 480, 600, 600]
    (held,) = installations.held(app.database)
    assert (held.account, held.cause, pull.check) == ("acme", "access_denied", None)
    assert "403" in held.reason
    getattr(app.hub, denied).clear()
    wait_out_pauses(app, 1)
    assert pull.check["conclusion"] == "success"


def test_only_an_uninstall_drops_the_job(app, repo):
    app.receive("pull_request", webhooks.pull_request(repo.open_pull([GOOD])))
    app.hub.repositories.clear()
    app.hub.expire_tokens()
    app.drain()
    assert jobs.backlog(app.database)[:3] == (0, 0, 0)


def test_a_review_that_was_too_quick_is_retried_less_and_less_often(app, repo, caplog):
    app.hub.fail("too quickly", "POST .*/reviews", times=3)
    pull = app.opened(repo.open_pull([VAGUE]))
    assert "Validation Failed (PullRequestReview custom was submitted too quickly)" in caplog.text
    assert wait_out_pauses(app, 3) == [20, 40, 80]
    assert len(pull.reviews) == 1

    app.hub.fail("too quickly", "POST .*/check-runs")
    later = app.opened(repo.open_pull([GOOD]))
    assert wait_out_pauses(app, 1) == [20]
    assert later.check["conclusion"] == "success"


def slow_down(app, monkeypatch, seconds):
    """On the runner's clock, each request takes that long."""
    monkeypatch.setattr(runner, "time", SimpleNamespace(monotonic=lambda: 1 + seconds * len(app.hub.calls)))


def test_a_slow_github_gets_the_best_answer_within_the_deadline(app, repo, monkeypatch):
    slow_down(app, monkeypatch, 7)
    pull = app.opened(repo.open_pull([VAGUE, NO_WHY] * 30))
    assert (pull.check["conclusion"], len(pull.reviews), app.retries) == ("neutral", 1, [])
    assert "were not read" in app.summary(pull)
    assert 7 * len(app.hub.calls) <= app.settings.job_seconds


def test_reading_stops_at_the_deadline_and_the_job_is_put_back(app, repo, monkeypatch):
    slow_down(app, monkeypatch, 70)
    pull = repo.open_pull([GOOD])
    app.receive("pull_request", webhooks.pull_request(pull))
    app.drain()
    assert "took longer than 300 seconds" in str(app.retries[0])
    assert len(app.hub.calls) == 5
    assert jobs.backlog(app.database).queued == 1
