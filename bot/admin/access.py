"""Admit a script that sends the admin token, or a browser that has signed in with it.

A browser's cookie is the random key of a row in the database. So every receiver accepts it, signing out ends it, and it
reveals nothing about the token.
"""

import hmac
import secrets

from flask import Blueprint, abort, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from bot.web.auth import has_bearer_admin_token, is_admin_token
from bot.web.page import browser_origin
from bot.web.service import service
from saywhy.service.credentials import admin_token
from saywhy.store import sessions

COOKIE = "saywhy_admin"
SESSION_SECONDS = 12 * 3600
_ROOT = "/admin"
_RESENT_FORM = f"{_ROOT}/try"
"""The only form that is sent again after signing in. It holds typed text and changes no data."""

blueprint = Blueprint("access", __name__)


def guard() -> ResponseReturnValue | None:
    """Run before every admin view. Return a response to refuse the request."""
    is_form = request.method not in ("GET", "HEAD", "OPTIONS")
    if is_form and request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        abort(403, "The form was sent from another site.")
    # No browser adds the admin token by itself, so a request that has it needs no CSRF token.
    if request.blueprint == "admin.access" or has_bearer_admin_token() or _form_has_admin_token():
        return None
    is_resent = is_form and request.path == _RESENT_FORM
    if not _is_signed_in():
        return _ask_for_token(_form_page() if is_form else request.full_path.rstrip("?"), resend=is_resent)
    if is_form and not hmac.compare_digest(request.form.get("csrf", "").encode(), csrf_token().encode()):
        if is_resent:
            return _ask_for_token(_RESENT_FORM, 403, resend=True)
        abort(403, "The form is out of date, or came from another site. Reload its page and send it again.")
    return None


def csrf_token() -> str:
    return _key("csrf").partition(":")[2]


def session_key() -> str:
    return _key("session")


@blueprint.get("/sign-in")
def sign_in_page() -> ResponseReturnValue:
    return redirect(_ROOT, 303) if _is_signed_in() else _ask_for_token(_ROOT, 200)


@blueprint.post("/sign-in")
def sign_in() -> ResponseReturnValue:
    target, resend = request.form.get("next", ""), "resend" in request.form
    if not _form_has_admin_token():
        return _ask_for_token(target, wrong=True, resend=resend)
    session = secrets.token_urlsafe(32)
    sessions.start(service().database, _key("session", session), SESSION_SECONDS)
    is_ours = target.startswith((f"{_ROOT}/", f"{_ROOT}?")) and target.isprintable()
    response = redirect(_RESENT_FORM, 307) if resend else redirect(target if is_ours else _ROOT, 303)
    secure = browser_origin().startswith("https://")
    response.set_cookie(COOKIE, session, SESSION_SECONDS, path=_ROOT, secure=secure, httponly=True, samesite="Lax")
    return response


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    """Sign out. This needs no CSRF token, so it also works from a tab that was opened in an earlier session."""
    sessions.end(service().database, session_key())
    response = redirect(url_for(".sign_in_page"), 303)
    response.delete_cookie(COOKIE, path=_ROOT)
    return response


def _is_signed_in() -> bool:
    return COOKIE in request.cookies and sessions.is_open(service().database, session_key())


def _form_has_admin_token() -> bool:
    return "token" in request.form and is_admin_token(request.form["token"].strip())


def _form_page() -> str:
    """Return the page that a posted form belongs to, such as /admin/queue for /admin/queue/retry."""
    return "/".join(request.path.split("/")[:3])


def _ask_for_token(target: str, status: int = 401, *, wrong: bool = False, resend: bool = False) -> ResponseReturnValue:
    own = ("csrf", "token", "next", "resend")
    kept = {name: value for name, value in request.form.items() if resend and name not in own}
    page = render_template("admin/sign_in.html", next=target, wrong=wrong, kept=kept)
    return make_response(page, status, {"WWW-Authenticate": 'Bearer realm="saywhy"'})


def _key(purpose: str, session: str | None = None) -> str:
    """Derive a key from the cookie and the admin token, so that a new token signs every browser out."""
    subject = f"{purpose} {session or request.cookies.get(COOKIE, '')}"
    return f"{purpose}:{hmac.new(admin_token(service().settings).encode(), subject.encode(), 'sha256').hexdigest()}"
