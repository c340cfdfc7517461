import pytest
from sqlalchemy import update

from saywhy.store import schema
from tests.support.messages import ENFORCE, GOOD, VAGUE
from tests.support.standin import changed, webhooks

PATCH = [changed("src/cache.py", "@@ -1,2 +1,2 @@\n import os\n-SIZE = 1\n+SIZE = 2")]
REBASED = [changed("src/cache.py", "@@ -7,2 +7,2 @@\n import sys\n-SIZE = 1\n+SIZE = 2")]
ANOTHER = [changed("src/cache.py", "@@ -1,2 +1,2 @@\n import os\n-SIZE = 1\n+SIZE = 3")]


@pytest.fixture
def accepted(app, repo):
    app.configure(ENFORCE)
    repo.branches["develop"] = repo.branches["main"]
    repo.protected.add("develop")
    pull = app.opened(repo.open_pull([VAGUE], base="develop", files=PATCH))
    app.comment(pull, "/saywhy accept")
    return pull


@pytest.mark.parametrize(("files", "conclusion"), [(REBASED, "success"), (ANOTHER, "failure")])
def test_a_decision_follows_the_same_message_and_patch(app, repo, accepted, files, conclusion):
    assert app.opened(repo.open_pull([VAGUE], files=files)).check["conclusion"] == conclusion


def test_a_decision_stays_in_its_repository(app, accepted):
    other = app.hub.repository("acme/gadgets")
    other.files = app.repo.files
    assert app.opened(other.open_pull([VAGUE], files=PATCH)).check["conclusion"] == "failure"


def test_a_stacked_pull_request_keeps_the_decision_even_without_the_diff(app, repo):
    app.configure(ENFORCE)
    app.hub.fail(422, "/commits/[0-9a-f]+$", times=100)
    first = app.opened(repo.open_pull([VAGUE]))
    app.comment(first, "/saywhy accept")
    repo.branches["second"] = first.head
    assert app.opened(repo.open_pull([GOOD], branch="second")).check["conclusion"] == "success"


@pytest.mark.parametrize("is_from_before_patches", [False, True])
@pytest.mark.parametrize("method", ["merge", "rebase", "squash"])
def test_an_accepted_commit_passes_on_its_way_from_develop_to_main(app, repo, accepted, method, is_from_before_patches):
    if is_from_before_patches:
        with app.database.begin() as connection:
            connection.execute(update(schema.decisions).values(patch_id=None, sha=None))
    accepted.merge(method, f"{VAGUE} (#1)")
    release = app.opened(repo.open_pull(branch="develop"))
    assert (release.check["conclusion"], release.reviews) == ("success", [])


def test_the_latest_decision_stands_whichever_pull_request_it_was_made_in(app, repo, accepted):
    copy = app.opened(repo.open_pull([VAGUE], files=PATCH))
    app.comment(copy, "/saywhy reject")
    assert copy.check["conclusion"] == app.changed(accepted, "edited").check["conclusion"] == "failure"


def test_a_decision_holds_for_a_push_of_the_same_commit(app, repo, accepted):
    commit = repo.commit(VAGUE, "backport", files=REBASED)
    app.deliver("push", webhooks.push(repo, "backport"))
    assert repo.status(commit.sha)["description"].startswith("Accepted by maya")


def switching_off(check):
    return [changed("src/auth.py", f"@@ -1 +1 @@\n-reply = get(url, {check}=True)\n+reply = get(url, {check}=False)")]


def test_a_decision_on_a_match_finding_ends_when_the_patch_changes(app, repo):
    app.configure(ENFORCE)
    typo = "docs: fix typo in README"
    pull = app.opened(repo.open_pull([typo], files=switching_off("stream")))
    conclusions = [pull.check["conclusion"]]
    for check in ("stream", "verify", "verify"):
        if pull.check["conclusion"] == "failure":
            app.comment(pull, "/saywhy accept")
        pull.force_push(typo, files=switching_off(check))
        conclusions.append(app.changed(pull, "synchronize").check["conclusion"])
    assert conclusions == ["failure", "success", "failure", "success"]


def test_in_its_own_pull_request_any_other_decision_outlasts_the_patch(app, accepted):
    accepted.force_push(VAGUE, files=ANOTHER)
    assert app.changed(accepted, "synchronize").check["conclusion"] == "success"
