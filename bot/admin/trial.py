"""The box to try a message. An errand judges it, so that the receiver never holds a model."""

import threading

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from bot.web.service import service
from bot.web.subprocesses import run_in_subprocess
from saywhy.core.scoring import STRICTNESSES
from saywhy.errors import SaywhyError

MAX_LENGTH = 65_536
"""Of the message and of the description: the longest description that GitHub takes."""
_DEFAULTS = {"message": "", "description": "", "strictness": "balanced"}

blueprint = Blueprint("trial", __name__, url_prefix="/try")
_one_at_a_time = threading.Lock()


@blueprint.get("")
def form() -> str:
    return _page(_DEFAULTS)


@blueprint.post("")
def run() -> ResponseReturnValue:
    asked = {name: request.form.get(name, default).replace("\r\n", "\n") for name, default in _DEFAULTS.items()}
    if asked["strictness"] not in STRICTNESSES:
        return _page(asked, problem=f"The strictness must be one of {', '.join(STRICTNESSES)}."), 400
    if max(map(len, asked.values())) > MAX_LENGTH:
        return _page(asked, problem=f"The text is over the limit of {MAX_LENGTH:,} characters."), 413
    # Waiting here would hold threads that deliveries need.
    if not _one_at_a_time.acquire(blocking=False):
        return _page(asked, problem="Another message is being judged. Send this one again in a moment."), 429
    try:
        return _page(asked, answer=run_in_subprocess("bot.admin.trial_process", service().settings, **asked))
    except SaywhyError as error:
        return _page(asked, problem=str(error)), 503
    finally:
        _one_at_a_time.release()


def _page(asked: dict[str, str], **outcome: object) -> str:
    return render_template("admin/trial.html", asked=asked, strictnesses=STRICTNESSES, **outcome)
