import pytest

from saywhy.store import jobs, locks
from tests.support.messages import ENFORCE, GOOD, VAGUE
from tests.support.standin import webhooks
from worker.steps import shared_head


@pytest.fixture
def pulls(app, repo):
    """One branch with a poor message, proposed for `main` and for a branch that the config ignores."""
    app.configure(f"{ENFORCE}ignore: {{branches: scratch}}")
    repo.branches["scratch"] = repo.branches["main"]
    failing = repo.open_pull([VAGUE])
    return failing, repo.open_pull(branch=failing.branch, base="scratch")


def conclusions(pull):
    """The conclusion that stands on the head, which is the newest run's, in a list that is empty if there is none."""
    return [pull.check["conclusion"]] if pull.check else []


@pytest.mark.parametrize("order", [1, -1])
def test_the_worst_verdict_stands_in_either_order(app, pulls, order):
    failing, ignored = pulls
    for pull in pulls[::order]:
        app.opened(pull)
    assert conclusions(failing) == ["failure"]
    assert "the verdict on #1.** The same commit is the head of #2," in app.summary(ignored)
    assert (len(failing.reviews), len(ignored.reviews)) == (1, 0)
    app.press(ignored, "rerun")
    assert conclusions(failing) == ["failure"]


def test_a_pull_request_that_is_still_queued_counts_already(app, pulls):
    failing, ignored = pulls
    first = []
    app.receive("pull_request", webhooks.pull_request(ignored, "opened"))
    app.before_next_write = lambda: setattr(app, "before_next_write", lambda: first.extend(conclusions(failing)))
    app.opened(failing)
    assert first == ["failure"]


def test_a_job_that_is_about_to_write_cannot_undo_a_later_verdict(app, pulls):
    failing, ignored = pulls
    app.before_next_write = lambda: app.opened(failing)
    app.opened(ignored)
    jobs.retry(app.database, [job.subject for job in app.rows("jobs")])
    app.drain()
    assert conclusions(failing) == ["failure"]


def test_a_job_whose_worker_died_gets_its_turn_back(app, pulls):
    failing, _ = pulls
    app.receive("pull_request", webhooks.pull_request(failing, "opened"))
    dead = jobs.claim(app.database, lease_seconds=0)
    assert locks.acquire(app.database, f"head:{app.repo.id}:{failing.head}", dead.subject, 300)
    app.drain()
    assert conclusions(failing) == ["failure"]
    assert not app.rows("locks")


def test_closing_one_that_could_not_be_checked_frees_the_others(app, pulls):
    failing, ignored = pulls
    app.opened(ignored)
    app.scorer.is_broken = True
    app.opened(failing)
    assert conclusions(ignored) == ["failure"]
    failing.state = "closed"
    app.changed(failing, "closed")
    assert conclusions(ignored) == ["skipped"]


def test_one_that_closes_while_another_judges_it_leaves_no_verdict_behind(app, pulls, monkeypatch):
    failing, ignored = pulls
    app.opened(failing)
    monkeypatch.setattr("saywhy.store.cache.get_many", lambda *_: {})  # so that its commit is scored again
    read = app.scorer.read

    def closing(texts):
        monkeypatch.setattr(app.scorer, "read", read)
        failing.state = "closed"
        app.changed(failing, "closed")
        return read(texts)

    monkeypatch.setattr(app.scorer, "read", closing)
    app.opened(ignored)
    assert conclusions(ignored) == ["skipped"]


def test_one_that_stays_is_freed_when_two_move_on_together(app, repo, pulls):
    failing, ignored = pulls
    repo.branches["copy"] = failing.head
    staying = repo.open_pull(branch="copy", base="scratch")
    for pull in (failing, staying):
        app.opened(pull)
    failing.push(GOOD)
    app.receive("pull_request", webhooks.pull_request(ignored, "opened"))
    app.changed(failing, "synchronize")
    assert conclusions(staying) == ["skipped"]


def test_the_button_acts_on_the_pull_request_that_is_shown(app, pulls):
    failing, ignored = map(app.opened, pulls)
    app.press(ignored, "override")
    assert conclusions(failing) == ["success"]


def test_closing_the_worst_frees_the_others(app, pulls):
    failing, ignored = map(app.opened, pulls)
    failing.state = "closed"
    app.changed(failing, "closed")
    assert conclusions(ignored) == ["skipped"]
    assert "#1" not in app.summary(ignored)


def test_so_does_moving_on(app, repo):
    app.configure(f"{ENFORCE}merge: {{method: squash, squash-title: pr-title}}")
    good = app.opened(repo.open_pull([GOOD], title=GOOD.partition("\n")[0]))
    repo.branches["copy"] = good.head
    copy = app.opened(repo.open_pull(branch="copy", title=VAGUE))
    assert conclusions(good) == ["failure"]
    copy.push(GOOD)
    app.changed(copy, "synchronize")
    assert conclusions(good) == ["success"]


def test_too_many_pull_requests_on_one_head(app, repo, pulls, monkeypatch):
    monkeypatch.setattr(shared_head, "MAX_SHARING", 2)
    for pull in [*pulls, repo.open_pull(branch=pulls[0].branch, base="scratch")]:
        app.opened(pull)
    assert conclusions(pull) == ["failure"]
    assert "more open pull requests than the limit of 2" in app.summary(pull)
