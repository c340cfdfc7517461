import html
import re

import pytest

from saywhy.store import installations, labels
from saywhy.store.verdicts import MAX_STORED_LENGTH
from tests.bot.admin.support import MARKUP, check, decide, pull, verdict

pytestmark = pytest.mark.usefixtures("either_settings")
UNSURE = (0.9, 0.5, 0.1)


def queue(admin, name):
    return re.findall(r"<pre>(.*?)</pre>", admin.get(f"/admin/labels?show={name}"), re.S)


def form(admin, show, page=1):
    """The fields that a browser would send from a page that was not touched."""
    text = admin.get(f"/admin/labels?show={show}&page={page}").partition('class="labelling"')[2]
    fields = re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"|name="([^"]+)" value="([^"]*)" checked', text)
    return {one or two: html.unescape(first or second) for one, first, two, second in fields}


def save(admin, show, message, status=200, **answers):
    position = queue(admin, show).index(message)
    changed = {f"{mark}-{position}": answer for mark, answer in answers.items()}
    return admin.post("/admin/labels/save", status, **{**form(admin, show), **changed})


def undo(admin, page):
    return admin.post("/admin/labels/undo", undo=html.unescape(re.search('name="undo" value="([^"]+)"', page)[1]))


def test_a_disputed_message_waits_until_an_admin_overrules_or_confirms(admin, database):
    for number in (1, 2):
        check(database, pull(number), verdict("Add a cache"), verdict("Add a flag"), verdict("Rename it", "pass"))
        decide(database, pull(number), "Add a cache")
    decide(database, pull(), "Rename it", "reject", by="kenji")
    assert queue(admin, "disputed") == ["Rename it", "Add a cache"]
    assert "kenji" in admin.get("/admin/labels")

    assert "Nothing was saved" in save(admin, "disputed", "Add a cache")
    assert "Saved your answers on 1 message" in save(admin, "disputed", "Add a cache", what="yes", why="no")
    assert queue(admin, "disputed") == ["Rename it"]
    installations.share_corrections(database, 1, True)
    assert {label.message: label.marks for label in labels.corrections(database, 9)}["Add a cache"] == {
        "what": True,
        "why": False,
    }


def test_doubtful_messages_come_once_each_the_most_doubtful_first(admin, database):
    judged = [
        verdict("Somewhat unsure", scores=(0.99, 0.25, 0.01)),
        verdict("Most unsure", scores=(0.5, 0.5, 0.1)),
        verdict("Sure"),
        verdict("Unread", "skipped", None),
        verdict("Long " * MAX_STORED_LENGTH, scores=UNSURE),
    ]
    check(database, pull(1), *judged)
    check(database, pull(2), *judged)
    assert queue(admin, "doubtful") == ["Most unsure", "Somewhat unsure"]
    save(admin, "doubtful", "Most unsure", routine="yes")
    assert queue(admin, "doubtful") == ["Somewhat unsure"]


def test_a_dispute_stays_when_the_author_rewords(admin, database):
    check(database, pull(), verdict("Rename it", "pass"))
    decide(database, pull(), "Rename it", "reject")
    check(database, pull(), verdict("Rename the flag to match the docs", "pass"))
    assert queue(admin, "disputed") == ["Rename it"]
    save(admin, "disputed", "Rename it", what="no")
    assert queue(admin, "disputed") == []


def test_clearing_or_undoing_an_answer_brings_the_maintainers_back(admin, database):
    check(database, pull(), verdict("Add a cache"))
    decide(database, pull(), "Add a cache", "reject")
    installations.share_corrections(database, 1, True)
    theirs = labels.corrections(database, 9)

    undo(admin, save(admin, "disputed", "Add a cache", why="yes"))
    assert labels.corrections(database, 9) == theirs and queue(admin, "disputed") == ["Add a cache"]
    save(admin, "disputed", "Add a cache", why="yes")
    assert labels.corrections(database, 9) != theirs
    save(admin, "labelled", "Add a cache", why="")
    assert labels.corrections(database, 9) == theirs

    deleted = admin.post("/admin/labels/delete", **form(admin, "labelled"), ticked=0)
    assert labels.corrections(database, 9) == []
    undo(admin, deleted)
    assert labels.corrections(database, 9) == theirs


def test_many_are_labelled_at_once_and_the_last_page_leads_to_the_rest(admin, database):
    messages = [f"Step {n}" for n in range(127)]
    check(database, pull(), *map(verdict, messages))
    for message in messages:
        decide(database, pull(), message)
    page = admin.post("/admin/labels/save", **form(admin, "disputed", 3) | {"routine": "yes"}, ticked=[*range(7)])
    assert "Disputed <b>120</b>" in page and "Labelled <b>127</b>" in page and page.count("<pre>") == 60

    everything = [*range(60)]
    admin.post("/admin/labels/save", **form(admin, "labelled") | {"what": "no"}, ticked=everything)
    assert len(queue(admin, "disputed")) == 60
    page = admin.post("/admin/labels/clear", **form(admin, "labelled"), ticked=everything)
    assert "Disputed <b>120</b>" in page and "Labelled <b>127</b>" in page


def test_an_installations_labels_reach_the_model_only_while_the_admin_lets_them(admin, database):
    check(database, pull(), verdict("Add a cache", scores=UNSURE))
    assert "not used" in admin.get("/admin/labels?show=doubtful")
    save(admin, "doubtful", "Add a cache", why="no")
    assert labels.count(database) == (0, 1)
    assert "used for retraining" in admin.post("/admin/installations/share", id=1, share="yes")
    assert labels.count(database) == (1, 0)
    assert "leave out the corrections of acme" in admin.post("/admin/installations/share", id=1, share="no")
    assert labels.count(database) == (0, 1)
    admin.post("/admin/installations/share", 404, id=2, share="yes")


def test_text_stays_text_and_leaves_with_its_installation(admin, database):
    check(database, pull(), verdict(MARKUP), verdict(f"{MARKUP} too", scores=UNSURE))
    decide(database, pull(), MARKUP, by=MARKUP)
    for name in ("disputed", "doubtful", "labelled"):
        page = admin.get(f"/admin/labels?show={name}")
        assert "<pre>&lt;img" in page and "<img" not in page
    installations.remove(database, 1)
    assert [queue(admin, name) for name in ("disputed", "doubtful", "labelled")] == [[], [], []]
    assert "not been installed" in admin.get("/admin/installations")
