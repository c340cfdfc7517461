import pytest

from tests.support.messages import GOOD, NO_WHY, REASON, VAGUE
from tests.support.standin import changed, webhooks

SIGNED = "Signed-off-by: Ada <ada@example.com>"


@pytest.fixture(autouse=True)
def strict(app):
    app.configure("mode: enforce\nstrictness: strict\n")


def suggested(pull):
    return [block.partition("\n```")[0] for block in pull.reviews[0]["body"].split("```text\n")[1:]]


def words(text):
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]


def test_a_reason_fills_the_question_and_the_check_waits_for_the_real_message(app, repo):
    pull = app.opened(repo.open_pull([f"{NO_WHY}\n\n{SIGNED}"]))
    assert f"`/saywhy why {pull.head[:7]} your reason`" in pull.reviews[0]["body"]
    app.comment(pull, f"/saywhy why {REASON}", "ada")
    (text,) = suggested(pull)
    assert words(text) == [NO_WHY, REASON, SIGNED]
    assert max(map(len, text.split("\n"))) <= 72
    assert "from ada's comment" in pull.reviews[0]["body"]
    assert "still be flagged" not in pull.reviews[0]["body"]
    assert (pull.check["conclusion"], pull.replies) == ("failure", [])
    pull.force_push(text)
    assert app.changed(pull, "synchronize").check["conclusion"] == "success"


def test_a_coding_agent_can_answer_on_its_own_pull_request(app, repo):
    pull = app.opened(repo.open_pull([NO_WHY], author="claude[bot]"))
    app.comment(pull, f"/saywhy why {REASON}", "claude[bot]")
    assert words(suggested(pull)[0]) == [NO_WHY, REASON]


def test_a_whole_message_is_judged_and_keeps_the_trailers(app, repo):
    pull = app.opened(repo.open_pull([f"{VAGUE}\n\n{SIGNED}"]))
    app.comment(pull, "/saywhy reword\nmore stuff")
    assert "This wording would still be flagged. Say what changed" in pull.reviews[0]["body"]
    app.comment(pull, f"/saywhy reword\n{GOOD}\n\nCloses #4")
    assert words(suggested(pull)[0]) == [*GOOD.split("\n\n"), "Closes #4", SIGNED]
    assert "still be flagged" not in pull.reviews[0]["body"]


def test_an_answer_stays_with_its_commit_across_a_rebase(app, repo):
    def push_both():
        return [pull.push(NO_WHY, files=[changed(name)])[0] for name in ("uploader.py", "retry.py")]

    pull = repo.open_pull()
    first, _ = push_both()
    app.comment(app.opened(pull), f"/saywhy why {REASON}")
    assert f"`/saywhy why {first.sha[:7]} …`" in pull.replies[0]
    app.comment(pull, f"/saywhy why {first.sha[:7]} {REASON}")
    pull.force_push()
    push_both()
    assert [REASON in words(text) for text in suggested(app.changed(pull, "synchronize"))] == [True, False]


def test_a_late_webhook_does_not_replace_a_newer_answer(app, repo):
    pull = app.opened(repo.open_pull([NO_WHY]))
    earlier = webhooks.issue_comment(pull, "/saywhy why It hung.", "ada")
    app.comment(pull, f"/saywhy why {REASON}", "ada")
    app.deliver("issue_comment", earlier)
    assert words(suggested(pull)[0]) == [NO_WHY, REASON]


def test_an_answer_that_cannot_be_used_gets_the_reason_and_changes_nothing(app, repo):
    pull = app.opened(repo.open_pull([GOOD, NO_WHY]))
    before = pull.reviews[0]["body"]
    for sender, line, reply in [
        ("eve", "why It hung.", "author"),
        ("ada", "why", "Write the reason"),
        ("ada", "why is this flagged?", "is a question"),
        ("ada", "why 0123abc It hung.", "does not name"),
        ("ada", f"why {pull.commits[0].sha} It hung.", "is not flagged"),
        ("ada", f"reword\n{GOOD}\n\nco-authored-by: Eve <eve@example.com>", "never adds"),
        ("ada", "why " + "long " * 1000, "over the limit"),
    ]:
        app.comment(pull, f"/saywhy {line}", sender)
        assert reply in pull.replies[-1]
    assert pull.reviews[0]["body"] == before
