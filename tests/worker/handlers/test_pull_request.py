import os
import subprocess
import sysconfig

import pytest
from markdown_it import MarkdownIt

from tests.support.messages import ENFORCE, GOOD, NO_WHY, REASON, UNTIDY, VAGUE
from tests.support.standin import webhooks


def test_good_work_gets_a_passing_check_and_no_review(app, repo):
    pull = app.opened(repo.open_pull([GOOD, f"{GOOD} Twice."]))
    assert (pull.check["name"], pull.check["conclusion"]) == ("saywhy", "success")
    assert all(commit.sha[:7] in app.summary(pull) for commit in pull.commits)
    assert (pull.reviews, pull.comments) == ([], [])


@pytest.mark.parametrize(
    ("config", "message", "conclusion", "reviews"),
    [
        ("", VAGUE, "neutral", 1),
        (ENFORCE, VAGUE, "failure", 1),
        ("", UNTIDY, "neutral", 0),
        (ENFORCE, UNTIDY, "failure", 1),
    ],
)
def test_conclusions(app, repo, config, message, conclusion, reviews):
    app.configure(config)
    pull = app.opened(repo.open_pull([message, GOOD]))
    assert (pull.check["conclusion"], len(pull.reviews)) == (conclusion, reviews)
    assert all(review["state"] == "COMMENTED" for review in pull.reviews)


def test_a_finding_of_form_shows_the_corrected_message_in_the_check(app, repo):
    pull = app.opened(repo.open_pull([UNTIDY]))
    assert GOOD in pull.check["output"]["text"]


def test_a_review_does_not_thank_for_commits_that_were_skipped(app, repo):
    pull = app.opened(repo.open_pull([VAGUE]))
    pull.force_push(f'Revert "{VAGUE}"')
    app.changed(pull, "synchronize")
    (review,) = pull.reviews
    assert review["body"].endswith("Nothing to do for now. Not every message was checked: generated revert.")


def test_the_review_is_edited_in_place_and_shrinks_to_a_line(app, repo):
    pull = app.opened(repo.open_pull([VAGUE]))
    pull.push(NO_WHY)
    app.changed(pull, "synchronize")
    assert NO_WHY in pull.reviews[0]["body"]
    pull.force_push(GOOD)
    app.changed(pull, "synchronize")
    (review,) = pull.reviews
    assert review["body"].splitlines()[1:] == ["✅ The commit messages look good now. Thank you!"]
    assert pull.check["conclusion"] == "success"


def test_running_the_reviews_command_fixes_the_pull_request(app, repo, repository):
    app.configure(ENFORCE)
    repository.commit("Initial commit", {"README.md": "Widgets"})
    repository.git("switch", "-c", "topic")
    for index, message in enumerate([NO_WHY, GOOD, UNTIDY]):
        repository.commit(message, {"uploader.py": f"RETRIES = {index}\n"})
    repo.load_git(repository.path)
    pull = app.opened(repo.open_pull(branch="topic", body=REASON))
    assert pull.check["conclusion"] == "failure"
    (commands,) = [token.content for token in MarkdownIt().parse(pull.reviews[0]["body"]) if token.info == "sh"]
    path = f"{sysconfig.get_path('scripts')}:{os.environ['PATH']}"
    subprocess.run(["bash", "-c", commands], check=True, env={**os.environ, "PATH": path})
    repo.load_git(repository.path)
    assert app.changed(pull, "synchronize").check["conclusion"] == "success"


def test_a_copied_marker_and_another_apps_check_are_not_ours(app, repo):
    pull = repo.open_pull([VAGUE])
    pull.reviews += [{"id": n, "body": "<!-- saywhy:review -->", "user": {"login": "eve"}} for n in range(101)]
    repo.check_runs.append({"id": 1, "name": "saywhy", "head_sha": pull.head, "external_id": "1", "app": {"id": 7}})
    app.opened(pull)
    app.changed(pull, "edited")
    assert (len(pull.reviews), len(repo.check_runs)) == (102, 2)


def test_duplicate_and_late_deliveries_leave_one_right_result(app, repo):
    pull = repo.open_pull([GOOD])
    late = webhooks.pull_request(pull, "opened")
    pull.push(VAGUE)
    for payload in (webhooks.pull_request(pull, "synchronize"), late, late):
        app.deliver("pull_request", payload)
    assert [(run["head_sha"], run["conclusion"]) for run in repo.check_runs] == [(pull.head, "neutral")]
    assert len(pull.reviews) == 1
    assert not [call for call in app.hub.calls if call.method == "PUT"]


def test_a_clean_pull_request_of_100_commits_costs_6_calls_and_its_diffs(app, repo):
    app.opened(repo.open_pull([GOOD]))
    app.hub.calls.clear()
    app.scorer.batches.clear()
    pull = app.opened(repo.open_pull([GOOD] * 100))
    assert pull.check["conclusion"] == "success"
    assert sum(call.path.rpartition("/")[2] not in repo.commits for call in app.hub.calls) <= 6
    assert len(app.scorer.batches) == 1


def test_a_bad_commit_past_the_250th_is_found(app, repo):
    pull = app.opened(repo.open_pull([GOOD] * 254 + [VAGUE] + [GOOD] * 5))
    assert pull.check["output"]["title"].startswith("1 of 260 ")
    assert pull.commits[254].sha[:7] in app.summary(pull)
    assert pull.commits[254].sha[:7] in pull.reviews[0]["body"]


def test_too_many_commits_are_refused_without_reading_them(app, repo):
    pull = app.opened(repo.open_pull([GOOD] * 5001))
    assert pull.check["conclusion"] == "neutral"
    assert "over the limit of 5,000" in app.summary(pull)
    assert not [call for call in app.hub.calls if "/compare/" in call.path or call.path.endswith("/commits")]


def test_a_draft_gets_the_check_but_no_review_until_it_is_ready(app, repo):
    pull = app.opened(repo.open_pull([VAGUE, f"fixup! {VAGUE}"], draft=True))
    assert (pull.check["conclusion"], pull.reviews) == ("neutral", [])
    assert "Fold this" not in app.summary(pull)
    pull.draft = False
    app.changed(pull, "ready_for_review")
    assert "Fold this" in pull.reviews[0]["body"]


def test_merges_bots_and_reverts_are_shown_as_skipped(app, repo):
    pull = repo.open_pull([f'Revert "{NO_WHY}"'])
    pull.push(VAGUE, author="renovate[bot]")
    pull.update_branch()
    app.opened(pull)
    assert (pull.check["conclusion"], pull.check["output"]["title"]) == ("success", "Nothing to check")
    assert app.summary(pull).count("Skipped") == 3


def test_no_commits_is_nothing_to_check(app, repo):
    pull = app.opened(repo.open_pull([]))
    assert (pull.check["conclusion"], pull.check["output"]["title"]) == ("success", "Nothing to check")


def test_an_author_unknown_to_github_is_judged(app, repo):
    assert app.opened(repo.open_pull([VAGUE], author=None)).check["conclusion"] == "neutral"


def test_a_closed_pull_request_is_left_alone(app, repo):
    pull = app.opened(repo.open_pull([VAGUE], state="closed"))
    assert (repo.check_runs, pull.reviews) == ([], [])


def test_a_retargeted_pull_request_is_judged_on_its_new_commits(app, repo):
    repo.commit(VAGUE, "develop")
    pull = repo.open_pull([GOOD], base="develop")
    assert app.opened(pull).check["conclusion"] == "success"
    pull.base = "main"
    assert app.changed(pull, "edited").check["conclusion"] == "neutral"


@pytest.mark.parametrize("name_is_taken", [False, True])
def test_a_renamed_repository_still_gets_its_check(app, repo, name_is_taken):
    pull = repo.open_pull([VAGUE])
    payload = webhooks.pull_request(pull)
    repo.rename("acme/gadgets")
    if name_is_taken:
        app.hub.repository("acme/widgets").open_pull([GOOD])
    app.deliver("pull_request", payload)
    assert (pull.check["conclusion"], len(pull.reviews)) == ("neutral", 1)


def test_each_verdict_is_stored_with_its_model(app, repo):
    pull = app.opened(repo.open_pull([VAGUE]))
    pull.force_push(GOOD, f"{VAGUE}\0")
    app.changed(pull, "synchronize")
    rows = [row for row in app.rows("verdicts") if row.replaced_at is None]
    assert [(row.sha, row.outcome) for row in rows] == [(pull.commits[0].sha, "pass"), (pull.head, "flagged")]
    assert {row.model for row in rows} == {app.scorer.name}


def test_the_reason_comes_from_the_description_and_never_the_template(app, repo):
    boilerplate = "We ask for this because reviewers otherwise cannot tell why the uploader retry limit is needed."
    repo.files[".github/PULL_REQUEST_TEMPLATE.md"] = f"## Why\n\n{boilerplate}\n"
    pull = app.opened(repo.open_pull([NO_WHY], body=f"## Why\r\n\r\n{boilerplate}\r\n\r\n{REASON}"))
    body = " ".join(pull.reviews[0]["body"].split())
    assert REASON in body
    assert "from the pull request's description" in body
    assert "reviewers otherwise" not in body


def test_the_reason_comes_from_a_closed_issue_of_this_repository_only(app, repo):
    repo.issues[12] = ("Uploads stall", REASON)
    app.hub.repository("acme/secrets").issues[3] = ("Private", "The launch slipped.")
    pull = app.opened(repo.open_pull([NO_WHY], body="Fixes acme/secrets#3, fixes #404 and closes #12"))
    assert REASON in " ".join(pull.reviews[0]["body"].split())
    assert "from issue #12" in pull.reviews[0]["body"]
    assert not [call for call in app.hub.calls if call.path.endswith("/issues/3")]


def test_a_transferred_issue_is_not_followed_into_its_new_repository(app, repo):
    private = app.hub.repository("acme/secrets")
    private.issues[3] = ("Uploads stall", REASON)
    repo.transferred[12] = (private, 3)
    app.configure("strictness: strict")
    pull = app.opened(repo.open_pull([NO_WHY], body="Fixes #12", fork=True))
    assert "corrupt file" not in pull.reviews[0]["body"]
    assert [call.status for call in app.hub.calls if "/issues/12" in call.path or "secrets" in call.path] == [301]


def test_a_changed_conclusion_gets_a_new_run_and_an_unchanged_one_does_not(app, repo):
    pull = app.opened(repo.open_pull([VAGUE]))
    app.changed(pull, "edited")
    app.press(pull, "override")
    app.changed(pull, "edited")
    assert [run["conclusion"] for run in repo.check_runs] == ["neutral", "success"]


def test_a_language_model_is_asked_when_one_is_set(app, repo, monkeypatch):
    asked = []
    monkeypatch.setattr("worker.steps.judging.reworder_from_environment", lambda: lambda _, text: asked.append(text))
    pull = app.opened(repo.open_pull([NO_WHY], body=REASON))
    assert "src/widgets.py" in asked[0]
    assert REASON in " ".join(pull.reviews[0]["body"].split())
