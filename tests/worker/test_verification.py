"""Suspensions, transfers and removals count only once GitHub confirms them."""

import pytest

from saywhy.store import installations, jobs, retention
from saywhy.store.repositories import GRACE_DAYS
from tests.support.app import app, hub, repo  # noqa: F401
from tests.support.messages import ENFORCE, GOOD, VAGUE
from tests.support.standin import webhooks

# ruff: noqa: F811

DAY = 86400
WITH_MESSAGES = ("verdicts", "decisions", "labels")


@pytest.fixture
def accepted(app, repo):
    """A pull request with a decision and a label, in an installation that has another repository."""
    app.hub.repository("acme/other")
    app.configure(ENFORCE)
    pull = app.opened(repo.open_pull([VAGUE]))
    app.comment(pull, "/saywhy accept")
    assert owners(app) == [{1}] * 3
    return pull


def owners(app):
    return [{row.installation_id for row in app.rows(table)} for table in WITH_MESSAGES]


def tell(app, action, installation):
    app.deliver("installation_repositories", webhooks.installation_repositories(app.repo, action, installation))


def test_a_suspend_that_is_redelivered_after_the_unsuspend_pauses_nothing(app, repo):
    app.hub.suspended.add(1)
    app.deliver("installation", webhooks.installation(repo, "suspend"))
    app.deliver("installation", webhooks.installation(repo, "unsuspend"))  # an old one
    pull = app.opened(repo.open_pull([GOOD]))
    assert ([held.cause for held in installations.held(app.database)], app.retries) == (["suspended"], [])
    app.hub.suspended.clear()
    app.deliver("installation", webhooks.installation(repo, "unsuspend"))
    assert pull.check["conclusion"] == "success"
    app.deliver("installation", webhooks.installation(repo, "suspend"))
    assert app.opened(repo.open_pull([GOOD])).check["conclusion"] == "success"


@pytest.mark.parametrize("is_delivered", [True, False])
def test_jobs_continue_after_a_suspension_whose_webhook_was_late(app, repo, is_delivered):
    app.hub.suspended.add(1)
    pull = app.opened(repo.open_pull([GOOD]))
    app.deliver("installation", webhooks.installation(repo, "suspend"))
    app.hub.suspended.clear()
    if is_delivered:
        app.deliver("installation", webhooks.installation(repo, "unsuspend"))
    else:
        app.pass_time(installations.SUSPENDED_VERIFY_SECONDS)
    assert pull.check["conclusion"] == "success"


@pytest.mark.parametrize("first_sign", ["added", "pull_request"])
def test_decisions_follow_a_transfer_even_if_the_old_owner_uninstalls(app, repo, accepted, first_sign):
    repo.rename("globex/widgets")
    repo.installation = 2
    tell(app, "removed", 1)
    tell(app, "added", 2) if first_sign == "added" else app.changed(accepted, "edited")
    app.deliver("installation", {"action": "deleted", "installation": {"id": 1}})
    retention.delete_old_data(app.database, 90)
    app.pass_time(GRACE_DAYS * DAY)
    assert owners(app) == [{2}] * 3
    assert app.changed(accepted, "edited").check["conclusion"] == "success"


def test_a_late_delivery_of_the_old_installation_does_not_take_the_data_back(app, repo, accepted):
    late = webhooks.pull_request(accepted, "edited")
    repo.installation = 2
    tell(app, "added", 2)
    app.deliver("pull_request", late)
    assert {row.installation_id for row in app.rows("decisions")} == {2}


def test_a_removed_repository_loses_its_jobs_at_once_and_its_data_after_the_grace_period(app, repo, accepted):
    app.receive("pull_request", webhooks.pull_request(accepted, "edited"))
    del app.hub.repositories[repo.id]
    tell(app, "removed", 1)
    assert (jobs.backlog(app.database).queued, app.retries) == (0, [])
    app.pass_time(GRACE_DAYS * DAY - 600)
    assert owners(app) == [{1}] * 3
    app.pass_time(600)
    assert owners(app) == [set()] * 3
    assert not app.rows("repositories")


@pytest.mark.parametrize("why", ["redelivered", "added again", "cannot be listed"])
def test_a_removal_that_github_does_not_confirm_deletes_nothing(app, repo, accepted, why):
    if why != "redelivered":
        del app.hub.repositories[repo.id]
    if why == "cannot be listed":
        app.hub.fail(404, "/installation/repositories", times=100)
    tell(app, "removed", 1)
    if why == "added again":
        app.hub.repositories[repo.id] = repo
    for _ in range(2):
        app.pass_time(GRACE_DAYS * DAY)
    assert owners(app) == [{1}] * 3
