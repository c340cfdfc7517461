"""Checks and reviews come first: statuses use only the writes that are left."""

import pytest

from saywhy.store import jobs
from tests.support.messages import ENFORCE, GOOD, VAGUE
from tests.support.standin import webhooks


def written(app):
    return [call.path[-40:] for call in app.hub.calls if "/statuses/" in call.path and call.status == 201]


def was_limited(app):
    return any(call.status in (403, 429) for call in app.hub.calls)


def receive_push(app, branch, count):
    commits = [app.repo.commit(GOOD, branch) for _ in range(count)]
    app.receive("push", webhooks.push(app.repo, branch))
    return commits


def test_a_check_overtakes_a_burst_of_pushes_whose_statuses_all_follow(app, repo):
    commits = [commit for number in range(5) for commit in receive_push(app, f"work-{number}", 20)]
    pull = app.opened(app.hub.repository("acme/other").open_pull([VAGUE]))
    posts = [call.path for call in app.hub.calls if "/repos/" in call.path and call.method == "POST"]
    assert [path.rpartition("/")[2] for path in posts[:2]] == ["check-runs", "reviews"]
    assert (pull.check["conclusion"], len(written(app))) == ("neutral", 30)
    assert app.opened(repo.open_pull([GOOD])).check["conclusion"] == "success"
    for _ in range(3):
        app.pass_time(62)
    assert sorted(written(app)) == sorted(commit.sha for commit in commits)
    assert not was_limited(app)
    assert jobs.backlog(app.database).queued == 0


def test_the_statuses_of_rebased_commits_are_dropped_and_no_check_waits(app, repo):
    pull = repo.open_pull([GOOD] * 20)
    for _ in range(6):
        before = pull.head
        pull.force_push(*[GOOD] * 20)
        app.deliver("push", webhooks.push(repo, pull.branch, before, forced=True))
        assert pull.check["conclusion"] == "success"
    app.hub.calls.clear()
    app.pass_time(62)
    assert sorted(written(app)) == sorted(commit.sha for commit in pull.commits)


def test_a_force_push_without_a_pull_request_drops_only_what_it_took_off_the_branch(app, repo):
    for branch in ("one", "two"):
        receive_push(app, branch, 15)
    app.drain()
    kept, amended = app.pushed("topic", GOOD, GOOD)
    repo.branches["topic"] = kept.sha
    new = repo.commit(GOOD, "topic")
    app.deliver("push", webhooks.push(repo, "topic", amended.sha, forced=True))
    app.pass_time(62)
    assert written(app)[30:] == [new.sha, kept.sha]


def test_corrections_are_capped_and_start_with_the_head(app, repo):
    app.configure(f"{ENFORCE}ignore:\n  labels: [skip]\n")
    for _ in range(2):
        app.pushed("topic", *[VAGUE] * 15)
    app.pass_time(62)
    app.hub.calls.clear()
    pull = app.opened(repo.open_pull(branch="topic", labels=["skip"]))
    app.pass_time(62)
    assert (len(written(app)), written(app)[0]) == (20, pull.head)


def test_a_queued_status_is_written_once_with_its_latest_verdict(app, repo):
    app.configure(ENFORCE)
    for branch in ("one", "two"):
        receive_push(app, branch, 15)
    app.drain()
    (commit,) = app.pushed("topic", VAGUE)
    app.comment(app.opened(repo.open_pull(branch="topic")), "/saywhy accept")
    app.pass_time(62)
    assert [status["state"] for status in repo.statuses[commit.sha]] == ["success"]


def test_a_refused_status_does_not_hold_up_the_others(app, repo):
    commits = receive_push(app, "topic", 3)
    app.hub.fail(422, f"statuses/{commits[2].sha}", times=100)
    app.drain()
    assert written(app) == [commits[1].sha, commits[0].sha]


def test_pushes_leave_the_last_of_the_hourly_requests_to_checks(app, repo):
    app.hub.faults.reads_per_hour = 100
    for _ in range(81):
        app.hub.faults.refusal(repo.installation, is_write=False)
    (commit,) = app.pushed("topic", GOOD)
    assert (repo.status(commit.sha), app.opened(repo.open_pull([GOOD])).check["conclusion"]) == (None, "success")
    app.pass_time(3605)
    assert repo.status(commit.sha)["state"] == "success"


@pytest.mark.parametrize("installation", [1, 2])
def test_waiting_jobs_reach_their_repository_after_another_took_the_name(app, repo, installation):
    (commit,) = receive_push(app, "topic", 1)
    pull = repo.open_pull([GOOD])
    app.receive("pull_request", webhooks.pull_request(pull))
    repo.rename("acme/old-widgets")
    successor = app.hub.repository("acme/widgets", installation)
    successor.commits.update(repo.commits)
    app.drain()
    assert (repo.status(commit.sha)["state"], pull.check["conclusion"]) == ("success", "success")
    assert (successor.status(commit.sha), successor.check_runs) == (None, [])
