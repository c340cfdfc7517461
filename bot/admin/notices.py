"""The line that says what a form did. It is shown once, on the page that the form leads to."""

import time
from typing import Literal

import msgspec
from flask import redirect, request
from flask.typing import ResponseReturnValue

from bot.admin.access import session_key
from bot.web.service import service
from saywhy.store import sessions

_SECONDS = 30

Tone = Literal["good", "warn", "bad"]


class Notice(msgspec.Struct):
    text: str
    tone: Tone
    undo: str
    """What the page's Undo button sends. It is empty where there is nothing to undo."""
    anchor: str
    """The place on the page to which Undo returns."""
    blueprint: str | None
    expires_at: float


def redirect_with_notice(address: str, text: str, tone: Tone = "good", undo: str = "") -> ResponseReturnValue:
    notice = Notice(text, tone, undo, address.partition("#")[2], request.blueprint, time.time() + _SECONDS)
    sessions.set_notice(service().database, session_key(), msgspec.json.encode(notice).decode())
    return redirect(address, 303)


def take_notice() -> Notice | None:
    if "X-Live" in request.headers:  # a page that is refreshing one of its parts would never show it
        return None
    if (stored := sessions.take_notice(service().database, session_key())) is None:
        return None
    notice = msgspec.json.decode(stored, type=Notice)
    return notice if notice.blueprint == request.blueprint and notice.expires_at > time.time() else None
