"""Who may use the admin pages: a script that sends the admin token, or a browser that signed in with it.

A browser's cookie is a random name for a row in the database. So every receiver knows it, signing out ends
it, and nothing that a visitor is handed helps to guess the token.
"""

import hmac
import secrets

from flask import Blueprint, abort, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from bot.web.auth import bears_admin_token, is_admin_token
from bot.web.page import browser_origin
from bot.web.service import service
from saywhy.service.credentials import admin_token
from saywhy.store import sessions

COOKIE = "saywhy_admin"
SESSION_SECONDS = 12 * 3600
_ROOT = "/admin"

blueprint = Blueprint("access", __name__)


def guard() -> ResponseReturnValue | None:
    """Runs before every admin view."""
    changes_things = request.method not in ("GET", "HEAD", "OPTIONS")
    if changes_things and request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        abort(403, "The form was sent from another site.")
    # No browser adds a bearer token by itself, so a request that has one needs no CSRF token.
    if request.endpoint == "admin.access.sign_in" or bears_admin_token():
        return None
    if COOKIE not in request.cookies or not sessions.is_open(service().database, _key("session")):
        return _ask_for_token(_ROOT if changes_things else request.full_path.rstrip("?"))
    if changes_things and not hmac.compare_digest(request.form.get("csrf", "").encode(), csrf_token().encode()):
        abort(403, "The form is out of date, or came from another site. Reload its page and send it again.")
    return None


def csrf_token() -> str:
    return _key("csrf").partition(":")[2]


def notify(text: str) -> None:
    """Say on this browser's next page what was done."""
    if COOKIE in request.cookies:
        sessions.set_notice(service().database, _key("session"), text)


def take_notice() -> str | None:
    if "X-Live" in request.headers:  # a page that is refreshing one of its parts, and would never show it
        return None
    return sessions.take_notice(service().database, _key("session"))


@blueprint.post("/sign-in")
def sign_in() -> ResponseReturnValue:
    target = request.form.get("next", "")
    if not is_admin_token(request.form.get("token", "").strip()):
        return _ask_for_token(target, wrong=True)
    session = secrets.token_urlsafe(32)
    sessions.start(service().database, _key("session", session), SESSION_SECONDS)
    is_ours = target.startswith((f"{_ROOT}/", f"{_ROOT}?")) and target.isprintable()
    response = redirect(target if is_ours else _ROOT, 303)
    secure = browser_origin().startswith("https://")
    response.set_cookie(COOKIE, session, SESSION_SECONDS, path=_ROOT, secure=secure, httponly=True, samesite="Lax")
    return response


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    sessions.end(service().database, _key("session"))
    response = redirect(url_for("admin.checks.recent"), 303)
    response.delete_cookie(COOKIE, path=_ROOT)
    return response


def _ask_for_token(target: str, *, wrong: bool = False) -> ResponseReturnValue:
    page = render_template("admin/sign_in.html", next=target, wrong=wrong)
    return make_response(page, 401, {"WWW-Authenticate": 'Bearer realm="saywhy"'})


def _key(purpose: str, session: str | None = None) -> str:
    """Keyed by the admin token, so that a new token signs every browser out."""
    subject = f"{purpose} {session or request.cookies.get(COOKIE, '')}"
    return f"{purpose}:{hmac.new(admin_token(service().settings).encode(), subject.encode(), 'sha256').hexdigest()}"
