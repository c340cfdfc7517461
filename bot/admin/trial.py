"""The Try a message page. A subprocess judges the message, so that the receiver never holds a model."""

import threading

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from bot.web.service import service
from bot.web.subprocesses import run_in_subprocess
from saywhy.core.scoring import STRICTNESSES
from saywhy.errors import SaywhyError

MAX_LENGTHS = {"message": 65_536, "description": 65_536, "diff": 1_000_000}
"""GitHub has the same limit on a description."""
MAX_REQUESTS = 3
"""One request is judged while the others wait. More would occupy threads that deliveries need."""
_DEFAULTS = {"message": "", "diff": "", "description": "", "strictness": "balanced"}

blueprint = Blueprint("trial", __name__, url_prefix="/try")
_admitted = threading.BoundedSemaphore(MAX_REQUESTS)
_one_at_a_time = threading.Lock()


@blueprint.get("")
def form() -> str:
    return _page(_DEFAULTS)


@blueprint.post("")
def run() -> ResponseReturnValue:
    asked = {name: request.form.get(name, default).replace("\r\n", "\n") for name, default in _DEFAULTS.items()}
    if asked["strictness"] not in STRICTNESSES:
        return _page(asked, problem=f"The strictness must be one of {', '.join(STRICTNESSES)}."), 400
    for name, limit in MAX_LENGTHS.items():
        if len(asked[name]) > limit:
            return _page(asked, problem=f"The {name} is over the limit of {limit:,} characters."), 413
    if not _admitted.acquire(blocking=False):
        return _page(asked, problem="Other messages are being judged. Send this one again in a moment."), 429
    try:
        with _one_at_a_time:
            answer = run_in_subprocess("bot.admin.trial_process", service().settings, **asked)
    except SaywhyError as error:
        return _page(asked, problem=str(error)), 503
    finally:
        _admitted.release()
    return (_page(asked, problem=answer["refusal"]), 400) if "refusal" in answer else _page(asked, answer=answer)


def _page(asked: dict[str, str], **outcome: object) -> str:
    return render_template("admin/trial.html", asked=asked, strictnesses=STRICTNESSES, **outcome)
