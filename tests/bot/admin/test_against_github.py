"""The Checks and Insights pages after real jobs, compared with what the stand-in for GitHub shows."""

import csv
import html
import re

import pytest
from prometheus_client.parser import text_string_to_metric_families

from saywhy.service.credentials import admin_token
from saywhy.service.jobs import Job, PullRequest
from saywhy.store import retention, tracking
from saywhy.store.verdicts import digest
from tests.support.app import Service, hub, repo, shift_times  # noqa: F401
from tests.support.standin import webhooks

# ruff: noqa: F811

pytestmark = pytest.mark.usefixtures("either_settings")
FORM_ONLY = "rules: {what: false, why: false}\n"
GOOD, UNTIDY = "Add a cache", "Adding a queue"


@pytest.fixture
def app(hub, repo, tmp_path, scorer, settings):
    service = Service(hub, repo, tmp_path, scorer, SAYWHY_DATABASE_URL=settings.database_url)
    yield service
    service.database.dispose()


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]+>", "", markup)).split())


def card(admin, search):
    [found] = re.findall(r'<section class="card check">(.*?)</section>', admin.get(f"/admin?q={search}"), re.S)
    return words(found)


def agreed(admin, pull):
    """Return the pull request's card, once its conclusion and its verdicts are known to be those on GitHub."""
    text, summary = card(admin, f"%23{pull.number}"), pull.check["output"]["summary"]
    assert f"on GitHub: {pull.check['conclusion']}" in text
    for icon, outcome in (("✏️", "flagged"), ("✅", "passed")):
        shown = re.search(rf"messages?:[^·]*?(\d+) {outcome}", text)
        assert (int(shown[1]) if shown else 0) == summary.count(f"| {icon} |"), text
    return text


def reconfigure(app, text):
    app.configure(text)
    before = app.repo.branches["main"]
    app.repo.commit("Configure saywhy", files=[{"filename": ".github/saywhy.yml", "status": "modified", "patch": ""}])
    app.deliver("push", webhooks.push(app.repo, "main", before))


def land(app, pull, method="rebase", message=None):
    before = app.repo.branches["main"]
    pull.merge(method, message)
    app.deliver("push", webhooks.push(app.repo, "main", before))
    app.changed(pull, "closed")


def counts(admin):
    """The CSV file's counts that are not zero, by rule."""
    rows = csv.DictReader(admin.get("/admin/insights/counts.csv?days=all").splitlines())
    return {row["rule"]: {key: int(row[key]) for key in [*row][3:] if row[key] != "0"} for row in rows}


def test_decisions_are_shown_with_who_made_them(admin, app):
    app.configure(f"{FORM_ONLY}mode: enforce")
    pull = app.opened(app.repo.open_pull([UNTIDY, GOOD], title="Queue the uploads"))
    assert "Queue the uploads on GitHub: failure" in agreed(admin, pull)
    app.comment(pull, "/saywhy accept")
    assert "Accepted by maya" in agreed(admin, pull)
    app.comment(pull, "/saywhy reject")
    assert "Rejected by maya. saywhy had passed it" in agreed(admin, pull)
    app.press(pull, "override")
    assert "Overridden by maya" in agreed(admin, pull) and pull.check["conclusion"] == "success"

    pull.force_push("Add a cache for thumbnails")
    app.changed(pull, "synchronize")
    assert "2 earlier verdicts" in agreed(admin, pull)
    assert f"<pre>{GOOD}</pre>" in admin.get("/admin/labels")


def test_a_check_that_failed_or_was_skipped_is_listed_with_its_cause(admin, app):
    app.configure(FORM_ONLY + "ignore: {labels: [skip]}")
    pull = app.opened(app.repo.open_pull([UNTIDY]))
    pull.labels.append("skip")
    app.changed(pull, "labeled")
    assert "the config ignores the label skip" in agreed(admin, pull)

    reconfigure(app, "mode: enforce\nstrictnes: strict")
    app.changed(pull, "edited")
    text = agreed(admin, pull)
    assert "Could not be checked" in text and "strictnes" in text and "1 earlier verdict" in text
    app.press(pull, "override")
    assert "Overridden by maya" in agreed(admin, pull)
    assert UNTIDY in admin.get(f"/admin/check?subject=pull_request:{app.repo.id}:{pull.number}")
    assert counts(admin)["verb-form"] == {"flagged": 1, "open": 1}

    unreachable = app.repo.open_pull([GOOD])
    app.hub.fail(502, share=1)
    app.opened(unreachable)
    text = card(admin, f"%23{unreachable.number}")
    assert unreachable.check is None and "502" in text and "on GitHub:" not in text


def test_pull_requests_with_one_head_show_the_conclusion_that_they_share(admin, app):
    app.configure(FORM_ONLY + "mode: enforce\nignore: {labels: [skip]}")
    skipped = app.opened(app.repo.open_pull([UNTIDY], labels=["skip"]))
    failing = app.opened(app.repo.open_pull(branch=skipped.branch))
    text = card(admin, f"%23{skipped.number}")
    assert skipped.check["conclusion"] == "failure" and "on GitHub: failure" in text and "another pull request" in text
    failing.state = "closed"
    app.changed(failing, "closed")
    assert "on GitHub: skipped" in agreed(admin, skipped)


def test_a_push_keeps_all_its_verdicts_when_one_status_fails_once(admin, app):
    app.configure(FORM_ONLY)
    app.hub.fail(502, "POST .*/statuses/")
    commits = app.pushed("main", *(f"Adding part {n}" for n in range(4)), GOOD)
    app.pass_time(62)
    on_github = ["passes" not in app.repo.status(commit.sha)["description"] for commit in commits]
    assert on_github == [True] * 4 + [False]
    assert "5 messages: 4 flagged, 1 passed" in card(admin, commits[0].sha)
    assert counts(admin)["all"] == {"judged": 5, "flagged": 4, "merged": 4}


def test_each_findings_fate_is_counted_once_and_outlives_the_text(admin, app, settings):
    app.configure(FORM_ONLY)
    reworded, pasted, accepted, overridden, merged, closed, waiting = (
        app.opened(app.repo.open_pull([f"Adding part {n}"])) for n in range(7)
    )
    for pull, message in ((reworded, GOOD), (pasted, "Add part 1")):
        pull.force_push(message)
        app.changed(pull, "synchronize")
    app.comment(accepted, "/saywhy accept")
    app.press(overridden, "override")
    for pull in (reworded, accepted, merged):
        land(app, pull)
    closed.state = "closed"
    app.changed(closed, "closed")
    app.changed(waiting, "edited")

    each = dict.fromkeys(("reworded", "applied", "accepted", "overridden", "merged", "dropped", "open"), 1)
    pulls = {"pulls": 7, "pulls_blockable": 7, "pulls_merged_blockable": 1}
    expected = {"all": {"judged": 7, "flagged": 7, **each, **pulls}, "verb-form": {"flagged": 7, **each}}
    assert counts(admin) == expected
    shift_times(app.database, -100 * retention.DAY)
    retention.delete_old_data(app.database, 90)
    admin.sign_in(admin_token(settings))
    assert not (app.rows("verdicts") or app.rows("checks")) and counts(admin) == expected

    page = words(admin.get("/admin/insights"))
    assert "40% 2 of 5 answered" in page and "7 of 7 pull requests 1 merged without a fix" in page
    assert "maya" not in page and "ada" not in page
    scraped = admin.client.get("/metrics", headers={"Authorization": f"Bearer {admin_token(settings)}"}).text
    samples = [sample for family in text_string_to_metric_families(scraped) for sample in family.samples]
    assert {sample.labels["fate"]: sample.value for sample in samples if sample.name == "saywhy_findings"} == each
    assert 'saywhy_messages_judged_total{repository="acme/widgets"} 7.0' in scraped


def test_an_observed_squash_counts_once_and_says_nothing_about_its_rule(admin, app):
    app.configure(f"{FORM_ONLY}mode: observe\nmerge: {{method: squash}}")
    unseen, edited, applied = (app.opened(app.repo.open_pull([GOOD, GOOD], title=UNTIDY)) for _ in range(3))
    old = app.rows("verdicts")[-1].message
    land(app, unseen, "squash")
    land(app, edited, "squash", f"Add a queue for mail (#{edited.number})")
    applied.title = "Queue the uploads"
    app.changed(applied, "edited")
    job = Job(1, app.repo.id, app.repo.name, "apply", PullRequest(applied.number))
    tracking.record_applied(app.database, job, applied.number, [digest(old)])

    assert counts(admin)["verb-form"] == {"flagged": 3, "unseen": 1, "reworded": 1, "applied": 1}
    assert counts(admin)["all"]["judged"] == 3 and counts(admin)["all"]["pulls_merged_blockable"] == 1
    assert "observed only" in card(admin, f"%23{unseen.number}")
