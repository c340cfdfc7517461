"""The manifest flow, with the two web pages that a browser meets in it, and what `saywhy doctor` reads.

In `hub.state`: "manifest" and "owner" (as last posted), "hook" (its config), "approved" (an installation's
permissions, by id), "no_secret" (register with a null webhook secret).
"""

import json
import secrets
from urllib.parse import urlencode

from flask import Blueprint, Flask, abort, g, redirect, request
from markupsafe import escape

from tests.support.standin.replies import found, needs, paged
from tests.support.standin.routes.app import app as profile

routes = Blueprint("registration", __name__)


def add_web_pages(hub):
    """Serve the pages that a browser meets in the flow. They are outside the API, its prefix and its checks."""
    web = Flask(__name__)

    @web.post("/settings/apps/new")
    @web.post("/organizations/<owner>/settings/apps/new")
    def create(owner=None):
        manifest, code = json.loads(request.form["manifest"]), secrets.token_hex(20)
        if not manifest.get("url") or len(manifest["name"]) > 34:
            abort(422)
        hub.state.update(manifest=manifest, owner=owner, code=code, hook=dict(manifest["hook_attributes"]))
        return redirect(f"{manifest['redirect_url']}?{urlencode({'code': code, 'state': request.args['state']})}")

    @web.get("/apps/<slug>/installations/new")
    def install(slug):
        back = escape(hub.state.get("manifest", {}).get("setup_url", ""))
        return f'<link rel=icon href=data:,><h1>Install {escape(slug)}</h1><a href="{back}">Install</a>'

    def dispatch(environ, respond):
        is_page = environ["PATH_INFO"].startswith(("/settings/", "/organizations/", "/apps/"))
        return (web if is_page else api)(environ, respond)

    api, hub._server.app = hub._server.app, dispatch


@routes.post("/app-manifests/<code>/conversions")
@needs(None)
def conversion(code):
    state = g.hub.state
    found(state.pop("code") if state.get("code") == code else None)
    secret = None if state.get("no_secret") else g.hub.webhook_secret
    return {**profile(), "pem": g.hub.private_key, "webhook_secret": secret, "client_secret": "unused"}, 201


@routes.route("/app/hook/config", methods=["GET", "PATCH"])
@needs("jwt")
def hook_config():
    hook = g.hub.state.setdefault("hook", {"url": "https://saywhy.example/webhook"})
    hook.update(request.get_json(silent=True) or {})
    return {**hook, "secret": "********"}


@routes.get("/app/installations")
@needs("jwt")
def installations():
    owners = {repo.installation: repo.name.partition("/")[0] for repo in g.hub.repositories.values()}
    return paged(
        [
            {
                "id": number,
                "account": {"login": owner},
                "html_url": f"{request.host_url}organizations/{owner}/settings/installations/{number}",
                "permissions": g.hub.state.get("approved", {}).get(number, g.hub.permissions),
                "repository_selection": g.hub.state.get("repository_selection", "all"),
            }
            for number, owner in owners.items()
        ]
    )


@routes.get("/rate_limit")
@needs(None)
def rate_limit():
    return {"resources": {}}
