"""The three steps: our form, the browser's post to GitHub, and GitHub's answer.

Both the link's token and GitHub's code travel in query strings, so nothing here logs an address.
"""

import fcntl
import hmac
import json
import logging

from flask import Blueprint, abort, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from bot.setup import link, manifest
from bot.web.page import browser_origin, content_policy, serve_pages
from bot.web.service import service
from bot.web.subprocesses import run_in_subprocess
from saywhy.errors import SaywhyError
from saywhy.service.settings import Settings

blueprint = Blueprint("setup", __name__, url_prefix="/setup", template_folder="templates")
serve_pages(blueprint)
log = logging.getLogger(__name__)


@blueprint.get("")
def start() -> str:
    settings = _admit("token")
    address = settings.public_url or ("" if manifest.is_local(request.host_url) else f"https://{request.host}")
    return _form(settings, webhook=address and f"{address}/webhook")


@blueprint.post("")
def hand_over() -> ResponseReturnValue:
    settings = _admit("token")
    typed = {name: request.form.get(name, "") for name in ("organisation", "webhook")}
    try:
        organisation = manifest.organisation_from(typed["organisation"])
        webhook = manifest.webhook_from(typed["webhook"], settings.github_api_url)
    except SaywhyError as error:
        return _form(settings, problem=str(error), **typed), 400
    # The browser comes back the way it came, so the key is fetched even if the tunnel is not up yet.
    completed = manifest.completed(webhook, browser_origin() + url_for(".callback"), organisation)
    action = f"{manifest.registration_url(settings.github_api_url, organisation)}?state={link.state(settings)}"
    page = render_template("setup/hand_over.html", action=action, manifest=json.dumps(completed))
    # Browsers hold a form's redirects to this policy too, and GitHub may send one through any sign-on service.
    return make_response(page, {"Content-Security-Policy": content_policy(form_action="*")})


@blueprint.get("/callback")
def callback() -> ResponseReturnValue:
    settings = _admit("state")
    code = request.args.get("code", "")
    if not (code.isascii() and code.replace("-", "").replace("_", "").isalnum()):
        abort(400, "GitHub sent no code. Open the set-up link again.")
    # GitHub gives the key once. Taking the lock shows first that the folder can be written.
    with (settings.private_dir() / "setup.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        install_page = run_in_subprocess("bot.setup.conversion", _admit("state"), code=code)
    log.info("The App is registered")
    return redirect(install_page, 303)


def _admit(field: str) -> Settings:
    settings = service().settings
    if not link.is_open(settings):
        abort(404, "This server has its credentials, so set-up is closed. `saywhy doctor` checks them.")
    expected = link.token(settings) if field == "token" else link.state(settings)
    if not hmac.compare_digest(request.values.get(field, "").encode(), expected.encode()):
        abort(403, "Open the whole set-up link, as `saywhy serve` printed it.")
    return settings


def _form(settings: Settings, **fields: str) -> str:
    return render_template(
        "setup/start.html",
        token=link.token(settings),
        github=manifest.web_url(settings.github_api_url).partition("://")[2],
        permissions=manifest.declared()["default_permissions"],
        **fields,
    )
