"""The labelling queue: an admin settles the messages that were disputed, or that the model was unsure of."""

from collections import defaultdict

from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import delete, select

from bot.admin import label_queues
from bot.admin.access import notify
from bot.admin.paging import number_field, paged, text_field
from bot.web.service import service
from saywhy.core.scoring import Scores
from saywhy.store import labels as label_store
from saywhy.store.schema import installations, labels, verdicts

QUEUES = {"disputed": label_queues.disputed, "doubtful": label_queues.doubtful, "labelled": label_queues.labelled}
_ANSWERS = {"yes": True, "no": False}

blueprint = Blueprint("labelling", __name__, url_prefix="/labels")


@blueprint.get("")
def show() -> str:
    database, shown = service().database, text_field("show") or "disputed"
    if shown not in QUEUES:
        abort(404, "There is no such queue.")
    page = paged(database, QUEUES[shown](), 20)
    given: defaultdict[tuple[int, str], dict[str, bool]] = defaultdict(dict)
    with database.connect() as connection:
        for label in connection.execute(select(labels).where(labels.c.digest.in_([row.digest for row in page.rows]))):
            given[label.installation_id, label.digest][label.mark] = label.value
        theirs = installations.c.id.in_([row.installation_id for row in page.rows])
        withheld = set(connection.scalars(select(installations.c.id).where(theirs).filter_by(shares_corrections=False)))
    return render_template("admin/labelling.html", shown=shown, page=page, given=given, withheld=withheld)


@blueprint.post("/save")
def save() -> ResponseReturnValue:
    marks = {mark: _ANSWERS[text_field(mark)] for mark in Scores._fields if text_field(mark) in _ANSWERS}
    if not marks:
        return _back("Nothing was saved: answer at least one of the three questions.")
    database, which, subject = service().database, _which(), text_field("subject")
    stored = select(verdicts.c.message).filter_by(subject=subject) if subject else select(labels.c.message)
    with database.connect() as connection:
        message = connection.scalar(stored.filter_by(**which).limit(1))
    if message is None:
        abort(404, "That message is no longer stored.")
    label_store.store(database, number_field("installation") or 0, message, marks, origin="admin")
    return _back("The label is saved.")


@blueprint.post("/forget")
def forget() -> ResponseReturnValue:
    with service().database.begin() as connection:
        connection.execute(delete(labels).filter_by(**_which()))
    return _back("The message's labels are deleted.")


def _which() -> dict[str, object]:
    return {"installation_id": number_field("installation") or 0, "digest": text_field("digest")}


def _back(notice: str) -> ResponseReturnValue:
    notify(notice)
    return redirect(url_for(".show", show=text_field("show") or None, page=number_field("page")), 303)
