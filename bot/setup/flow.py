"""The three steps: our form, the browser's post to GitHub, and GitHub's answer.

Both the link's token and GitHub's code travel in query strings, so nothing here logs an address.
"""

import fcntl
import hmac
import json
import logging
import secrets

from flask import Blueprint, abort, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from bot.admin.page import browser_origin, content_policy, serve_pages
from bot.service import service
from bot.setup import link, manifest
from saywhy.credentials import Credentials, save_credentials
from saywhy.errors import SaywhyError
from saywhy.settings import Settings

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
        return redirect(_go_live(_admit("state"), code), 303)


def _go_live(settings: Settings, code: str) -> str:
    """Store the new App's credentials, and give the address of its install page."""
    # PyGithub would add to the memory of every receiver, for a call that is made once.
    from saywhy.github import errors, registration
    from saywhy.github.app import App

    try:
        app = registration.register(settings.github_api_url, code)
    except errors.NotFound:
        abort(400, "GitHub's code is used up, or over an hour old. Delete that App, and open the set-up link again.")
    except errors.GitHubError as error:
        abort(502, f"{error}. Reload this page to try again; GitHub holds the App's key for an hour.")
    secret = app.webhook_secret or secrets.token_hex(32)
    save_credentials(settings, Credentials(str(app.id), app.pem, secret))
    link.forget(settings)
    log.info("The App is registered, with the id %d", app.id)
    if not app.webhook_secret:
        try:
            registration.set_webhook_secret(App(settings.github_api_url, str(app.id), app.pem), secret)
        except errors.GitHubError as error:
            abort(
                502,
                f"The App is registered, but has no webhook secret: {error}. Copy webhook_secret from "
                f"credentials.json in the data folder into the App's settings, then install it at {app.install_url}",
            )
    return app.install_url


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
