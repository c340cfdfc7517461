import pytest

from tests.support.messages import ENFORCE, GOOD, NO_WHY, UNTIDY, VAGUE
from tests.support.standin import webhooks


@pytest.fixture(autouse=True)
def enforced(app):
    app.configure(ENFORCE)


def labels(app):
    return {(row.message, row.mark, row.value) for row in app.rows("labels")}


def test_an_accept_is_recorded_and_teaches_that_mark_alone(app, repo):
    pull = app.opened(repo.open_pull([NO_WHY, UNTIDY]))
    app.comment(pull, "Fine by me.\r\n/saywhy accept\r\n")
    assert pull.check["conclusion"] == "success"
    assert "Accepted by maya on 20" in app.summary(pull)
    assert labels(app) == {(NO_WHY, "why", True)}
    assert {row.decided_by for row in app.rows("decisions")} == {"maya"}
    assert "Nothing left to do" in pull.reviews[0]["body"]
    assert pull.replies == []


def test_a_remark_is_recorded_and_shown_as_text(app, repo):
    pull = app.opened(repo.open_pull([VAGUE]))
    app.comment(pull, "/saywhy accept this is fine | *really*")
    assert pull.check["conclusion"] == "success"
    assert [row.remark for row in app.rows("decisions")] == ["this is fine | *really*"]
    assert r"UTC: “this is fine \| \*really\*”" in pull.check["output"]["summary"]


def test_an_accept_holds_across_a_rebase_that_keeps_the_message(app, repo):
    pull = app.opened(repo.open_pull([NO_WHY, VAGUE]))
    app.comment(pull, f"/saywhy Accept `{pull.commits[0].sha[:7].upper()}`.")
    assert pull.check["conclusion"] == "failure"
    pull.force_push(GOOD, f"{NO_WHY}\n\nSigned-off-by: Ada <ada@example.com>")
    assert app.changed(pull, "synchronize").check["conclusion"] == "success"
    pull.force_push(f"{NO_WHY} class")
    assert app.changed(pull, "synchronize").check["conclusion"] == "failure"


def test_an_override_passes_what_was_shown_and_teaches_nothing(app, repo):
    pull = app.opened(repo.open_pull([VAGUE]))
    assert [button["label"] for button in pull.check["actions"]] == ["Re-run", "Override"]
    app.press(pull, "override")
    assert (pull.check["conclusion"], labels(app)) == ("success", set())
    assert [button["label"] for button in pull.check["actions"]] == ["Re-run"]
    pull.force_push(VAGUE)
    assert app.changed(pull, "synchronize").check["conclusion"] == "success"
    pull.push("more stuff")
    assert app.changed(pull, "synchronize").check["conclusion"] == "failure"


def test_an_override_of_an_old_check_does_nothing(app, repo):
    pull = app.opened(repo.open_pull([VAGUE]))
    old = pull.check
    pull.push("more stuff")
    app.changed(pull, "synchronize")
    app.deliver("check_run", webhooks.check_run(repo, old, "override", "maya"))
    assert pull.check["conclusion"] == "failure"
    assert "new commits" in pull.replies[0]


@pytest.mark.parametrize(("words", "taught"), [("", []), ("why", ["why"]), ("what and why", ["what", "why"])])
def test_a_reject_flags_a_message_and_teaches_only_what_it_names(app, repo, words, taught):
    pull = app.opened(repo.open_pull([GOOD, f"{GOOD} Twice."]))
    app.comment(pull, f"/saywhy reject {pull.commits[0].sha[:8]} {words}")
    assert pull.check["conclusion"] == "failure"
    assert "maya asked for this message" in pull.reviews[0]["body"]
    assert labels(app) == {(GOOD, mark, False) for mark in taught}


def test_the_later_decision_stands_even_when_it_arrives_first(app, repo):
    pull = app.opened(repo.open_pull([GOOD]))
    earlier = webhooks.issue_comment(pull, "/saywhy reject what", "maya")
    app.comment(pull, "/saywhy reject why")
    app.comment(pull, "/saywhy accept")
    app.deliver("issue_comment", earlier)
    assert (pull.check["conclusion"], labels(app)) == ("success", {(GOOD, "why", True)})
    app.comment(pull, "/saywhy reject")
    assert (pull.check["conclusion"], labels(app)) == ("failure", set())


def test_a_redelivered_accept_does_not_cover_new_commits(app, repo):
    pull = app.opened(repo.open_pull([VAGUE]))
    accept = webhooks.issue_comment(pull, "/saywhy accept", "maya")
    app.deliver("issue_comment", accept)
    pull.push("more stuff")
    app.changed(pull, "synchronize")
    app.deliver("issue_comment", accept)
    assert pull.check["conclusion"] == "failure"


def test_without_write_access_only_a_recheck_works(app, repo):
    pull = app.opened(repo.open_pull([NO_WHY]))
    for line in ("accept", "reject why", "override", "help", "help", "please", "thanks"):
        app.comment(pull, f"/saywhy {line}", "ada")
    app.press(pull, "override", "ada")
    assert (pull.check["conclusion"], app.rows("decisions"), labels(app)) == ("failure", [], set())
    refusal, commands, usage = pull.replies
    assert "write access" in refusal
    assert "`/saywhy apply`" in commands and "not a command" not in commands
    assert "not a command" in usage
    app.configure("strictness: lenient\n")
    app.comment(pull, "/saywhy recheck", "ada")
    assert pull.check["conclusion"] == "success"


@pytest.mark.parametrize(
    ("line", "answer"),
    [("accept abcdef0", "does not name"), ("accept abcxyz1", "does not name"), ("acept @all", "not a command")],
)
def test_a_slip_is_answered_once_and_accepts_nothing(app, repo, line, answer):
    pull = app.opened(repo.open_pull([VAGUE]))
    app.hub.fail(502, "POST .*/comments", applied=True)
    app.comment(pull, f"/saywhy {line}")
    (reply,) = pull.replies
    assert answer in reply
    assert pull.check["conclusion"] == "failure"


def test_a_command_that_cannot_be_carried_out_says_so(app, repo):
    pull = app.opened(repo.open_pull([VAGUE]))
    app.hub.fail(500, "/permission", times=100)
    app.comment(pull, "/saywhy accept")
    assert "could not be carried out" in pull.replies[0]
    assert pull.check["conclusion"] == "failure"


def test_a_label_keeps_the_scores_that_the_message_had_beside_its_diff(app, repo):
    app.comment(app.opened(repo.open_pull([GOOD])), "/saywhy reject why")
    (verdict,), (label,) = app.rows("verdicts"), app.rows("labels")
    assert label.change_scores == verdict.change_scores and len(label.change_scores) == 3
