"""Apply, against a stand-in whose branches are those of a real git repository."""

import re
import subprocess

import pytest

from saywhy.github.app import shared_app
from tests.support.messages import GOOD, NO_WHY, REASON, VAGUE
from tests.support.standin import webhooks
from worker.handlers.command import applying

CONFIG = "mode: enforce\nstrictness: strict\n"
CREDITS = "Co-authored-by: Bo <bo@example.com>\nSigned-off-by: Ada <ada@example.com>"
SQUASH = "merge: {method: squash, squash-title: pr-title, squash-message: %s}\n"


@pytest.fixture(autouse=True)
def strict(app):
    shared_app.cache_clear()  # a token keeps the permissions of an earlier test
    app.configure(CONFIG)


@pytest.fixture
def branch(app, repo, repository):
    """A pull request whose first commit lacks a reason. Call `answered` once the test has finished the branch."""
    app.hub.permissions["contents"] = "write"
    repo.permissions["ada"] = "write"
    repository.commit("Start", {"README": "Hello"})
    repository.git("switch", "-c", "topic")
    author = ("--author=Zoë O'Neil <zoe@example.com>", "--date=2026-03-04T05:06:07+05:30")
    repository.commit(f"{NO_WHY}\n\n{CREDITS}\n", {"uploader.py": "retry_limit = 9\n"}, *author)
    repository.commit(f"{GOOD}\n", {"uploader.py": "retry_limit = 5\n"})
    repo.load_git(repository.path)
    return repo.open_pull(branch="topic")


def answered(app, pull):
    if pull.repo.git_path:
        pull.repo.load_git(pull.repo.git_path)
    app.comment(app.opened(pull), f"/saywhy why {REASON}", "ada")
    return pull


def button(pull):
    return next((action["identifier"] for action in pull.check["actions"] if action["label"] == "Apply"), None)


def log(repository, layout, revision="topic"):
    return repository.git("log", "--topo-order", f"--format={layout}%x00", revision).split("\0")[:-1]


def moves(app):
    return len(subprocess.check_output(["git", "reflog", "topic"], cwd=app.repo.git_path).splitlines())


def test_the_button_changes_only_the_message_and_the_reply_updates_a_clone(app, branch, repository, tmp_path):
    repository.git("switch", "main")
    repository.commit("Release 2.0.1", {"VERSION": "2.0.1"})
    repository.git("switch", "topic")
    repository.git("merge", "main", "--no-edit")
    repository.git("clone", ".", str(clone := tmp_path / "clone"))
    identity = ("-c", "user.name=Ada", "-c", "user.email=ada@example.com")
    repository.git("-C", str(clone), *identity, "commit", "--allow-empty", "-m", "Not pushed yet")
    pull = answered(app, branch)
    old, kept, messages = pull.head, log(repository, "%T %an %ae %aI %cn %ce %cI"), log(repository, "%B")
    shown = pull.reviews[0]["body"]
    assert shown.index("`/saywhy apply`") < shown.index("####")

    app.press(pull, button(pull))
    assert log(repository, "%T %an %ae %aI %cn %ce %cI") == kept
    (new,) = set(log(repository, "%B")) - set(messages)
    assert f"```text\n{new.strip()}\n```" in shown
    assert new.endswith(f"{CREDITS}\n")
    assert repository.git("rev-parse", "topic^2") == repository.git("rev-parse", "main")
    assert pull.check["conclusion"] == "success"
    assert {(row.rule, row.applied) for row in app.rows("daily_counts")} == {("", 1), ("why", 1)}

    (reply,) = pull.replies
    assert old in reply
    update = re.search(r"```sh\ngit (.*)\n```", reply)[1]
    repository.git("-C", str(clone), *identity, *update.split())
    assert repository.git("-C", str(clone), "log", "-1", "--format=%s %P") == f"Not pushed yet {pull.head}"


@pytest.mark.parametrize("lost", ["POST .*/git/commits", "POST .*/comments", "move"])
def test_a_retried_or_redelivered_job_applies_once(app, branch, repository, monkeypatch, lost):
    pull = answered(app, branch)
    old, before = pull.head, moves(app)
    if lost == "move":
        move = applying.HeadBranch.move
        monkeypatch.setattr(
            applying.HeadBranch, "move", lambda *args: (app.hub.fail(502, "graphql", applied=True), move(*args))
        )
    else:
        app.hub.fail(502, lost, applied=True)
    comment = webhooks.issue_comment(pull, "/saywhy apply", "ada")
    app.deliver("issue_comment", comment)
    assert (len(app.retries), moves(app)) == (1, before + 1)
    repository.git("reset", "--soft", old)
    app.changed(answered(app, pull), "synchronize")
    app.deliver("issue_comment", comment)
    assert repository.git("rev-parse", "topic") == old
    (reply,) = pull.replies
    assert "reworded 1 commit" in reply


def test_a_push_made_just_before_the_branch_moves_is_kept(app, branch, repository, monkeypatch):
    pull, move = answered(app, branch), applying.HeadBranch.move

    def push_and_move(*args):
        repository.commit("Pushed meanwhile")
        pull.repo.load_git(repository.path)
        move(*args)

    monkeypatch.setattr(applying.HeadBranch, "move", push_and_move)
    old = pull.head
    app.comment(pull, "/saywhy apply")
    assert repository.git("log", "-1", "--format=%s %P") == f"Pushed meanwhile {old}"
    assert "the branch has moved" in pull.replies[0]


def test_many_commits_are_written_over_several_attempts(app, branch, repository, monkeypatch):
    monkeypatch.setattr(applying, "COMMITS_AT_ONCE", 1)
    old = answered(app, branch).head
    app.comment(branch, "/saywhy apply")
    assert (branch.head, branch.replies) == (old, [])
    app.pass_time(applying.PAUSE_SECONDS)
    assert branch.check["conclusion"] == "success"
    assert sum(call.path.endswith("/git/commits") for call in app.hub.calls) == 2


def test_only_the_text_that_was_shown_is_applied(app, branch):
    pull = answered(app, branch)
    old, pressed = pull.head, webhooks.check_run(pull.repo, pull.check, button(pull), "maya")
    late = webhooks.issue_comment(pull, "/saywhy apply", "maya")
    app.comment(pull, "/saywhy why Nobody has read this yet.\n/saywhy apply", "ada")
    app.deliver("check_run", pressed)
    app.deliver("issue_comment", late)
    assert pull.head == old
    assert ["have changed" in reply for reply in pull.replies] == [False, True, True]


def sign_head(repository):
    signed = repository.git("cat-file", "commit", "HEAD").replace("\n\n", "\ngpgsig a signature\n\n", 1)
    repository.git("reset", "--soft", repository.git("hash-object", "-w", "-t", "commit", "--stdin", input=signed))


OBSTACLES = {
    "may not change branches": lambda app, pull, git: app.hub.permissions.update(contents="read"),
    "is protected": lambda app, pull, git: pull.repo.rules.append({"type": "non_fast_forward"}),
    "is signed": lambda app, pull, git: sign_head(git),
    "is a fixup": lambda app, pull, git: git.commit("fixup! stuff"),
    "(#2) builds on": lambda app, pull, git: pull.repo.open_pull([GOOD], base="topic"),
    "a fork that": lambda app, pull, git: setattr(pull, "fork", True),
}


@pytest.mark.parametrize("reason", OBSTACLES)
def test_an_obstacle_is_named_and_a_command_offered_instead(app, branch, repository, reason):
    app.configure(f"{CONFIG}rules: {{fixup: false}}\n")
    repository.git("reset", "--hard", "main")
    sha = repository.commit(VAGUE, {"uploader.py": "retry_limit = 5\n"})
    repository.commit(GOOD)
    OBSTACLES[reason](app, branch, repository)
    branch.repo.load_git(repository.path)
    old = app.opened(branch).head
    app.comment(branch, f"/saywhy reword {sha}\n{GOOD}")
    assert button(branch) is None
    assert "saywhy fix --force" in branch.reviews[0]["body"].partition("####")[0]
    app.comment(branch, "/saywhy apply")
    assert repository.git("rev-parse", "topic") == old
    assert reason in branch.replies[0]
    assert "saywhy fix --force" in branch.replies[0]


def test_access_and_protection_are_checked_when_the_job_runs(app, repo, branch):
    old = answered(app, branch).head
    app.comment(branch, "/saywhy apply", "eve")
    del repo.permissions["ada"]
    app.comment(branch, "/saywhy apply", "ada")
    repo.details["refuses_pushes"] = "Cannot update a workflow"
    app.comment(branch, "/saywhy apply")
    repo.details["default_branch"] = "topic"
    app.comment(branch, "/saywhy apply")
    del repo.details["default_branch"]
    repo.protected.add("topic")
    app.comment(branch, "/saywhy apply")
    app.comment(branch, "/saywhy recheck")
    app.comment(branch, "/saywhy apply")
    reasons = ["author", "push access", "a workflow", "a default branch", "is protected", "a protected one"]
    assert [reason in reply for reason, reply in zip(reasons, branch.replies, strict=True)] == [True] * 6
    assert branch.head == old


def test_a_fork_with_the_app_installed_is_reworded_only_for_those_who_may_push_to_it(app, branch, repository):
    branch.fork, branch.source = True, app.hub.repository("ada/widgets", installation=2)
    branch.source.load_git(repository.path)
    branch.source.permissions["ada"] = "admin"
    app.comment(answered(app, branch), "/saywhy apply", "maya")
    assert "push access" in branch.replies[0]
    app.comment(branch, "/saywhy apply", "ada")
    assert branch.check["conclusion"] == "success"


def test_a_suggestion_with_an_open_question_is_not_applied(app, branch):
    assert button(app.opened(branch)) is None
    app.comment(branch, "/saywhy apply")
    assert "no finished suggestion" in branch.replies[0]


@pytest.mark.parametrize(
    ("description", "is_appended"), [("<!-- keep -->\r\n- [x] Tested", True), (f"Done\n\n{CREDITS}", False)]
)
def test_a_squash_gets_its_title_and_an_addition_without_any_new_permission(app, repo, description, is_appended):
    app.configure(CONFIG + SQUASH % "pr-body")
    pull = app.opened(repo.open_pull([VAGUE, VAGUE], title="updates", body=description))
    old = pull.head
    app.comment(pull, f"/saywhy reword\n{GOOD}", "ada")
    app.hub.fail(502, "PATCH .*/pulls/", applied=True)
    app.comment(pull, "/saywhy apply", "ada")
    assert (pull.title, pull.head, pull.check["conclusion"]) == (GOOD.partition("\n")[0], old, "success")
    rest = pull.body.removeprefix(description) if is_appended else pull.body.removesuffix(description)
    assert rest.split() == REASON.split()
    (reply,) = pull.replies
    assert "changed the title from `updates` and added to the description" in reply


def test_a_squash_that_drops_the_description_says_so(app, repo):
    app.configure(CONFIG + SQUASH % "blank")
    pull = answered(app, repo.open_pull([VAGUE, VAGUE], title=NO_WHY))
    assert "leave the description out" in pull.reviews[0]["body"]
    app.press(pull, button(pull))
    assert pull.body.split() == REASON.split()
    assert "leave the description out" in pull.replies[0]
    assert (pull.check["conclusion"], button(pull)) == ("failure", None)


def test_a_long_description_is_no_obstacle_and_a_second_press_does_nothing(app, repo):
    app.configure(CONFIG + SQUASH % "pr-body")
    description = "\n".join(f"- [x] Step {number}" for number in range(400))
    pull = app.opened(repo.open_pull([VAGUE, VAGUE], title="updates", body=description))
    app.comment(pull, "/saywhy reword Limit upload retries to five")
    app.comment(pull, f"/saywhy why {REASON}")
    app.receive("check_run", webhooks.check_run(repo, pull.check, button(pull)))
    app.press(pull, button(pull))
    assert (pull.title, pull.body.removeprefix(description).split()) == ("Limit upload retries to five", REASON.split())
    assert ["Nothing was applied" in reply for reply in pull.replies] == [False, True]


def test_a_title_that_was_edited_meanwhile_is_kept(app, repo):
    app.configure(CONFIG + SQUASH % "pr-body")
    pull = answered(app, repo.open_pull([VAGUE, VAGUE], title=NO_WHY))
    pull.title = "My own title"
    app.press(pull, button(pull))
    assert (pull.title, pull.body) == ("My own title", None)
    assert "title was edited" in pull.replies[0]
