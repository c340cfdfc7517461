"""`app.yml`, completed with this server's addresses, and where on GitHub a browser must post it."""

import ipaddress
import re
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit, urlunsplit

from saywhy.errors import SaywhyError

_LONGEST_NAME = 34
_ORGANISATION = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}")


def declared() -> dict[str, Any]:
    """The permissions and events that saywhy needs. A wheel carries the file in `bot`; a checkout, at its root."""
    import yaml

    package = Path(__file__).parents[1]
    path = package / "app.yml" if (package / "app.yml").exists() else package.parent / "app.yml"
    manifest: dict[str, Any] = yaml.safe_load(path.read_bytes())
    return manifest


def completed(webhook: str, callback: str, organisation: str) -> dict[str, Any]:
    manifest = declared()
    return {
        **manifest,
        # No two Apps on a GitHub may share a name. GitHub's page lets the user change this one.
        "name": f"{manifest['name']}-{organisation or secrets.token_hex(3)}"[:_LONGEST_NAME],
        "url": urlunsplit(urlsplit(webhook)._replace(path="", query="")),
        "hook_attributes": {"url": webhook, "active": True},
        "redirect_url": callback,
    }


def web_url(api_url: str) -> str:
    """GitHub's own site, from the address of its API: github.com, Enterprise Server or SUBDOMAIN.ghe.com."""
    parts = urlsplit(api_url)
    return f"{parts.scheme}://{parts.netloc if parts.path else parts.netloc.removeprefix('api.')}"


def registration_url(api_url: str, organisation: str) -> str:
    owner = f"/organizations/{organisation}" if organisation else ""
    return f"{web_url(api_url)}{owner}/settings/apps/new"


def organisation_from(typed: str) -> str:
    """The name, from `acme`, `@acme` or the address of its page. Empty for the user's own account."""
    name = re.sub(r"^(?:@|(?:https?://)?[^/]+\.[^/]+/(?:orgs/|organizations/)?)", "", typed.strip()).rstrip("/")
    if typed.strip() and not _ORGANISATION.fullmatch(name):
        raise SaywhyError("Give the organisation's name as it stands in its address on GitHub, such as acme.")
    return name


def webhook_from(typed: str, api_url: str) -> str:
    """A bare host gets https:// and /webhook. An address with a path, such as a forwarder's, is kept."""
    address = typed.strip()
    try:
        parts = urlsplit(address if "://" in address else f"https://{address}")
        is_address = parts.scheme in ("http", "https") and parts.port != 0 and not re.search(r"\s", address)
    except ValueError:
        is_address = False
    if not is_address or not parts.hostname:
        raise SaywhyError("Give the webhook's address, such as https://saywhy.example.com/webhook.")
    if is_local(parts.geturl()) and not is_local(api_url):
        raise SaywhyError(
            f"GitHub cannot reach {parts.hostname}. Give this server's public address or, for a trial, a tunnel's."
        )
    return urlunsplit(parts._replace(path=parts.path if parts.path.strip("/") else "/webhook", fragment=""))


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified
