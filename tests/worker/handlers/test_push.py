import itertools

import pytest

from tests.support.messages import ENFORCE, GOOD, VAGUE
from tests.support.standin import changed, webhooks


def states(repo, commits):
    return [(repo.status(commit.sha) or {}).get("state") for commit in commits]


@pytest.mark.parametrize("branch", ["main", "feature/naïve#1"])
@pytest.mark.parametrize(("config", "state"), [("", "success"), (ENFORCE, "failure")])
def test_each_new_commit_gets_a_status(app, repo, branch, config, state):
    app.configure(config)
    root = repo.branches["main"]
    good, bad = app.pushed(branch, GOOD, VAGUE)
    assert states(repo, [good, bad]) == ["success", state]
    assert repo.status(bad.sha)["description"].startswith("Say what changed")
    assert repo.status(bad.sha)["context"] == "saywhy/commit"
    assert (repo.status(root), repo.check_runs) == (None, [])


@pytest.mark.parametrize("branch", ["main", "topic"])
def test_flagged_commits_come_first_within_the_cap_even_across_a_retry(app, repo, branch):
    before = repo.branches.get(branch)
    commits = [repo.commit(message, branch) for message in [VAGUE, *[GOOD] * 120]]
    app.hub.fail(502, f"statuses/{commits[-9].sha}")
    app.deliver("push", webhooks.push(repo, branch, before))
    posted = [call.path[-40:] for call in app.hub.calls if "/statuses/" in call.path and call.status == 201]
    assert app.retries
    assert posted == [commits[0].sha, *(commit.sha for commit in commits[:-20:-1])]


@pytest.mark.parametrize("branch", ["main", "topic"])
def test_a_repeated_push_writes_nothing(app, repo, branch):
    before = repo.branches.get(branch)
    app.pushed(branch, *[GOOD] * 25)
    app.deliver("push", webhooks.push(repo, branch, before))
    assert sum(map(len, repo.statuses.values())) == 20


def test_a_repositorys_first_push_starts_at_its_root(app):
    repo = app.hub.repository("acme/new", empty=True)
    commits = [repo.commit(GOOD), repo.commit(VAGUE)]
    app.deliver("push", webhooks.push(repo))
    assert states(repo, commits) == ["success", "success"]


def test_a_force_push_whose_start_is_gone(app, repo):
    commit = repo.commit(VAGUE)
    app.deliver("push", {**webhooks.push(repo), "before": "f" * 40, "forced": True})
    assert repo.status(commit.sha)["description"].startswith("Say what")


def test_a_rebase_does_not_rejudge_the_default_branch(app, repo):
    (old,) = app.pushed("topic", GOOD)
    upstream = repo.commit(VAGUE)
    del repo.branches["topic"]
    new = repo.commit(GOOD, "topic")
    app.deliver("push", webhooks.push(repo, "topic", old.sha, forced=True))
    assert states(repo, [upstream, new]) == [None, "success"]


def test_merging_the_default_branch_in_does_not_judge_it(app, repo):
    (old,) = app.pushed("topic", GOOD)
    upstream = repo.commit(VAGUE)
    own = [repo.commit("Merge branch 'main'", "topic", merge="main"), repo.commit(GOOD, "topic")]
    app.deliver("push", webhooks.push(repo, "topic", old.sha))
    assert states(repo, [upstream, *own]) == [None, "success", "success"]


def test_a_new_branch_without_commits_has_nothing_to_check(app, repo):
    repo.branches["topic"] = repo.branches["main"]
    app.deliver("push", webhooks.push(repo, "topic"))
    assert (dict(repo.statuses), app.retries) == ({}, [])


def test_unfinished_work_is_flagged_only_where_it_has_landed(app, repo):
    app.configure(ENFORCE)
    repo.protected.add("release")
    commits = [app.pushed(branch, f"fixup! {GOOD}")[0] for branch in ("topic", "release", "main")]
    assert states(repo, commits) == ["success", "failure", "failure"]


@pytest.mark.parametrize("status", [422, 500])
def test_unreadable_commits_give_an_error(app, repo, status):
    app.hub.fail(status, "/compare/", times=100)
    assert states(repo, app.pushed("main", GOOD)) == ["error"]


def test_an_ignored_branch_gets_none(app, repo):
    app.configure("ignore:\n  branches: [gh-pages]\n")
    assert states(repo, app.pushed("gh-pages", VAGUE)) == [None]


@pytest.mark.parametrize("order", [*itertools.permutations(["push", "opened", "accept"])], ids="-".join)
def test_statuses_agree_with_the_check_whatever_comes_first(app, repo, order):
    app.configure(ENFORCE)
    pull = repo.open_pull([VAGUE, f"fixup! {VAGUE}", GOOD])
    events = {
        "push": ("push", webhooks.push(repo, pull.branch)),
        "opened": ("pull_request", webhooks.pull_request(pull)),
        "accept": ("issue_comment", webhooks.issue_comment(pull, f"/saywhy accept {pull.commits[0].sha}", "maya")),
    }
    for name in order:
        app.deliver(*events[name])
    assert states(repo, pull.commits) == ["success", "failure", "success"]
    assert pull.check["output"]["title"].startswith("1 of 3 ")


def test_a_pull_request_opened_during_the_push_job_still_wins(app, repo):
    app.configure(f"{ENFORCE}ignore:\n  labels: [skip]\n")
    app.before_next_write = lambda: repo.open_pull(branch="topic", labels=["skip"])
    assert states(repo, app.pushed("topic", VAGUE)) == ["success"]


@pytest.mark.parametrize("method", ["merge", "rebase"])
@pytest.mark.parametrize("fork", [False, True])
def test_an_accept_holds_once_the_commit_has_landed_but_not_for_its_like(app, repo, method, fork):
    app.configure(ENFORCE)
    pull = app.opened(repo.open_pull([VAGUE], fork=fork))
    if not fork:
        app.deliver("push", webhooks.push(repo, pull.branch))
    app.comment(pull, "/saywhy accept")
    before = repo.branches["main"]
    pull.merge(method)
    app.deliver("push", webhooks.push(repo, before=before))
    assert set(states(repo, repo.between(before, "main"))) == {"success"}
    before, alike = repo.branches["main"], repo.commit(VAGUE, files=[changed("src/gadgets.py")])
    app.deliver("push", webhooks.push(repo, before=before))
    assert states(repo, [alike]) == ["failure"]


def test_an_error_status_goes_once_the_check_recovers(app, repo):
    pull = repo.open_pull([GOOD, GOOD])
    app.hub.fail(422, "pulls/1/commits")
    app.deliver("push", webhooks.push(repo, pull.branch))
    assert states(repo, pull.commits) == [None, "error"]
    app.press(pull, "rerun")
    assert states(repo, pull.commits) == ["success", "success"]


def test_a_description_is_cut_to_what_github_takes(app, repo):
    app.configure(f"rules:\n  ticket: '🎫{'x' * 200}'\n")
    (commit,) = app.pushed("main", GOOD)
    assert len(repo.status(commit.sha)["description"]) == 140
