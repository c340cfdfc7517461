import pytest

from saywhy.core.commit import Commit
from saywhy.core.config.schema import Merge
from saywhy.core.policy.landing import Habit, Landing, choose_landing, habit_of, habit_of_commits, squash_commit
from saywhy.core.policy.merge_settings import MergeSettings
from saywhy.core.policy.pull_request import Proposal

ALL = frozenset({"merge", "rebase", "squash"})
ONLY_SQUASH = {"allow_merge_commit": False, "allow_rebase_merge": False, "allow_squash_merge": True}
PROPOSAL = Proposal(7, "Cap upload retries ", "Retries never ended.\r\n<!-- Fixes #123 -->\r\nSee the log.", "ada")


def unasked():
    raise AssertionError("this costs a call to GitHub")


def choose(config=None, settings=None, methods=None, habit=None):
    return choose_landing(
        Merge(**config or {}),
        MergeSettings(**settings or {}),
        unasked if methods is None else lambda: frozenset(methods),
        unasked if habit is None else lambda: habit,
    )


def commits(*messages):
    return [Commit(message, f"{index:040}", 1) for index, message in enumerate(messages)]


def test_the_config_overrules_everything():
    assert choose({"method": "commits"}, ONLY_SQUASH) == Landing(False, "config")
    config = {"method": "squash", "squash_title": "pr-title", "squash_message": "commit-messages"}
    assert choose(config, {"squash_merge_commit_message": "BLANK"}) == Landing(True, "config", True, "commit-messages")


def test_settings_that_leave_one_kind_decide():
    assert choose(settings={"allow_squash_merge": False}) == Landing(False, "settings")
    settings = {**ONLY_SQUASH, "squash_merge_commit_title": "PR_TITLE", "squash_merge_commit_message": "PR_BODY"}
    assert choose(settings=settings) == Landing(True, "settings", True, "pr-body")


def test_rulesets_narrow_the_settings():
    assert choose(methods={"merge", "rebase"}) == Landing(False, "rulesets")
    landing = choose(settings={"allow_rebase_merge": False}, methods={"rebase", "squash"}, habit=Habit())
    assert landing == Landing(True, "rulesets")


@pytest.mark.parametrize(
    ("habit", "expected"),
    [
        (Habit(10, 8), Landing(True, "history")),
        (Habit(10, 7), Landing(False, "history")),
        (Habit(3, 3, "pr-body"), Landing(True, "history", True, "pr-body")),
        (Habit(2, 2), Landing(False, "nothing")),
    ],
)
def test_history_decides_when_every_method_is_allowed(habit, expected):
    assert choose(methods=ALL, habit=habit) == expected


def landed(count, message, parents=1, body="Retries never ended, so the queue filled."):
    return [(Proposal(n, "Cap retries", body), Commit(message.format(n), "a", parents)) for n in range(1, count + 1)]


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        (landed(12, "Cap retries (#{})\n\n* a\n\n* b"), Habit(10, 10)),
        (landed(4, "Cap retries (#{})\n\nRetries never ended,\nso the queue filled."), Habit(4, 4, "pr-body")),
        (landed(5, "Cap retries (#{})\n\nCo-authored-by: A <a@example.com>"), Habit(5, 5, "blank")),
        (landed(4, "Cap retries (#{})"), Habit(4, 4)),
        (landed(4, "Cap retries (#{})", parents=2), Habit(4, 0)),
        (landed(4, "Cap retries (#99)"), Habit(4, 0)),
        (landed(4, "Cap retries"), Habit(4, 0)),
        ([], Habit()),
    ],
)
def test_habit(history, expected):
    assert habit_of(history) == expected


@pytest.mark.parametrize(
    ("bodies", "expected"),
    [
        (["Retries never ended.", "## Why\n\nThe queue filled.", "* It was slow.\n* It leaked."], "pr-body"),
        (["Retries never ended.", "The queue filled.", "* Cap retries\n\n* Fix the test"], "commit-messages"),
        (["Retries never ended.", "", ""], "commit-messages"),
        ([""] * 5, "blank"),
    ],
)
def test_the_habit_without_pull_requests(bodies, expected):
    history = commits("Release 2.0", *(f"Cap retries (#{n})\n\n{body}" for n, body in enumerate(bodies, 1)))
    assert habit_of_commits(history) == Habit(len(bodies) + 1, len(bodies), expected)


def test_the_only_commit_lands_as_it_is_and_merges_do_not_count():
    own = commits("stuff")
    merge = Commit("Merge branch 'main' into topic", "f" * 40, 2)
    assert squash_commit(Landing(True, "config"), PROPOSAL, [*own, merge]) == own[0]


@pytest.mark.parametrize(
    ("body", "messages", "expected"),
    [
        ("pr-body", ["a"], "Cap upload retries\n\nRetries never ended.\n\nSee the log."),
        ("blank", ["a\n\nb"], "Cap upload retries"),
        ("commit-messages", ["Cap upload retries\n\nThey never ended."], "Cap upload retries\n\nThey never ended."),
        ("commit-messages", ["a\n\nb"], "Cap upload retries\n\na\n\nb"),
        (
            "commit-messages",
            ["a\n\nb\n\nSigned-off-by: A <a@example.com>", "c\n\nSigned-off-by: A <a@example.com>"],
            "Cap upload retries\n\n* a\n\nb\n\n* c\n\nSigned-off-by: A <a@example.com>",
        ),
    ],
)
def test_predicted_message(body, messages, expected):
    predicted = squash_commit(Landing(True, "config", True, body), PROPOSAL, commits(*messages))
    assert predicted == Commit(expected, None, 1, "ada")
