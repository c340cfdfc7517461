"""The App's manifest, which is `app.yml` with this server's addresses, and the GitHub page that takes it."""

import re
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit, urlunsplit

from saywhy.errors import SaywhyError

_LONGEST_NAME = 34
_ORGANISATION = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}")


def declared() -> dict[str, Any]:
    """Return the contents of `app.yml`. A wheel has the file in `bot`, and a checkout has it at its root."""
    import yaml

    package = Path(__file__).parents[1]
    path = package / "app.yml" if (package / "app.yml").exists() else package.parent / "app.yml"
    manifest: dict[str, Any] = yaml.safe_load(path.read_bytes())
    return manifest


def permissions(*, may_reword: bool) -> dict[str, str]:
    """Return those of `app.yml`, and with `may_reword` the optional one that lets Apply reword commits."""
    return {**declared()["default_permissions"], **({"contents": "write"} if may_reword else {})}


def completed(webhook: str, callback: str, home: str, organisation: str, *, may_reword: bool = False) -> dict[str, Any]:
    """Return the manifest with its URLs.

    GitHub goes to `callback` after registering, and to `home` after installing.
    """
    manifest = declared()
    return {
        **manifest,
        "default_permissions": permissions(may_reword=may_reword),
        # App names must be unique on a GitHub host. The user can change this one on GitHub's page.
        "name": f"{manifest['name']}-{organisation or secrets.token_hex(3)}"[:_LONGEST_NAME],
        "url": urlunsplit(urlsplit(webhook)._replace(path="", query="")),
        "hook_attributes": {"url": webhook, "active": True},
        "redirect_url": callback,
        "setup_url": home,
    }


def web_url(api_url: str) -> str:
    """Return the address of the GitHub site that has this API: github.com, Enterprise Server or SUBDOMAIN.ghe.com."""
    parts = urlsplit(api_url)
    return f"{parts.scheme}://{parts.netloc if parts.path else parts.netloc.removeprefix('api.')}"


def registration_url(api_url: str, organisation: str) -> str:
    owner = f"/organizations/{organisation}" if organisation else ""
    return f"{web_url(api_url)}{owner}/settings/apps/new"


def organisation_from(typed: str) -> str:
    """Read the name from `acme`, `@acme` or the address of its page. It is empty for the user's own account."""
    name = re.sub(r"^(?:@|(?:https?://)?[^/]+\.[^/]+/(?:orgs/|organizations/)?)", "", typed.strip()).rstrip("/")
    if typed.strip() and not _ORGANISATION.fullmatch(name):
        raise SaywhyError("Give the organisation's name as it stands in its address on GitHub, such as acme.")
    return name
