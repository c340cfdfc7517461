"""The server: authentication, permissions, renames, validation and faults, around the modules in `routes`."""

import functools
import importlib
import math
import pkgutil
import secrets
import threading
import time
from pathlib import Path
from typing import NamedTuple

import jwt
import yaml
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import Flask, g, request
from werkzeug.serving import WSGIRequestHandler, make_server

from tests.support import ROOT
from tests.support.standin import openapi, routes, webhooks
from tests.support.standin.faults import Fault, Faults
from tests.support.standin.replies import failure, found, invalid, refuse, require_access
from tests.support.standin.world import Repository

MANIFEST = yaml.safe_load((ROOT / "app.yml").read_text())
REPOSITORY = "/repos/<owner>/<name>"
BY_ID = "/repositories/<int:repository_id>"


class Call(NamedTuple):
    method: str
    path: str
    status: int


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@functools.cache
def _key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


class StandIn:
    app_id = 4242
    client_id = "Iv23standin"
    slug = "saywhy-test"
    webhook_secret = "a secret of the stand-in"
    personal_token = "ghp_standin"

    def __init__(self, prefix=""):
        self.prefix = prefix
        self.private_key = (
            _key()
            .private_bytes(
                serialization.Encoding.PEM,
                serialization.PrivateFormat.TraditionalOpenSSL,
                serialization.NoEncryption(),
            )
            .decode()
        )
        self.permissions = dict(MANIFEST["default_permissions"])
        self.repositories = {}  # by id
        self.suspended = set()  # installations
        self.behind_allow_list = set()  # installations
        self.tokens = {}  # token -> (installation, when it expires)
        self.token_seconds = 3600
        self.delay = 0  # seconds before every answer
        self.faults = Faults()
        self.calls = []
        self.violations = []
        self.deliveries = []
        self.state = {}  # for route modules' own things
        self.lock = threading.RLock()
        self._closing = threading.Event()
        openapi.operations()
        self._server = make_server("127.0.0.1", 0, self._application(), threaded=True, request_handler=_Quiet)
        self.url = f"http://127.0.0.1:{self._server.port}{prefix}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, error_type, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
        assert error_type or not self.violations, self.violations

    def reset(self):
        """Empty the world but keep the address and the tokens, which is much quicker than a new stand-in."""
        self.faults, self.delay = Faults(), 0
        self.behind_allow_list.clear()
        self.permissions = dict(MANIFEST["default_permissions"])
        for things in (self.repositories, self.suspended, self.calls, self.violations, self.deliveries, self.state):
            things.clear()

    def repository(self, name="acme/widgets", installation=1, **options):
        repo = Repository(name, installation, **options)
        self.repositories[repo.id] = repo
        return repo

    def environment(self, folder):
        """The settings that point saywhy here. The private key is written into `folder`."""
        key_file = Path(folder) / "app.pem"
        key_file.write_text(self.private_key)
        key_file.chmod(0o600)
        return {
            "SAYWHY_GITHUB_API_URL": self.url,
            "SAYWHY_APP_ID": str(self.app_id),
            "SAYWHY_PRIVATE_KEY_FILE": str(key_file),
            "SAYWHY_WEBHOOK_SECRET": self.webhook_secret,
        }

    def delivery(self, event, payload, guid=None):
        return webhooks.Delivery.signed(event, payload, self.webhook_secret, guid)

    def fail(self, what, match="", *, times=1, share=None, applied=False, seconds=1):
        """Plan a fault for the next requests that match, or for a share of them until `faults.clear()`."""
        self.faults.planned.append(Fault(what, match, math.inf if share else times, share or 1, applied, seconds))

    def expire_tokens(self):
        self.tokens.clear()

    def new_token(self, installation):
        token = f"ghs_{self.app_id}_{secrets.token_urlsafe(190)}.{secrets.token_urlsafe(190)}"
        self.tokens[token] = (installation, time.time() + self.token_seconds)
        return token

    def _application(self):
        app = Flask(__name__, static_folder=None)
        app.url_map.merge_slashes = False
        for module in pkgutil.iter_modules(routes.__path__):
            blueprint = importlib.import_module(f"{routes.__name__}.{module.name}").routes
            app.register_blueprint(blueprint, url_prefix=self.prefix)
        for rule in list(app.url_map.iter_rules()):
            if REPOSITORY in rule.rule:
                app.add_url_rule(rule.rule.replace(REPOSITORY, BY_ID), rule.endpoint, methods=rule.methods)
        graphql = importlib.import_module(f"{routes.__name__}.git_data").graphql
        app.add_url_rule(f"{self.prefix.removesuffix('/v3')}/graphql", view_func=graphql, methods=["POST"])
        app.before_request(lambda: self._answer(app.view_functions.get(request.endpoint)))
        app.after_request(self._record)
        return app

    def _answer(self, view):
        g.hub, g.caller, g.installation = self, "anonymous", None
        self._closing.wait(self.delay)
        if view is None:
            invalid("the stand-in has no such route")
        with self.lock:
            self._authenticate(*view.needs)
            fault = self.faults.draw(f"{request.method} {request.path}", g.caller)
            is_write = request.method != "GET" and g.installation is not None
            if refusal := self.faults.refusal(g.caller, is_write):
                return refusal
            self._validate()
            response = None if fault and not fault.applied else view(**self._arguments())
        if fault is None:
            return response
        if fault.what == "too quickly":
            error = {"resource": "PullRequestReview", "code": "custom", "message": "was submitted too quickly"}
            return failure(422, "Validation Failed", errors=[error])
        if fault.what == "hang":
            self._closing.wait(fault.seconds)
            return failure(504, "We couldn't respond to your request in time.")
        return failure(fault.what, "Server Error" if fault.what >= 500 else "Refused by the stand-in")

    def _authenticate(self, permission, level):
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if permission is None:
            return
        if permission == "jwt":
            try:
                required = {"require": ["iat", "exp", "iss"]}
                claims = jwt.decode(token, _key().public_key(), algorithms=["RS256"], options=required)
            except jwt.PyJWTError:
                refuse(401, "A JSON web token could not be decoded")
            is_ours = claims["iss"] in (str(self.app_id), self.client_id)
            if scheme != "Bearer" or not is_ours or claims["exp"] > time.time() + 600:
                refuse(401, "The JSON web token's claims are not valid")
            g.caller = "app"
        elif token in ("", self.personal_token):
            if level == "write":
                refuse(401, "Requires authentication")
            g.caller = token or "anonymous"
        else:
            installation, expires = self.tokens.get(token, (None, 0))
            if expires < time.time():
                refuse(401, "Bad credentials")
            g.caller = g.installation = installation
            require_access(installation)
            if self.permissions.get(permission) not in (level, "write"):
                refuse(403, "Resource not accessible by integration")

    def _validate(self):
        if request.endpoint == "graphql":
            return
        route = request.url_rule.rule.removeprefix(self.prefix).replace(BY_ID, REPOSITORY)
        if request.headers.get("X-GitHub-Api-Version") != "2022-11-28":
            invalid("the API version is not pinned")
        if problems := openapi.problems(request.method, route, request.args, request.get_json(silent=True)):
            invalid("; ".join(problems))

    def _arguments(self):
        """A view under /repos/<owner>/<name> is handed `repo` in their place."""
        arguments = dict(request.view_args)
        if "repository_id" in arguments:
            repo = self.repositories.get(arguments.pop("repository_id"))
        elif "owner" in arguments:
            repo = self._named(f"{arguments.pop('owner')}/{arguments.pop('name')}")
        else:
            return arguments
        is_visible = repo and g.installation in (None, repo.installation)
        return {**arguments, "repo": found(repo if is_visible else None)}

    def _named(self, name):
        for repo in self.repositories.values():
            if repo.name.lower() == name.lower():
                return repo
        for repo in self.repositories.values():
            if name in repo.former_names:
                location = request.url.replace(f"/repos/{name}", f"/repositories/{repo.id}")
                g.location = location
                refuse(301 if request.method == "GET" else 307, "Moved Permanently")
        return None

    def _record(self, response):
        self.calls.append(Call(request.method, request.path.removeprefix(self.prefix), response.status_code))
        for name, value in self.faults.headers(g.caller).items():
            response.headers.setdefault(name, value)
        if "location" in g:
            response.headers["Location"] = g.location
        return response
