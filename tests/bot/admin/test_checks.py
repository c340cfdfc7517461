import html
import re
from urllib.parse import quote

import pytest

from saywhy.service.jobs import Push
from tests.bot.admin.support import MARKUP, check, pull, verdict

pytestmark = pytest.mark.usefixtures("either_settings")


def numbers(page):
    return [int(number) for number in re.findall(r"pull request #(\d+)", page)]


def all_pages(admin, path):
    while path:
        yield (page := admin.get(path))
        path = (link := re.search(r'href="([^"]+)">(?:Older|Next) →', page)) and html.unescape(link[1])


def test_checks_are_listed_newest_first_with_their_verdicts(admin, database):
    assert "No checks yet" in admin.get("/admin")
    check(database, pull(7), verdict("Add a cache"), verdict("Merge main", "skipped", None))
    push = pull().then(Push("refs/heads/main", None, "c0ffee" * 6, "main"))
    check(database, push, verdict("Retry uploads\n\nThey failed at night.", "pass", (0.99, 0.87, 0.01)))
    page = admin.get("/admin")
    assert page.index("push c0ffeec") < page.index("pull request #7")
    for text in ("1 flagged, 1 skipped", "does not say why", "They failed at night.", "0.87", "saywhy-0a1b2c3d"):
        assert text in page
    assert 'href="http://127.0.0.1:9/acme/widgets/pull/7"' in page


def test_filters(admin, database):
    check(database, pull(1, "Acme/Widgets"), verdict("Add a cache"))
    check(database, pull(2, "Acme/Widgets"), verdict("Fix a typo", "pass"))
    check(database, pull(3, "zeta/tools", 2), verdict("Add a flag"))
    assert numbers(admin.get("/admin?outcome=flagged")) == [3, 1]
    assert numbers(admin.get("/admin?repository=+acme/widgets")) == [2, 1]
    assert numbers(admin.get("/admin?repository=https://github.example/ZETA/tools/&outcome=flagged")) == [3]
    assert "No check matches" in admin.get("/admin?repository=%00'%25")
    for number in ("x", "-1", "9" * 30):
        assert "whole number" in admin.get(f"/admin?from={number}", 400)


def test_search_takes_what_people_paste(admin, database):
    sha = verdict("Add a cache").commit.sha
    check(database, pull(1), verdict("Add a cache"), title="Speed up the catalogue", head_sha="abc123def")
    check(database, pull(2), verdict("Add a flag"))
    check(database, pull(1, "acme/widgets-docs", 2), verdict("Add a page"))

    def found(typed):
        return re.findall(r"127.0.0.1:9/acme/(\S+)/pull/(\d+)", admin.get(f"/admin?q={quote(typed)}"))

    first, second, docs = ("widgets", "1"), ("widgets", "2"), ("widgets-docs", "1")
    home = "https://github.example/acme/widgets"
    for typed in (
        *("acme/widgets#1", "Acme/Widgets #1", f"{home}/pull/1", f"{home}/pull/1/files?w=1#diff", "CATALOGUE"),
        *(sha, sha[:7].upper(), "abc123d", f"{home}/commit/{sha}", f"acme/widgets@{sha[:7]}"),
    ):
        assert (typed, found(typed)) == (typed, [first])
    for typed in ("acme/widgets", home, f"{home}.git", f"{home}/tree/main", "git@github.example:acme/widgets.git"):
        assert (typed, found(typed)) == (typed, [second, first])
    assert found("widgets") == found("acme") == found("https://github.example/acme") == [docs, second, first]
    assert found("#1") == found("widgets#1") == [docs, first]
    assert found("%") == found("acme/widgets#3") == []
    assert "Speed up the catalogue" in admin.get("/admin")


def test_paging_shows_each_check_once_however_long_some_are(admin, database):
    for number in range(1, 41):
        commits = 130 if number == 5 else 1
        check(
            database, pull(number), *(verdict(f"Step {n}", "flagged" if n == 120 else "pass") for n in range(commits))
        )
    pages = list(all_pages(admin, "/admin"))
    assert [number for page in pages for number in numbers(page)] == list(range(40, 0, -1))
    assert "Step 120<" in pages[1] and "Step 119<" not in pages[1] and "All 130 messages" in pages[1]

    listed = re.findall(r"Step (\d+)<", "".join(all_pages(admin, f"/admin/check?subject={pull(5).subject}")))
    assert listed == [str(n) for n in range(130)]
    admin.get("/admin/check?subject=gone", 404)


def test_text_stays_text(admin, database):
    check(database, pull(), verdict(f"{MARKUP}\n\n{MARKUP}"), title=MARKUP, problem=MARKUP)
    page = admin.get("/admin") + admin.get(f"/admin?q={MARKUP}")
    assert "&lt;img src=x" in page and "{{ 7*7 }} \\u202egnp.exe" in page and "<img" not in page
