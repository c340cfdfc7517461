"""A check always finishes, and no failure makes a second review."""

import time

import pytest

from saywhy.github.errors import Unavailable
from saywhy.service.jobs import LeaseLost
from saywhy.store import cache
from tests.support.messages import ENFORCE, GOOD, NO_WHY, VAGUE
from tests.support.standin import changed, webhooks, world

ALWAYS = 1000


@pytest.mark.parametrize(("config", "conclusion"), [("", "neutral"), (ENFORCE, "failure")])
@pytest.mark.parametrize("status", [422, 502])
def test_unreadable_commits_are_said_to_be_so_and_a_rerun_works(app, repo, config, conclusion, status):
    app.configure(config)
    app.hub.fail(status, "pulls/1/commits", times=ALWAYS)
    pull = app.opened(repo.open_pull([GOOD]))
    assert (pull.check["conclusion"], pull.check["status"]) == (conclusion, "completed")
    assert pull.check["output"]["title"].startswith("Could not check")
    assert str(status) in app.summary(pull)
    app.hub.faults.clear()
    app.press(pull, "rerun")
    assert [run["conclusion"] for run in repo.check_runs] == [conclusion, "success"]


@pytest.fixture
def few_diffs(monkeypatch):
    """Reading a hundred diffs at each attempt is slow, and is not what a test of the list of commits is about."""
    monkeypatch.setattr("worker.steps.diffs.MAX_DIFFS", 2)


@pytest.mark.usefixtures("few_diffs")
@pytest.mark.parametrize("status", [404, 500])
def test_a_failed_way_past_250_states_the_limit_and_can_be_overridden(app, repo, status):
    app.configure(ENFORCE)
    app.hub.fail(status, "/compare/", times=ALWAYS)
    pull = app.opened(repo.open_pull([GOOD] * 260))
    assert pull.check["conclusion"] == "failure"
    assert "Only 250 of 260 commits were checked" in app.summary(pull)
    app.press(pull, "override")
    assert pull.check["conclusion"] == "neutral"
    assert "Overridden by maya" in app.summary(pull)


@pytest.mark.usefixtures("few_diffs")
def test_a_passing_failure_past_250_mends_itself(app, repo):
    app.hub.fail(503, "/compare/")
    assert app.opened(repo.open_pull([GOOD] * 260)).check["conclusion"] == "success"


def test_a_broken_model_is_reported_and_can_be_overridden(app, repo):
    app.configure(ENFORCE)
    app.scorer.is_broken = True
    pull = app.opened(repo.open_pull([GOOD]))
    assert pull.check["conclusion"] == "failure"
    app.press(pull, "override")
    assert pull.check["conclusion"] == "neutral"


def test_a_config_too_large_to_read_does_not_switch_enforcement_off(app, repo):
    app.configure(ENFORCE)
    pull = app.opened(repo.open_pull([GOOD]))
    app.configure(ENFORCE + "#" * 2**20)
    app.press(pull, "rerun")
    assert (pull.check["conclusion"], "over the limit" in app.summary(pull)) == ("failure", True)


def test_an_outage_does_not_switch_enforcement_off(app, repo):
    app.configure(ENFORCE)
    app.opened(repo.open_pull([GOOD]))
    cache.drop(app.database, 1, f"config:{repo.id}")
    app.hub.fail(500, "/contents/|/pulls/", times=ALWAYS)
    assert app.opened(repo.open_pull([GOOD])).check["conclusion"] == "failure"


@pytest.mark.parametrize("applied", [False, True])
@pytest.mark.parametrize("write", ["POST .*/check-runs", "POST .*/reviews"])
def test_a_failed_write_ends_as_one_check_and_one_review(app, repo, write, applied):
    app.hub.fail(502, write, applied=applied)
    pull = app.opened(repo.open_pull([VAGUE]))
    assert (len(repo.check_runs), len(pull.reviews)) == (1, 1)
    assert [retry.counts for retry in app.retries] == [True]


def test_a_review_that_may_still_be_on_its_way_is_not_sent_again(app, repo, monkeypatch):
    sent = []

    def time_out(*arguments):
        sent.append(arguments)
        raise Unavailable("GitHub did not answer")

    monkeypatch.setattr("saywhy.github.publisher.Publisher.create_review", time_out)
    app.opened(repo.open_pull([VAGUE]))
    assert len(sent) == 1
    assert [retry.counts for retry in app.retries[:2]] == [True, False]


@pytest.mark.parametrize("status", [403, 500])
def test_a_failed_review_of_a_fork_does_not_lose_the_verdict(app, repo, status):
    app.hub.fail(status, "POST .*/reviews", times=ALWAYS)
    pull = app.opened(repo.open_pull([VAGUE], fork=True))
    assert pull.check["output"]["title"] == "The commit message could say more"


@pytest.mark.parametrize("limit", ["primary", "secondary"])
def test_a_rate_limit_reschedules_without_counting(app, repo, limit, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: pytest.fail("nothing may sleep"))
    app.hub.fail(limit, "POST .*/check-runs", seconds=900)
    app.opened(repo.open_pull([GOOD]))
    (retry,) = app.retries
    assert (retry.counts, retry.cause) == (False, "rate_limit")
    assert retry.delay == pytest.approx(900, abs=30)


def test_nothing_is_written_without_the_lease(app, repo):
    def lose_the_lease():
        raise LeaseLost

    repo.commit(VAGUE)
    pull = repo.open_pull([VAGUE])
    for event, payload in [("push", webhooks.push(repo)), ("pull_request", webhooks.pull_request(pull))]:
        app.before_next_write = lose_the_lease
        app.deliver(event, payload)
        assert app.before_next_write is None
    assert {call.method for call in app.hub.calls if call.path.startswith("/repos")} == {"GET"}


@pytest.mark.parametrize("status", [403, 404])
def test_a_check_needs_only_the_pull_request_its_commits_and_the_config(app, repo, status):
    optional = r"/rules/|/branches/|/pulls$|/issues/|/commits/|(?i:template)|/acme/\.github/"
    app.hub.fail(status, f"GET .*(?:{optional})", times=ALWAYS)
    pull = app.opened(repo.open_pull([GOOD, VAGUE], body="Closes #9"))
    assert pull.check["output"]["title"] == "1 of 2 commit messages could say more"
    assert (len(pull.reviews), app.retries) == (1, [])
    assert repo.status(app.pushed("other", VAGUE)[0].sha)["description"].startswith("Say what")


@pytest.mark.parametrize(("times", "title"), [(2, "passes"), (ALWAYS, "could say more")])
def test_a_diff_is_waited_for_but_not_for_ever(app, repo, times, title):
    app.hub.fail(502, "/commits/[0-9a-f]+$", times=times)
    pull = app.opened(repo.open_pull([NO_WHY], files=[changed("README.md")]))
    assert pull.check["output"]["title"] == f"The commit message {title}"
    assert ("was not read" in app.summary(pull)) == bool(pull.reviews) == (times == ALWAYS)


@pytest.mark.parametrize("is_name_readable", [True, False])
def test_a_renamed_app_still_knows_its_review(app, repo, monkeypatch, is_name_readable):
    pull = app.changed(app.opened(repo.open_pull([VAGUE])), "edited")
    slug = f"renamed-{is_name_readable}"
    monkeypatch.setattr(app.hub, "slug", slug)
    pull.reviews[0]["user"]["login"] = f"{slug}[bot]"
    app.hub.fail(404, "GET .*/app$", times=0 if is_name_readable else ALWAYS)
    app.changed(pull, "edited")
    pull.force_push(GOOD)
    app.changed(pull, "synchronize")
    assert ["look good now" in review["body"] for review in pull.reviews] == [True]


def test_the_barest_answers_are_enough(app, repo, monkeypatch):
    pull = repo.open_pull([GOOD, VAGUE, "Merge branch 'main'"])
    payload = webhooks.pull_request(pull)
    ends = {"head": {"sha": pull.head}, "base": {"sha": repo.branches["main"], "ref": "main"}}
    monkeypatch.setattr(world.Pull, "json", lambda pull: {"number": pull.number, **ends})
    monkeypatch.setattr(world.Commit, "json", lambda commit: {"sha": commit.sha, "commit": {"message": commit.message}})
    app.deliver("pull_request", payload)
    assert (pull.check["output"]["title"], len(pull.reviews)) == ("1 of 2 commit messages could say more", 1)


def test_an_answer_that_is_no_pull_request_is_reported(app, repo, monkeypatch):
    pull = repo.open_pull([GOOD])
    payload = webhooks.pull_request(pull)
    monkeypatch.setattr(world.Pull, "json", lambda _: {})
    app.deliver("pull_request", payload)
    assert pull.check["output"]["title"] == "Could not check the commit messages"
