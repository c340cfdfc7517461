"""What every page shares, the set-up pages too: assets, safe headers, error pages and ways to show values."""

import logging
import re
import time
from datetime import UTC, datetime

from flask import Blueprint, Response, render_template, request
from markupsafe import Markup, escape
from sqlalchemy.exc import InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from werkzeug.exceptions import HTTPException

from saywhy.errors import SaywhyError
from saywhy.render.terminal import escape_terminal
from saywhy.service.logs import describe

MAX_FORM_BYTES = 2_000_000
_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    # Not `no-referrer`, under which a browser leaves the origin out of a form that it posts.
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "X-Robots-Tag": "noindex",
}

assets = Blueprint("assets", __name__, static_folder="static", static_url_path="/assets", template_folder="templates")
log = logging.getLogger(__name__)


def serve_pages(blueprint: Blueprint) -> None:
    blueprint.before_request(_limit_forms)
    blueprint.after_request(_add_headers)
    for kind in (HTTPException, SaywhyError, OperationalError, InterfaceError, PoolTimeout):
        blueprint.register_error_handler(kind, _problem)


def content_policy(form_action: str = "'self'") -> str:
    own = "; ".join(f"{kind}-src 'self'" for kind in ("style", "script", "img", "connect"))
    return f"default-src 'none'; {own}; base-uri 'none'; frame-ancestors 'none'; form-action {form_action}"


def browser_origin() -> str:
    """This server's address as the browser that posted a form has it, which a proxy that ends TLS hides from us."""
    origin = request.origin or ""
    return origin if origin.startswith(("http://", "https://")) else request.host_url.rstrip("/")


@assets.app_template_filter()
def visible(text: str) -> str:
    """Someone's text, with the controls and the marks that would reorder it spelt out."""
    return "\n".join(escape_terminal(line.removesuffix("\r")) for line in text.split("\n"))


@assets.app_template_filter()
def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


@assets.app_template_filter()
def duration(seconds: float) -> str:
    unit, length = next((pair for pair in _UNITS if seconds >= pair[1]), _UNITS[-1])
    return counted(int(seconds // length), unit)


@assets.app_template_filter()
def when(epoch: float) -> Markup:
    moment, ago = datetime.fromtimestamp(epoch, UTC), time.time() - epoch
    words = "just now" if abs(ago) < 2 else f"{duration(ago)} ago" if ago > 0 else f"in {duration(-ago)}"
    tag = Markup('<time datetime="{}" title="{}">{}</time>')
    return tag.format(moment.isoformat(timespec="seconds"), f"{moment:%Y-%m-%d %H:%M:%S} UTC", words)


@assets.app_template_filter()
def sentence(text: str) -> Markup:
    """An error's text, which is written to follow `saywhy: ` in a terminal, with commands in backticks."""
    first = text[:1] if text.startswith("saywhy") else text[:1].upper()
    whole = f"{first}{text[1:]}{'.' * (not text.endswith(('.', '?', '!')))}"
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(whole))))


def _limit_forms() -> None:
    request.max_content_length = request.max_form_memory_size = MAX_FORM_BYTES


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Content-Security-Policy", content_policy())
    return response


def _problem(error: Exception) -> tuple[str, int]:
    if isinstance(error, HTTPException):
        status, title, text = error.code or 500, error.name, error.description
    elif isinstance(error, SaywhyError):
        status, title, text = 409, "That did not work", describe(error)
    else:
        log.warning("A page could not reach the database", exc_info=error)
        status, title, text = 503, "The database does not answer", "Try again, or run `saywhy doctor` for the cause."
    return render_template("problem.html", title=title, text=text), status
