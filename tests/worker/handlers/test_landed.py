"""Commits that are already on a protected branch when a pull request proposes them."""

import pytest

from tests.support.messages import ENFORCE, GOOD, UNTIDY, VAGUE


@pytest.fixture(autouse=True)
def develop(repo):
    repo.protected.add("develop")


def open_from_develop(repo, how, **details):
    if how != "develop":
        repo.branches["topic"] = repo.branches["develop"]
    return repo.open_pull(branch="develop" if how == "develop" else "topic", fork=how == "fork", **details)


@pytest.mark.parametrize("how", ["develop", "topic", "fork"])
def test_their_statuses_are_left_alone(app, repo, how):
    app.configure(f"{ENFORCE}merge: {{method: squash}}")
    commits = app.pushed("develop", VAGUE, GOOD)
    assert app.opened(open_from_develop(repo, how, title=GOOD.split("\n")[0])).check
    assert [[status["state"] for status in repo.statuses[commit.sha]] for commit in commits] == [
        ["failure"],
        ["success"],
    ]


def test_a_push_to_a_protected_branch_has_landed_even_while_its_pull_request_is_open(app, repo):
    app.configure(f"{ENFORCE}merge: {{method: squash}}")
    app.pushed("develop", GOOD)
    app.opened(repo.open_pull(branch="develop"))
    commits = app.pushed("develop", VAGUE, GOOD)
    assert [repo.status(commit.sha)["state"] for commit in commits] == ["failure", "success"]


@pytest.mark.parametrize("how", ["develop", "topic"])
def test_they_are_not_offered_for_rewording(app, repo, how):
    app.configure(ENFORCE)
    app.pushed("develop", UNTIDY, f"fixup! {GOOD}")
    pull = app.opened(open_from_develop(repo, how))
    posted = pull.reviews[0]["body"] + app.summary(pull) + pull.check["output"]["text"]
    assert (pull.check["conclusion"], "already landed" in posted) == ("failure", True)
    assert not any(words in posted for words in ("git ", "Suggested"))
    app.press(pull, "override")
    assert pull.check["conclusion"] == "success"


def test_only_the_new_commits_are_offered(app, repo):
    app.configure(ENFORCE)
    (landed,) = app.pushed("develop", UNTIDY)
    pull = open_from_develop(repo, "topic")
    pull.push(UNTIDY)
    commands = app.opened(pull).reviews[0]["body"].partition("```sh")[2].partition("```")[0]
    assert (commands.count("git commit --amend"), landed.sha[:7] in commands) == (1, False)


def test_advice_on_them_opens_no_review(app, repo):
    repo.commit(VAGUE, "develop")
    pull = app.opened(repo.open_pull(branch="develop"))
    assert (pull.check["conclusion"], pull.reviews) == ("neutral", [])
