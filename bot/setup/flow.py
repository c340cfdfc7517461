"""The steps of set-up: our form, a page that confirms it and posts to GitHub, and GitHub's answer.

Both the link's token and GitHub's code travel in query strings, so nothing here logs an address.
"""

import fcntl
import hmac
import json
import logging
from urllib.parse import urlencode, urlsplit

from flask import Blueprint, abort, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from bot import home
from bot.setup import link, manifest
from bot.setup.address import is_loopback, webhook_address
from bot.web.page import browser_origin, content_policy, problem_page, serve_pages
from bot.web.service import service
from bot.web.subprocesses import run_in_subprocess
from saywhy.errors import SaywhyError
from saywhy.service.settings import Settings

blueprint = Blueprint("setup", __name__, url_prefix="/setup", template_folder="templates")
serve_pages(blueprint)
log = logging.getLogger(__name__)


@blueprint.get("")
def start() -> str:
    settings = _admit()
    is_local = is_loopback(urlsplit(request.host_url).hostname or "")
    address = settings.public_url or ("" if is_local else f"https://{request.host}")
    fields = _fields()
    return _form(settings, {**fields, "webhook": fields["webhook"] or (address and f"{address}/webhook")})


@blueprint.post("")
def submit() -> ResponseReturnValue:
    """Redirect to the confirmation, so that the Back button can return to it. The origin is known only in this POST."""
    _admit()
    return redirect(url_for(".confirm") + "?" + urlencode({**_fields(), "origin": browser_origin()}), 303)


@blueprint.get("/confirm")
def confirm() -> ResponseReturnValue:
    settings, fields = _admit(), _fields()
    try:
        organisation = manifest.organisation_from(fields["organisation"])
        webhook = webhook_address(fields["webhook"], settings.github_api_url)
    except SaywhyError as error:
        return _form(settings, fields, str(error)), 400
    # GitHub sends the browser back to the address that it came from, which works even if the tunnel is not up yet.
    origin = request.args.get("origin") or browser_origin()
    callback_url, may_reword = origin + url_for(".callback"), bool(fields["reword"])
    completed = manifest.completed(webhook.url, callback_url, f"{origin}/", organisation, may_reword=may_reword)
    page = render_template(
        "setup/confirm.html",
        action=f"{manifest.registration_url(settings.github_api_url, organisation)}?state={link.state(settings)}",
        manifest=json.dumps(completed),
        organisation=organisation,
        webhook=webhook,
        fields=fields,
    )
    # Browsers apply this policy to a form's redirects too, and GitHub may redirect through any sign-on service.
    return make_response(page, {"Content-Security-Policy": content_policy(form_action="*")})


@blueprint.get("/callback")
def callback() -> ResponseReturnValue:
    settings, code = _admit("state"), request.args.get("code", "")
    try:
        if not (code.isascii() and code.replace("-", "").replace("_", "").isalnum()):
            raise SaywhyError("GitHub sent no code, so no App was registered.")
        # GitHub gives out the key only once. Taking the lock first proves that the folder is writable.
        with (settings.private_dir() / "setup.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            deliveries = json.dumps(home.delivery_counts())
            install_page = run_in_subprocess("bot.setup.conversion", _admit("state"), code=code, deliveries=deliveries)
    except SaywhyError as error:
        again = url_for(".start", token=link.state(settings)) if link.is_open(settings) else ""
        return problem_page(error, start_again=again)
    log.info("The App is registered")
    return redirect(install_page, 303)


def _admit(field: str = "token") -> Settings:
    """Refuse a request without the link's token.

    The state is accepted too, since it already allows registering an App.
    """
    settings = service().settings
    if not link.is_open(settings):
        abort(make_response(home.show("This server already has an App, so the set-up link is closed."), 404))
    given = request.values.get(field, "").encode()
    if not any(hmac.compare_digest(given, secret.encode()) for secret in (link.token(settings), link.state(settings))):
        abort(403, "Open the whole set-up link, as `saywhy serve` printed it. It prints the link at every start.")
    return settings


def _fields() -> dict[str, str]:
    """Return the form's fields, cut short so that they fit in an address."""
    return {name: request.values.get(name, "")[:300] for name in ("token", "organisation", "webhook", "reword")}


def _form(settings: Settings, fields: dict[str, str], problem: str | None = None) -> str:
    return render_template(
        "setup/start.html",
        github=manifest.web_url(settings.github_api_url).partition("://")[2],
        permissions=manifest.permissions(may_reword=False),
        problem=problem,
        **fields,
    )
