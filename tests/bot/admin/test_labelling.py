import re

import pytest

from saywhy.store import installations, labels
from saywhy.store.verdicts import MAX_STORED_LENGTH, digest
from tests.bot.admin.support import MARKUP, check, decide, pull, verdict

pytestmark = pytest.mark.usefixtures("either_settings")
UNSURE = (0.9, 0.5, 0.1)


def queue(admin, name):
    return re.findall(r"<pre>(.*?)</pre>", admin.get(f"/admin/labels?show={name}"), re.S)


def save(admin, message, status=200, **fields):
    fields = {"installation": 1, "digest": digest(message), "subject": pull().subject, **fields}
    return admin.post("/admin/labels/save", status, **fields)


def test_a_disputed_message_waits_until_an_admin_overrules_or_confirms(admin, database):
    for number in (1, 2):
        check(database, pull(number), verdict("Add a cache"), verdict("Add a flag"), verdict("Rename it", "pass"))
        decide(database, pull(number), "Add a cache")
    decide(database, pull(), "Rename it", "reject", by="kenji")
    assert queue(admin, "disputed") == ["Rename it", "Add a cache"]
    assert "kenji" in admin.get("/admin/labels")

    assert "Nothing was saved" in save(admin, "Add a cache", why="maybe")
    assert "The label is saved" in save(admin, "Add a cache", what="yes", why="no")
    assert queue(admin, "disputed") == ["Rename it"]
    installations.share_corrections(database, 1, True)
    assert dict(labels.corrections(database, 9))["Add a cache"] == {"what": True, "why": False}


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
    save(admin, "Most unsure", routine="yes")
    assert queue(admin, "doubtful") == ["Somewhat unsure"]


def test_a_label_can_be_changed_and_deleted(admin, database):
    labels.store(database, 0, "Bump the SDK", {"what": True, "routine": False}, "import")
    assert admin.get("/admin/labels?show=labelled").count(" checked>") == 2
    save(admin, "Bump the SDK", installation=0, subject="", routine="yes")
    assert labels.corrections(database, 9) == [("Bump the SDK", {"what": True, "routine": True})]
    admin.post("/admin/labels/forget", installation=0, digest=digest("Bump the SDK"))
    assert queue(admin, "labelled") == []
    save(admin, "Bump the SDK", 404, installation=0, subject="", routine="yes")


def test_an_installations_labels_reach_the_model_only_while_the_admin_lets_them(admin, database):
    check(database, pull(), verdict("Add a cache", scores=UNSURE))
    assert "not used" in admin.get("/admin/labels?show=doubtful")
    save(admin, "Add a cache", why="no")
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
