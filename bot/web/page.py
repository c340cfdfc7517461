"""What every page shares: assets, security headers, error pages and template filters."""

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
    # Under `no-referrer`, a browser would leave the origin out of a form that it posts.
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
        blueprint.register_error_handler(kind, problem_page)


def unknown_address(error: HTTPException) -> Response:
    """Answer a request that matches no route with a page that says where to go."""
    if error.code == 404:
        title, text = "There is no such page", "Check the address, or use one of the links below."
    elif request.path.rstrip("/") == "/webhook":
        title, text = "This address is for GitHub", "It is reachable. GitHub posts its deliveries here."
    elif request.method == "POST":
        title, text = "This address takes no data", "GitHub must post its deliveries to `/webhook`."
    else:
        title, text = "This address only takes a form", "Go back to the page that has the form, and send it again."
    page = render_template("problem.html", title=title, text=text, tone="warn")
    return _add_headers(Response(page, error.code, error.get_headers()))


def content_policy(form_action: str = "'self'") -> str:
    own = "; ".join(f"{kind}-src 'self'" for kind in ("style", "script", "img", "connect"))
    return f"default-src 'none'; {own}; base-uri 'none'; frame-ancestors 'none'; form-action {form_action}"


def browser_origin() -> str:
    """Return the origin of the page that posted a form. Behind a proxy that ends TLS, it is not the request's own."""
    origin = request.origin or ""
    return origin if origin.startswith(("http://", "https://")) else request.host_url.rstrip("/")


@assets.app_template_filter()
def visible(text: str) -> str:
    """Show the control and text-direction characters in someone's text as escapes."""
    return "\n".join(escape_terminal(line.removesuffix("\r")) for line in text.split("\n"))


@assets.app_template_filter()
def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


@assets.app_template_filter()
def thousands(number: int) -> str:
    return f"{number:,}"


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
    """Turn an error's text into a sentence, with the parts in backticks shown as code."""
    first = text[:1] if text.startswith("saywhy") else text[:1].upper()
    whole = first + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(whole))))


def _limit_forms() -> None:
    request.max_content_length = request.max_form_memory_size = MAX_FORM_BYTES


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Content-Security-Policy", content_policy())
    return response


def problem_page(error: Exception, **context: str) -> tuple[str, int]:
    if isinstance(error, HTTPException):
        status, title, text = error.code or 500, error.name, error.description
    elif isinstance(error, SaywhyError):
        status, title, text = 409, "That did not work", describe(error)
    else:
        log.warning("A page could not reach the database", exc_info=error)
        status, title, text = 503, "The database does not answer", "Try again, or run `saywhy doctor` for the cause."
    return render_template("problem.html", title=title, text=text, **context), status
