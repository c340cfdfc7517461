"""Register the App from a manifest, and read its settings and installations from GitHub."""

import time
from collections.abc import Iterator
from email.utils import parsedate_to_datetime
from urllib.parse import quote

import msgspec
import requests

from saywhy.github.app import App
from saywhy.github.client import API_VERSION, TIMEOUT_SECONDS, Client
from saywhy.github.errors import GitHubError, Unavailable


class Profile(msgspec.Struct, frozen=True):
    id: int
    slug: str
    html_url: str
    permissions: dict[str, str] = {}
    events: list[str] = []

    @property
    def install_url(self) -> str:
        return f"{self.html_url}/installations/new"


class Registration(Profile, frozen=True, kw_only=True):
    pem: str
    webhook_secret: str | None = None

    def __repr__(self) -> str:
        return f"Registration(id={self.id})"


class OwnerAccount(msgspec.Struct, frozen=True):
    """An account on GitHub. A user or an organisation has a login, and an enterprise has a slug."""

    login: str = ""
    slug: str = ""


class Installation(msgspec.Struct, frozen=True):
    id: int
    html_url: str
    account: OwnerAccount | None = None
    permissions: dict[str, str] = {}
    """The permissions that the owner has approved, which may be fewer than the App asks for."""
    suspended_at: str | None = None
    repository_selection: str = "selected"

    @property
    def owner(self) -> str:
        return (self.account and (self.account.login or self.account.slug)) or f"installation {self.id}"


def register(base_url: str, code: str) -> Registration:
    """Exchange the code that ends the manifest flow. This is the only time that GitHub sends the key."""
    segment = quote(code, safe="")
    try:
        reply = Client.with_token(base_url, None).request("POST", f"/app-manifests/{segment}/conversions")
    except GitHubError as error:
        # Remove the code from the error's text, because anyone who has an unused code can fetch the key.
        error.args = (str(error).replace(f"/{segment}/", "/CODE/"),)
        raise error from None
    return msgspec.convert(reply.data, Registration)


def profile(app: App) -> Profile:
    return msgspec.convert(app.client.get("/app"), Profile)


def installations(app: App) -> Iterator[Installation]:
    return (msgspec.convert(item, Installation) for item in app.client.items("/app/installations"))


def installation(app: App, installation_id: int) -> Installation:
    return msgspec.convert(app.client.get(f"/app/installations/{installation_id}"), Installation)


def repository_ids(app: App, installation_id: int) -> set[int]:
    """List the repositories that an installation covers. This takes one call for each hundred."""
    pages = app.installation(installation_id).pages("/installation/repositories")
    return {repository["id"] for page in pages for repository in page.data["repositories"]}


def webhook_url(app: App) -> str | None:
    url: str | None = app.client.get("/app/hook/config").get("url")
    return url


def set_webhook_secret(app: App, secret: str) -> None:
    app.client.request("PATCH", "/app/hook/config", body={"secret": secret})


def clock_ahead(base_url: str) -> float:
    """Seconds by which this machine's clock is ahead of GitHub's.

    A wrong clock makes the App's tokens invalid, so this request has none. An error response has a date too.
    """
    try:
        headers = {"X-GitHub-Api-Version": API_VERSION}
        reply = requests.get(f"{base_url}/rate_limit", headers=headers, timeout=TIMEOUT_SECONDS)
        return time.time() - parsedate_to_datetime(reply.headers["Date"]).timestamp()
    except (requests.RequestException, KeyError, ValueError) as error:
        raise Unavailable(f"GitHub did not tell the time ({type(error).__name__})") from error
