"""Jobs that wait, run or have failed, and the buttons that start them afresh."""

import time

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from bot.admin.access import notify
from bot.admin.paging import paged, text_field
from bot.web.service import service
from saywhy.store import jobs as job_store
from saywhy.store import workers
from saywhy.store.schema import installations, jobs

blueprint = Blueprint("queue", __name__, url_prefix="/queue")


@blueprint.get("")
def show() -> str:
    database = service().database
    backlog = job_store.backlog(database)
    shown = text_field("show") or ("failed" if backlog.failed else "open")
    columns = [column for column in jobs.c if column is not jobs.c.payload]
    query = select(*columns, installations.c.suspended, installations.c.paused_until).join(
        installations, installations.c.id == jobs.c.installation_id
    )
    if shown == "failed":
        query = query.where(jobs.c.state == "failed").order_by(jobs.c.finished_at.desc())
    else:
        query = query.where(jobs.c.due_at > 0).order_by(jobs.c.due_at)
    return render_template(
        "admin/queue.html",
        backlog=backlog,
        workers=workers.alive(database),
        shown=shown,
        page=paged(database, query),
        now=time.time(),
    )


@blueprint.post("/retry")
def retry() -> ResponseReturnValue:
    retried = job_store.retry(service().database, [text_field("subject")])
    return _back("The job is back in the queue." if retried else "The job has already run again.")


@blueprint.post("/retry-all")
def retry_all() -> ResponseReturnValue:
    retried = job_store.retry(service().database)
    return _back("The failed jobs are back in the queue." if retried else "No job has failed.")


def _back(notice: str) -> ResponseReturnValue:
    service().notifier.notify()
    notify(notice)
    return redirect(url_for(".show"), 303)
