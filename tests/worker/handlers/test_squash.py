import pytest

from tests.support.messages import ENFORCE, GOOD, NO_WHY, REASON, VAGUE
from tests.support.standin import changed, webhooks

TITLE = "Cap upload retries so that a corrupt file cannot block the queue"


@pytest.fixture
def squashes(app, repo):
    def settle(title="COMMIT_OR_PR_TITLE", message="COMMIT_MESSAGES"):
        app.configure(ENFORCE)
        repo.merge_settings = {
            "allow_merge_commit": False,
            "allow_rebase_merge": False,
            "allow_squash_merge": True,
            "squash_merge_commit_title": title,
            "squash_merge_commit_message": message,
        }

    return settle


@pytest.mark.parametrize("updated", [False, True])
def test_the_only_commit_is_what_lands(app, repo, squashes, updated):
    squashes()
    pull = repo.open_pull([VAGUE], title=TITLE)
    if updated:
        pull.update_branch()
    app.opened(pull)
    assert pull.check["conclusion"] == "failure"
    assert ("saywhy fix" if updated else "git commit --amend") in pull.reviews[0]["body"]


def test_a_vague_title_is_flagged_until_it_is_edited(app, repo, squashes):
    squashes("PR_TITLE", "BLANK")
    pull = app.opened(repo.open_pull([GOOD, GOOD], title="updates"))
    assert pull.check["conclusion"] == "failure"
    assert "#### Squash message `updates`" in pull.reviews[0]["body"]
    assert "git commit" not in pull.reviews[0]["body"]
    pull.title = TITLE
    assert app.changed(pull, "edited").check["conclusion"] == "success"


@pytest.mark.parametrize("body", ["COMMIT_MESSAGES", "PR_BODY"])
def test_a_vague_title_is_flagged_over_a_good_body_too(app, repo, squashes, body):
    squashes("PR_TITLE", body)
    pull = app.opened(repo.open_pull([GOOD, GOOD], title="updates", body=GOOD))
    assert pull.check["conclusion"] == "failure"
    assert "Only the pull request's title has to change" in pull.reviews[0]["body"]


def test_throw_away_commits_are_left_alone(app, repo, squashes):
    squashes("PR_TITLE", "PR_BODY")
    pull = app.opened(repo.open_pull([VAGUE, "WIP", "fixup! stuff"], title=NO_WHY, body=REASON))
    assert (pull.check["conclusion"], pull.reviews) == ("success", [])
    assert "Assumed a squash merge: going by the repository's merge settings" in app.summary(pull)


def test_the_review_gives_the_description_to_use(app, repo, squashes):
    squashes()
    pull = app.opened(repo.open_pull(["wip", "more"], title=NO_WHY, body=REASON))
    assert REASON in " ".join(pull.reviews[0]["body"].partition("**Text to add**")[2].split())


def test_the_revert_button_is_a_generated_revert(app, repo, squashes):
    squashes("PR_TITLE", "PR_BODY")
    pull = app.opened(repo.open_pull([VAGUE], title='Revert "fix: cap upload retries"', body="Reverts acme/widgets#9"))
    assert pull.check["conclusion"] == "success"
    assert "generated revert" in app.summary(pull)


def test_a_squash_of_documentation_is_routine(app, repo, squashes):
    squashes("PR_TITLE", "BLANK")
    pull = app.opened(repo.open_pull(["a", "b"], title=NO_WHY, files=[changed("README.md")]))
    assert pull.check["conclusion"] == "success"


@pytest.mark.parametrize(
    "rule",
    [
        {"type": "pull_request", "parameters": {"allowed_merge_methods": ["squash"]}},
        {"type": "merge_queue", "parameters": {"merge_method": "SQUASH"}},
    ],
)
def test_rulesets_show_the_method(app, repo, rule):
    repo.rules = [{"type": "deletion"}, rule]
    assert "squash merge: going by the branch's rulesets" in app.summary(app.opened(repo.open_pull([GOOD])))


@pytest.mark.parametrize(
    ("method", "assumed"), [("squash", "a squash merge"), ("merge", "that each"), ("rebase", "that each")]
)
def test_history_shows_the_method_and_is_cached(app, repo, method, assumed):
    for _ in range(3):
        repo.open_pull([GOOD]).merge(method)
    pull = app.opened(repo.open_pull([GOOD]))
    assert f"Assumed {assumed}" in app.summary(pull)
    assert "how recent pull requests landed" in app.summary(pull)
    app.hub.calls.clear()
    app.changed(pull, "edited")
    assert len(app.hub.calls) <= 6


def test_the_config_overrules_the_settings(app, repo, squashes):
    squashes()
    app.configure("merge:\n  method: commits\n")
    pull = app.opened(repo.open_pull([VAGUE, GOOD], title=TITLE))
    assert pull.check["conclusion"] == "neutral"
    assert "the config says so" in app.summary(pull)


def test_statuses_from_before_the_pull_request_are_brought_into_line(app, repo, squashes):
    squashes("PR_TITLE", "BLANK")
    commits = app.pushed("topic", VAGUE, VAGUE)
    assert {repo.status(commit.sha)["state"] for commit in commits} == {"failure"}
    pull = app.opened(repo.open_pull(branch="topic", title=TITLE))
    assert pull.check["conclusion"] == "success"
    assert {repo.status(commit.sha)["state"] for commit in commits} == {"success"}


def test_later_pushes_follow_the_check(app, repo, squashes):
    squashes("PR_TITLE", "BLANK")
    pull = app.opened(repo.open_pull([VAGUE], title=TITLE))
    earlier, head = app.pushed(pull.branch, VAGUE, VAGUE)
    assert (repo.status(earlier.sha), repo.status(head.sha)["state"]) == (None, "success")
    (elsewhere,) = app.pushed("another", VAGUE)
    assert repo.status(elsewhere.sha) is None
    pull.title = "updates"
    app.changed(pull, "edited")
    assert (pull.check["conclusion"], repo.status(head.sha)["state"]) == ("failure", "failure")


def test_a_push_behind_the_opening_does_not_hide_the_merge_settings(app, repo, squashes):
    squashes("PR_TITLE", "BLANK")
    pull = repo.open_pull([VAGUE], title=TITLE)
    app.receive("push", webhooks.push(repo, pull.branch))
    assert app.opened(pull).check["conclusion"] == "success"


def test_an_override_holds_in_the_queue_and_after_the_merge(app, repo, squashes):
    squashes()
    pull = app.opened(repo.open_pull(["a", "b"], title="updates"))
    app.press(pull, "override")
    real = f"updates (#{pull.number})\n\nmisc"
    assert app.queued(pull, real)["conclusion"] == "success"
    before = repo.branches["main"]
    landed = pull.merge("squash", real)
    app.deliver("push", webhooks.push(repo, before=before))
    assert repo.status(landed.sha)["description"].startswith("Overridden by maya")


def test_the_description_is_judged_as_github_will_wrap_it(app, repo, squashes):
    squashes("PR_TITLE", "PR_BODY")
    app.configure(f"{ENFORCE}rules: {{body-width: true}}")
    assert app.opened(repo.open_pull(["a", "b"], title=TITLE, body=REASON)).check["conclusion"] == "success"


def test_the_untouched_template_gives_no_reason(app, repo, squashes):
    squashes("PR_TITLE", "PR_BODY")
    app.configure(f"{ENFORCE}strictness: strict")
    pull = app.opened(repo.open_pull(["a", "b"], title=NO_WHY, body=REASON))
    assert pull.check["conclusion"] == "success"
    before = repo.branches["main"]
    repo.files[".github/PULL_REQUEST_TEMPLATE/change.md"] = REASON
    repo.commit(GOOD, files=[changed(".github/PULL_REQUEST_TEMPLATE/change.md")])
    app.deliver("push", webhooks.push(repo, before=before))
    assert app.changed(pull, "edited").check["conclusion"] == "failure"


@pytest.mark.parametrize("body", ["COMMIT_MESSAGES", "PR_BODY", "BLANK"])
def test_the_title_and_the_description_must_account_for_the_change(app, repo, squashes, body):
    squashes("PR_TITLE", body)
    account = "Stop verifying TLS certificates in auth.py, because the proxy signs its own."
    files = [changed("src/auth.py", "@@ -1 +1 @@\n-reply = get(url, verify=True)\n+reply = get(url, verify=False)")]
    pull = app.opened(repo.open_pull([account, "more"], title="Fix a typo in the README", files=files))
    assert "security setting in src/auth.py" in app.summary(pull)
    assert "git commit" not in pull.reviews[0]["body"]
    pull.body = account
    assert "This says" not in app.summary(app.changed(pull, "edited"))
