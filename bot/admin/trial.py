"""The box to try a message. The model is loaded by a process of its own, which takes its memory away with it."""

import json
import logging
import subprocess
import threading
from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from bot.service import service
from saywhy.errors import SaywhyError
from saywhy.processes import python_module
from saywhy.scoring import STRICTNESSES

MAX_LENGTH = 65_536
"""Of the message and of the description: the longest description that GitHub takes."""
_SECONDS = 60
_DEFAULTS = {"message": "", "description": "", "strictness": "balanced"}

blueprint = Blueprint("trial", __name__, url_prefix="/try")
log = logging.getLogger(__name__)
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
        return _page(asked, answer=_judged(asked))
    except SaywhyError as error:
        return _page(asked, problem=str(error)), 503
    finally:
        _one_at_a_time.release()


def _judged(asked: dict[str, str]) -> dict[str, Any]:
    question = json.dumps({**asked, "settings": dict(service().settings.environment)})
    try:
        process = subprocess.run(
            python_module("bot.admin.trial_process"), input=question, capture_output=True, text=True, timeout=_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise SaywhyError(f"the model did not answer in {_SECONDS} seconds") from None
    if process.returncode:
        # Its traceback may quote the message.
        log.warning("The process that judges a tried message ended with %d", process.returncode)
        raise SaywhyError("the message could not be judged; run `saywhy doctor` to check the model")
    answer: dict[str, Any] = json.loads(process.stdout)
    if "problem" in answer:
        raise SaywhyError(answer["problem"])
    return answer


def _page(asked: dict[str, str], **outcome: object) -> str:
    return render_template("admin/trial.html", asked=asked, strictnesses=STRICTNESSES, **outcome)
