from tests.support.messages import ENFORCE, GOOD, VAGUE

OBSERVE = "mode: observe\n"


def test_it_judges_and_records_and_posts_only_a_passing_check(app, repo):
    app.configure(OBSERVE)
    app.pushed("main", VAGUE)
    app.pushed("topic", VAGUE)
    pull = app.opened(repo.open_pull(branch="topic"))
    app.pushed("topic", VAGUE)
    app.comment(pull, "/saywhy nonsense")
    assert (pull.check["conclusion"], app.queued(pull, VAGUE)["conclusion"]) == ("success", "success")
    assert VAGUE not in str(pull.check)
    assert all("/check-runs" in call.path for call in app.hub.calls if call.method != "GET" and "/repos/" in call.path)
    assert {row.mode for row in app.rows("checks")} == {"observe"}
    assert {row.outcome for row in app.rows("verdicts")} == {"flagged"}


def test_a_wrong_config_is_reported_in_the_passing_check(app, repo):
    app.configure(f"{OBSERVE}strictnes: strict\n")
    pull = app.opened(repo.open_pull([GOOD]))
    (commit,) = app.pushed("main", GOOD)
    assert (pull.check["conclusion"], "'strictnes'" in app.summary(pull)) == ("success", True)
    assert repo.status(commit.sha) is None


def test_going_back_to_observe_withdraws_what_blocked(app, repo):
    app.configure(ENFORCE)
    app.pushed("topic", VAGUE)
    pull = app.opened(repo.open_pull(branch="topic"))
    assert repo.status(pull.head)["state"] == "failure"
    app.configure(OBSERVE)
    app.press(pull, "rerun")
    assert (pull.check["conclusion"], repo.status(pull.head)["state"]) == ("success", "success")
    assert "Nothing to do" in pull.reviews[0]["body"]
