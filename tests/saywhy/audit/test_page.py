import shutil

import pytest
from playwright.sync_api import sync_playwright

from saywhy.audit.summary import share

MARKUP = "<img src=x onerror=alert(1)></style><script>alert(2)</script>"
REASONED = "Cap upload retries at three\n\nAn endless retry loop kept the worker busy whenever the disk was full."


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("google-chrome"))


@pytest.fixture
def visit(chromium, cli, tmp_path):
    """Audit the repository and open the page; `page.requested` lists what the browser asked for."""
    page = chromium.new_page()
    page.requested = []
    page.on("request", lambda request: page.requested.append(request.url))

    def run(*options):
        assert cli("audit", "--html", tmp_path / "audit.html", *options).status == 0
        page.goto((tmp_path / "audit.html").as_uri())
        return page

    yield run
    page.close()


def test_the_page_tells_the_story_and_follows_the_chosen_strictness(repository, visit):
    repository.commit("Start", None, "--author=starter[bot] <bot@example.com>")
    repository.commit("stuff", {"src/a.py": "1"}, "--date=2024-01-05T12:00:00")
    repository.commit(f"{REASONED}\n\nSigned-off-by: Example Dev <dev@example.com>", {"src/a.py": "2"})
    repository.commit("Raise the upload timeout to 20 seconds", {"lib/b.py": "1"})
    page = visit("--strictness", "lenient")

    def section(title):
        return page.locator("section:visible", has=page.get_by_role("heading", name=title))

    assert "At lenient, 67% pass. 33% would be asked what changed." in page.inner_text("header")
    assert "67% of the messages pass" in section("Over time").inner_text()
    assert section("Over time").locator(".period").count() == 2
    assert "Cap upload retries" in section("The best messages").inner_text()
    assert "stuff" in section("The worst messages").inner_text()
    assert section("By area").locator("tbody tr").first.inner_text().split() == ["src/", "2", "50%"]
    assert "written by a bot (1)" in page.inner_text("footer")
    assert "Example Dev" not in page.content()

    page.get_by_role("radio").last.check()
    assert "At strict, 33% of the messages pass" in section("Over time").inner_text()
    assert "Raise the upload timeout" in section("would have been told").inner_text()
    assert "At strict, 33% pass" in page.inner_text("header")
    assert "Raise the upload timeout" in section("The worst messages").inner_text()
    assert section("would have been told").locator("mark").count()
    assert len(page.requested) == 1
    page.set_viewport_size({"width": 340, "height": 700})
    assert section("Over time").locator("text.last").is_visible()


def test_the_top_says_what_was_not_read_and_the_cards_follow_the_config(repository, visit):
    repository.commit(REASONED)
    for number in range(3):
        repository.commit(f"Poprawiono błąd w obsłudze żądań, który powodował utratę połączenia numer {number}")
    repository.write({".github/saywhy.yml": "rules: {why: false, match: false}"})
    page = visit("--compare", "2020")
    assert "3 of 4 messages were not read" in page.inner_text("header")
    assert "of the 1 that was read, 100% pass" in page.inner_text("header")
    assert "why" not in page.inner_text(".levels") and "diff" not in page.inner_text(".levels")
    assert "No message was written before that date" in page.inner_text("main")


def test_hostile_text_stays_text_and_fits_a_phone(repository, visit):
    repository.commit("Start")
    repository.commit(f"Adding {MARKUP} \u202e {'x' * 300}\n\n{'y' * 5000}", {f"<b>{'z' * 200}/a": "1"})
    page = visit("--no-model")
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.locator("img, script").count() == 0
    assert f"{MARKUP} \\u202e" in page.inner_text("main")
    assert "<b>zzz" in page.inner_text("main")
    assert "only their form was checked" in page.inner_text("header")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_an_empty_range_gives_a_page_that_says_so(repository, visit):
    repository.commit("Start")
    assert "Nothing to judge" in visit("--no-model", "HEAD..HEAD").inner_text("main")


def test_a_share_is_all_or_none_only_when_it_is():
    assert [share(part, 1000) for part in (0, 1, 500, 999, 1000)] == ["0%", "<1%", "50%", ">99%", "100%"]
