import pytest

from tests.support.messages import ENFORCE, GOOD, VAGUE
from tests.support.standin import changed, webhooks


@pytest.fixture(autouse=True)
def enforced(app):
    app.configure(f"{ENFORCE}ignore:\n  labels: [skip]\n")


def test_the_groups_head_gets_the_same_check(app, repo):
    run = app.queued(repo.open_pull([GOOD]))
    assert (run["name"], run["conclusion"]) == ("saywhy", "success")


def test_the_queued_squash_commit_is_judged(app, repo):
    assert app.queued(repo.open_pull([GOOD]), f"{VAGUE} (#1)")["conclusion"] == "failure"


def test_the_pull_requests_decisions_and_labels_carry_over(app, repo):
    pull = app.opened(repo.open_pull([VAGUE]))
    app.comment(pull, "/saywhy accept")
    assert app.queued(pull)["conclusion"] == "success"
    assert app.queued(repo.open_pull([VAGUE], files=[changed("src/gadgets.py")]))["conclusion"] == "failure"
    assert app.queued(repo.open_pull([VAGUE], labels=["skip"]))["conclusion"] == "skipped"


@pytest.mark.parametrize("status", [422, 500])
def test_a_failure_does_not_stall_the_queue_and_a_rerun_works(app, repo, status):
    app.hub.fail(status, "/compare/", times=100)
    run = app.queued(repo.open_pull([GOOD]))
    assert (run["conclusion"], run["output"]["title"]) == ("failure", "Could not check the commit messages")
    app.hub.faults.clear()
    app.deliver("check_run", webhooks.check_run(repo, run))
    assert [run["conclusion"] for run in repo.check_runs] == ["failure", "success"]
