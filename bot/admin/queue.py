"""The Queue page: jobs that wait, run or have failed, and the buttons that retry them."""

import time

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from bot.admin.fields import page_number, text_field
from bot.admin.notices import redirect_with_notice
from bot.web.service import service
from saywhy.store import installations, jobs, listings, workers

blueprint = Blueprint("queue", __name__, url_prefix="/queue")


@blueprint.get("")
def show() -> str:
    database = service().database
    backlog = jobs.backlog(database)
    shown = text_field("show") or ("failed" if backlog.failed else "open")
    return render_template(
        "admin/queue.html",
        backlog=backlog,
        workers=workers.alive(database),
        held=installations.held(database),
        shown=shown,
        page=listings.job_page(database, page_number(), failed=shown == "failed"),
        now=time.time(),
    )


@blueprint.post("/retry")
def retry() -> ResponseReturnValue:
    if jobs.retry(service().database, [text_field("subject")]):
        return _retried("The job was put back in the queue.")
    return redirect_with_notice(url_for(".show"), "The job has already run again.", "warn")


@blueprint.post("/retry-all")
def retry_all() -> ResponseReturnValue:
    if jobs.retry(service().database):
        return _retried("The failed jobs were put back in the queue.")
    return redirect_with_notice(url_for(".show"), "There was no failed job to retry.", "warn")


def _retried(text: str) -> ResponseReturnValue:
    service().notifier.notify()
    return redirect_with_notice(url_for(".show"), text)
