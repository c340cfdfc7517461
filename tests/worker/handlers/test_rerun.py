import pytest

from tests.support.messages import ENFORCE, GOOD, VAGUE
from tests.support.standin import webhooks


@pytest.mark.parametrize("fork", [False, True])
@pytest.mark.parametrize("event", ["check_run", "check_suite"])
def test_a_rerun_finds_its_pull_request(app, repo, event, fork):
    pull = app.opened(repo.open_pull([VAGUE], fork=fork))
    app.configure(ENFORCE)
    payload = webhooks.check_run(repo, pull.check) if event == "check_run" else webhooks.check_suite(repo, pull.head)
    app.deliver(event, payload)
    assert [run["conclusion"] for run in repo.check_runs] == ["neutral", "failure"]


def test_a_forks_suite_without_any_run(app, repo):
    pull = repo.open_pull([GOOD], fork=True)
    app.deliver("check_suite", webhooks.check_suite(repo, pull.head))
    assert pull.check["conclusion"] == "success"


def test_a_superseded_commit_gets_a_neutral_result(app, repo):
    app.configure(ENFORCE)
    pull = app.opened(repo.open_pull([VAGUE]))
    old = pull.check
    pull.force_push(GOOD)
    app.deliver("check_run", webhooks.check_run(repo, old))
    newest = repo.check(old["head_sha"])
    assert (newest["conclusion"], newest["output"]["title"]) == ("neutral", "Superseded by a newer commit")
    assert pull.check["conclusion"] == "success"


def test_a_superseded_commit_passes_where_the_app_only_observes(app, repo):
    app.configure("mode: observe\n")
    pull = app.opened(repo.open_pull([VAGUE]))
    old = pull.check
    pull.force_push(GOOD)
    app.deliver("check_run", webhooks.check_run(repo, old))
    assert {run["conclusion"] for run in repo.check_runs} == {"success"}


def test_a_closed_pull_requests_check_finishes_as_it_was(app, repo):
    pull = app.opened(repo.open_pull([VAGUE]))
    pull.state, pull.check["status"] = "closed", "queued"
    app.press(pull, "rerun")
    assert (pull.check["status"], pull.check["conclusion"]) == ("completed", "neutral")


def test_the_numbers_of_a_forks_own_pull_requests_pass_nothing(app, repo):
    app.configure(ENFORCE)
    unrelated = repo.open_pull([GOOD])
    pull = app.opened(repo.open_pull([VAGUE]))
    payload = webhooks.check_suite(repo, pull.head)
    payload["check_suite"]["pull_requests"] += [{"number": unrelated.number}, {"number": 99}]
    app.deliver("check_suite", payload)
    assert [run["conclusion"] for run in repo.check_runs if run["head_sha"] == pull.head] == ["failure"]
    assert {job.state for job in app.rows("jobs")} == {"done"}
