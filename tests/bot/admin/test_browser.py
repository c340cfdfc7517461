"""The set-up flow and the admin pages in Chromium. Set SCREENSHOTS to a folder to keep a picture of each step."""

import os
import re
import shutil
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from saywhy.service.credentials import admin_token
from saywhy.store import jobs, labels, models, retrains, workers
from saywhy.store.verdicts import DecidedVerdict
from tests.bot.admin.support import DIFF, MARKUP, add_model, check, decide, enough_labels, fail, pull, verdict
from tests.support.services.deployment import ADMIN_TOKEN, Deployment
from tests.support.services.tls_proxy import tls_proxy
from tests.support.standin import StandIn, webhooks
from tests.support.standin.routes.registration import add_web_pages

PATIENCE_MS = 60_000
REGENERATE = "Regenerate the billing client from the v7 schema"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "Chromium is not installed; run tests/prerequisites.sh"
    loopback_only = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--disable-gpu"]
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=loopback_only)


@pytest.fixture
def page(browser):
    """A script's error, or anything that the content policy blocks, fails the test."""
    opened, problems = browser.new_page(viewport={"width": 1200, "height": 700}, ignore_https_errors=True), []
    opened.set_default_timeout(PATIENCE_MS)
    opened.on("pageerror", lambda error: problems.append(str(error)))
    opened.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
    yield opened
    opened.close()
    assert not problems


@pytest.fixture
def signed_in(page, visitor, settings):
    server = make_server("127.0.0.1", 0, visitor.app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    page.goto(f"http://127.0.0.1:{server.port}/admin")
    sign_in(page, admin_token(settings))
    yield page
    server.shutdown()
    server.server_close()


def sign_in(page, token):
    look(page, "sign-in")
    page.get_by_label("Admin token").fill(token)
    press(page, "Sign in")
    expect(page.locator("h1")).to_have_text("Recent checks")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).first.click()


def go(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).first.click()


def look(page, name, full_page=True):
    """On a phone and on a desk, the page fits its window."""
    page.wait_for_load_state()
    for width, scheme in ((390, "dark"), (1200, "light")):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate("() => document.documentElement.scrollWidth") <= width, name
        if folder := os.environ.get("SCREENSHOTS"):
            page.emulate_media(color_scheme=scheme)
            page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=full_page, caret="initial")


def test_from_no_credentials_to_a_first_check_behind_a_tls_proxy(page, tmp_path):
    with (
        StandIn(prefix="/api/v3") as hub,
        Deployment(tmp_path, {"SAYWHY_GITHUB_API_URL": hub.url, "SAYWHY_LOG_LEVEL": "debug"}) as service,
        tls_proxy(service.url) as public,
    ):
        add_web_pages(hub)
        link, token = re.search(rf"({service.url}/setup\?token=(\S+))", (tmp_path / "stdout").read_text()).groups()
        visited, pids = [], service.worker_pids()
        page.on("request", lambda request: visited.append(request.url))
        link = link.replace(service.url, public)
        page.goto(public)
        look(page, "home-new")
        page.goto(link)
        look(page, "setup")
        page.get_by_label("Organisation").fill("acme")
        page.get_by_label("Webhook address").fill("asdf")
        press(page, "Continue")
        expect(page.get_by_role("alert")).to_contain_text("not a web address")
        page.get_by_label("Webhook address").fill(link)
        press(page, "Continue")
        expect(page.locator("#webhook")).to_have_text(f"{public}/webhook")
        page.go_back()
        expect(page.get_by_label("Organisation")).to_have_value("acme")
        page.go_forward()
        look(page, "setup-confirm")
        press(page, "Create the App on GitHub")
        expect(page.locator("h1")).to_have_text(f"Install {hub.slug}")
        assert hub.state["owner"] == "acme"
        go(page, "Install")
        expect(page.get_by_text("No delivery has arrived")).to_be_visible()
        look(page, "home-waiting")

        opened = hub.repository().open_pull(["wip"])
        delivery = hub.delivery("pull_request", webhooks.pull_request(opened))
        answer = page.request.post(hub.state["hook"]["url"], data=delivery.body, headers=delivery.headers)
        assert answer.status == 202
        expect(page.get_by_text("first delivery has arrived")).to_be_visible()
        service.wait(service.is_idle, "the check")
        assert opened.check["conclusion"] == "neutral" and service.worker_pids() == pids

        assert page.goto(link).status == 404
        look(page, "setup-closed")
        page.goto(f"{public}/admin/")
        sign_in(page, ADMIN_TOKEN)
        assert [cookie["secure"] for cookie in page.context.cookies()] == [True]
        expect(page.locator(".verdict")).to_contain_text("wip")

        code, state = next(filter(None, (re.search(r"code=(\w+)&state=(\w+)", url) for url in visited))).groups()
        assert "The App is registered" in service.log_text()
        for secret in (token, code, state, hub.webhook_secret, hub.private_key.split("\n")[1], ADMIN_TOKEN):
            assert secret not in service.log_text()


@pytest.mark.usefixtures("either_settings")
def test_checks_queue_and_labelling(signed_in, database):
    page = signed_in
    look(page, "checks-empty")
    fail(database, pull(204), "GitHub answered 502 to POST /repos/acme/widgets/check-runs: Server Error")
    fail(database, pull(31, "nimbus/api", 2), "GitHub did not answer GET /repos/nimbus/api/pulls/31 in 15 seconds")
    workers.beat(database, workers.Worker("box-1", "saywhy-0a1b2c3d", None))
    check(
        database, pull(8, "nimbus/api", 2), verdict(MARKUP + "x" * 300), verdict("設定を整理", "pass", (0.6, 0.1, 0.7))
    )
    check(
        database,
        pull(212),
        verdict("Retry uploads\n\nThe proxy drops idle sockets, so nightly syncs failed.", "pass", (0.99, 0.97, 0.02)),
        DecidedVerdict(verdict(REGENERATE, scores=(0.98, 0.12, 0.41)), "accept", "maria"),
        verdict("Merge branch 'main' into uploads", "skipped", None),
        title="Retry failed uploads",
        conclusion="success",
    )
    typo = ".github/saywhy.yml, line 2: unknown key `strictnes`; did you mean `strictness`?"
    check(database, pull(213), title="Drop the old importer", problem=typo, conclusion="failure", mode="enforce")
    check(database, pull(214), title="Release 2.1", ignored="the branch release", conclusion="skipped")
    decide(database, pull(212), REGENERATE)
    go(page, "Checks")
    page.locator("summary", has_text="Retry uploads").click()
    expect(page.get_by_text("nightly syncs failed")).to_be_visible()
    assert page.locator("main img").count() == 0
    look(page, "checks")

    go(page, "Insights")
    look(page, "insights")

    go(page, "Queue")
    look(page, "queue")
    press(page.get_by_role("row").filter(has_text="#204"), "Retry")
    expect(page.get_by_role("status")).to_contain_text("back in the queue")
    assert jobs.claim(database, 600).job == pull(204)
    go(page, "Waiting and running 1")
    expect(page.get_by_role("row").filter(has_text="#204")).to_contain_text("running")

    go(page, "Labelling")
    look(page, "labelling")
    page.get_by_role("group", name="Says why?").get_by_label("no", exact=True).check()
    page.get_by_role("group", name="Routine").get_by_label("yes", exact=True).check()
    press(page, "Save")
    expect(page.get_by_text("No disputed message is waiting")).to_be_visible()
    go(page, "Labelled 1")
    look(page, "labelled")

    go(page, "Installations")
    press(page.get_by_role("row").filter(has_text="acme"), "Use for retraining")
    expect(page.get_by_role("status")).to_contain_text("acme")
    look(page, "installations")
    assert [(label.message, label.marks) for label in labels.corrections(database, 9)] == [
        (REGENERATE, {"why": False, "routine": True})
    ]

    press(page, "Sign out")
    expect(page.locator("h1")).to_have_text("Sign in")


def test_sixty_messages_are_labelled_at_once_and_a_save_keeps_its_place(signed_in, database):
    page = signed_in
    labels.store_all(database, 0, [(f"Bump library {n}", {"what": True}) for n in range(60)], "import")
    go(page, "Labelling")
    go(page, "Labelled 60")
    card = page.locator("#message-40")
    card.get_by_role("group", name="Says why?").get_by_label("yes", exact=True).check()
    press(page, "Save")
    expect(page.get_by_role("status")).to_be_in_viewport()
    expect(card).to_be_in_viewport()
    press(page, "Undo")
    expect(page.get_by_role("status")).to_contain_text("Undid")
    expect(card).to_be_in_viewport()

    page.wait_for_load_state()  # "Tick all" needs the page's script, which runs after the text has appeared.
    page.get_by_label("Tick all").check()
    page.locator(".savebar").get_by_role("group", name="Routine").get_by_label("yes").check()
    look(page, "labelling-many", full_page=False)
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("60 messages")
    assert [label.marks for label in labels.corrections(database, 99)] == [{"what": True, "routine": True}] * 60


def test_trying_a_message_survives_an_ended_session_and_a_double_click(signed_in, settings):
    page = signed_in
    go(page, "Try a message")
    page.get_by_label("Commit message").fill("Adding a timeout to the image proxy")
    page.locator("summary").click()
    page.get_by_label("Description").fill("Slow origins held every connection, so thumbnails stopped loading.")
    page.get_by_label("Strictness").select_option("strict")
    page.context.clear_cookies()
    press(page, "Judge it")
    page.get_by_label("Admin token").fill(admin_token(settings))
    press(page, "Sign in")
    expect(page.locator("#answer .findings")).to_contain_text("verb-form")
    expect(page.locator("#answer pre")).to_contain_text("Add a timeout to the image proxy")
    look(page, "try")

    page.get_by_label("Commit message").fill("Cache the schema to speed up start-up")
    page.get_by_label("Diff").fill(DIFF)
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    twice = "button => { button.click(); button.click(); return button.textContent }"
    assert page.get_by_role("button", name="Judge it").evaluate(twice) == "Judging…"
    expect(page.locator("#answer")).to_contain_text("beside a change to 1 file")
    assert len(posts) == 1 and page.locator("mark.good").count()
    look(page, "try-pass")


def test_a_retrains_progress_shows_with_no_reload(signed_in, database, tmp_path):
    page = signed_in
    enough_labels(database)
    go(page, "Retraining")
    look(page, "retraining-idle")
    retrains.announce_worker(database)
    press(page, "Retrain now")
    expect(page.get_by_role("status")).to_contain_text("Waiting for a worker")
    page.evaluate("() => { window.unreloaded = true }")

    [run] = retrains.recent(database)
    assert retrains.claim(database, run.id, 600) and retrains.renew(database, run.id, 600, "training", 0.4)
    expect(page.get_by_label("Progress")).to_have_attribute("value", "0.4")
    look(page, "retraining")

    measures = [models.Measure("held-out corrections", 0.5, 0.92), models.Measure("regression set", 0.9, 0.905)]
    reason = "it did better on the held-out corrections"
    name = add_model(database, tmp_path, state="passed", reason=reason, measures=measures, parent="saywhy-0a1b2c3d")
    retrains.finish(database, run.id, "promoted", reason, name)
    expect(page.get_by_role("row").filter(has_text=name)).to_contain_text("promoted")
    assert page.evaluate("() => window.unreloaded")
    look(page, "retraining-done")

    go(page, name)
    press(page, "Activate")
    expect(page.get_by_role("status")).to_contain_text(f"{name} was activated")
    look(page, "models")
