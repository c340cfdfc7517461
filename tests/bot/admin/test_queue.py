import pytest

from saywhy.service.jobs import Command, Rerun
from saywhy.store import installations, jobs, workers
from tests.bot.admin.support import MARKUP, fail, pull

pytestmark = pytest.mark.usefixtures("either_settings")


def test_failures_are_shown_first_and_can_be_retried(admin, database):
    for number in (1, 2, 3):
        fail(database, pull(number), MARKUP)
    page = admin.get("/admin/queue")
    assert "delivery-2" in page and "&lt;img" in page and "<img" not in page

    assert "back in the queue" in admin.post("/admin/queue/retry", subject=pull(2).subject)
    assert jobs.backlog(database)[:3] == (1, 0, 2)
    assert "back in the queue" not in admin.get("/admin/queue")
    assert jobs.claim(database, 60).job == pull(2)
    page = admin.post("/admin/queue/retry", subject=pull(2).subject)
    assert "already run again" in page and "notice row good" not in page

    admin.post("/admin/queue/retry-all")
    assert jobs.backlog(database)[:3] == (2, 1, 0)


def test_a_notice_is_not_shown_on_another_page(admin):
    admin.client.post("/admin/queue/retry-all", data={"csrf": admin.csrf})
    assert "no failed job" not in admin.get("/admin") + admin.get("/admin/queue")


def test_a_failed_command_or_re_run_links_to_its_place(admin, database):
    fail(database, pull().then(Command(7, "maya", ("accept",), 99)))
    fail(database, pull().then(Rerun("c0ffee0")))
    page = admin.get("/admin/queue")
    assert "/acme/widgets/pull/7#issuecomment-99" in page and "/acme/widgets/commit/c0ffee0" in page


def test_it_says_why_a_job_waits(admin, database):
    jobs.enqueue(database, pull(1))
    jobs.put_back(database, jobs.claim(database, 60), "GitHub answered 503", 600, counts=True)
    jobs.enqueue(database, pull(2, "b/b", 2), pull(3, "c/c", 3))
    installations.pause(database, 2, 600, "rate_limit", "the hourly requests are used up")
    installations.suspend(database, 3)
    page = admin.get("/admin/queue")
    for text in (
        ">retrying<",
        "GitHub answered 503",
        ">rate limited<",
        ">suspended<",
        "used up",
        "No worker is running",
    ):
        assert text in page
    assert page.count(">Retry<") == 1

    workers.beat(database, workers.Worker("box-1", None, "the model is damaged"))
    page = admin.get("/admin/queue")
    assert "box-1: the model is damaged" in page and "No worker is running" not in page
