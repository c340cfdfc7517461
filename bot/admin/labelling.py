"""The Labelling page: an admin labels the messages that were disputed, or that the model was unsure of.

The page is one form. Its fields for a message end in that message's position on the page.
"""

import msgspec
from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from bot.admin.fields import number_field, page_number, text_field
from bot.admin.notices import Tone, redirect_with_notice
from bot.web.page import counted
from bot.web.service import service
from saywhy.store import label_edits, label_queues
from saywhy.store.label_edits import LabelEdit, MessageKey, Snapshot

QUESTIONS = {"what": "Says what changed?", "why": "Says why?", "routine": "Routine, so needs no reason?"}
_ANSWERS = {"yes": True, "no": False}

blueprint = Blueprint("labelling", __name__, url_prefix="/labels")


@blueprint.get("")
def show() -> str:
    database, shown = service().database, text_field("show") or "disputed"
    if shown not in label_queues.QUEUES:
        abort(404, "There is no such queue.")
    page, counts = label_queues.read_queue(database, shown, page_number())
    return render_template(
        "admin/labelling.html",
        shown=shown,
        page=page,
        counts=counts,
        questions=QUESTIONS,
        labels=label_edits.labels_of(database, [MessageKey(row.installation_id, row.digest) for row in page.rows]),
        withheld=label_edits.withholding(database, {row.installation_id for row in page.rows}),
    )


@blueprint.post("/save")
def save() -> ResponseReturnValue:
    """Save each answer that was changed. A message's own answer overrules the one for all ticked messages."""
    for_ticked = {mark: _ANSWERS[text] for mark in QUESTIONS if (text := text_field(mark)) in _ANSWERS}
    ticked, answers = _ticked(), {}
    for position in _positions():
        changed = {
            mark: _ANSWERS.get(text)
            for mark in QUESTIONS
            if (text := text_field(f"{mark}-{position}")) != text_field(f"saved-{mark}-{position}")
        }
        if new := {**(for_ticked if position in ticked else {}), **changed}:
            answers[position] = new
    if not answers:
        return _back("Nothing was saved. Change an answer, or tick messages and answer for them.", "warn")
    return _answer(answers, "Saved your answers on {}.")


@blueprint.post("/clear")
def clear() -> ResponseReturnValue:
    if not _ticked():
        return _back("Nothing was removed, because no message was ticked.", "warn")
    return _answer(dict.fromkeys(_ticked(), dict.fromkeys(QUESTIONS)), "Removed your answers on {}.")


@blueprint.post("/delete")
def delete() -> ResponseReturnValue:
    if not _ticked():
        return _back("Nothing was deleted, because no message was ticked.", "warn")
    before = label_edits.delete_all(service().database, [_key(position) for position in _ticked()])
    text = f"Deleted everyone's labels on {counted(len(before.messages), 'message')}."
    return _back(text, before=before, at=f"message-{_ticked()[0]}")


@blueprint.post("/undo")
def undo() -> ResponseReturnValue:
    try:
        before = msgspec.json.decode(request.form.get("undo", ""), type=Snapshot)
    except msgspec.DecodeError:
        abort(400, "The form does not say what to undo.")
    label_edits.restore(service().database, before)
    return _back(f"Undid the change to {counted(len(before.messages), 'message')}.", at=text_field("at") or None)


def _answer(answers: dict[int, dict[str, bool | None]], text: str) -> ResponseReturnValue:
    edits = {_key(position): LabelEdit(text_field(f"subject-{position}"), new) for position, new in answers.items()}
    before = label_edits.answer(service().database, edits)
    # A message leaves its queue once it is labelled, and the next one moves up into its position.
    position = max(answers) - (0 if text_field("show") == "labelled" else len(answers) - 1)
    return _back(text.format(counted(len(edits), "message")), before=before, at=f"message-{position}")


def _positions() -> list[int]:
    return [position for position in range(label_queues.PAGE_SIZE) if text_field(f"digest-{position}")]


def _ticked() -> list[int]:
    return [position for position in _positions() if str(position) in request.form.getlist("ticked")]


def _key(position: int) -> MessageKey:
    return MessageKey(number_field(f"installation-{position}") or 0, text_field(f"digest-{position}"))


def _back(text: str, tone: Tone = "good", before: Snapshot | None = None, at: str | None = None) -> ResponseReturnValue:
    address = url_for(".show", show=text_field("show") or None, page=number_field("page"), _anchor=at)
    return redirect_with_notice(address, text, tone, msgspec.json.encode(before).decode() if before else "")
