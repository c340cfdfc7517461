"""Correct or refuse the webhook address of the set-up form. It is only read as text, never contacted."""

import ipaddress
import re
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit, urlunsplit

from bot.setup.manifest import web_url
from saywhy.errors import SaywhyError

_EXAMPLE = "such as https://saywhy.example.com/webhook"
_MISTYPED_SCHEME = re.compile(r"^(?:(https?)(?:[:;][/\\]*|[/\\]+))+", re.IGNORECASE)
_HOST_NAME = re.compile(r"(?:[a-z0-9_][a-z0-9_-]*\.)*[a-z][a-z0-9_-]*")
_OWN_PAGE = re.compile(r"(?:/(?:webhooks?|healthz|readyz|metrics))+$|/(?:setup|admin)(?:/.*)?$|^$", re.IGNORECASE)
_PRIVATE_DOMAINS = (".corp", ".home", ".home.arpa", ".internal", ".intranet", ".lan", ".local", ".localdomain", ".svc")


class WebhookAddress(NamedTuple):
    url: str
    warnings: list[str]
    """Reasons why deliveries may not arrive, which only the person who typed the address can rule out."""


def webhook_address(typed: str, api_url: str) -> WebhookAddress:
    """Add `https://` and `/webhook` where they are missing. An unknown path, such as a forwarder's, is kept."""
    parts, host = _split(typed)
    warnings = []
    if is_loopback(host):
        if not is_loopback(urlsplit(api_url).hostname or ""):
            raise _unreachable(host, "the name that every machine has for itself")
    elif host == urlsplit(web_url(api_url)).hostname and parts.port is None:
        raise SaywhyError(f"{host} is GitHub's own address. Give the address of this server, {_EXAMPLE}.")
    elif _is_private(host):
        is_enterprise_server = bool(urlsplit(api_url).path)
        if not is_enterprise_server:
            raise _unreachable(host, "a private address")
        warnings.append(f"{host} is a private address. Your GitHub Enterprise Server must be able to reach it.")
    elif parts.scheme == "http":
        warnings.append("Deliveries hold commit messages, and http:// sends them unencrypted.")

    path, is_ours = _OWN_PAGE.subn("/webhook", re.sub("/+", "/", parts.path).rstrip("/"), count=1)
    if is_ours:
        # Dropping the query keeps the token of a pasted set-up link away from GitHub.
        parts = parts._replace(path=path, query="")
    if parts.path != "/webhook":
        warnings.append(f"saywhy listens at /webhook, so a proxy or forwarder must send {parts.path} there.")
    return WebhookAddress(urlunsplit(parts._replace(fragment="")), warnings)


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def _split(typed: str) -> tuple[SplitResult, str]:
    """Return the parts of the address, and its host in ASCII."""
    address = _MISTYPED_SCHEME.sub(r"\1://", typed.strip().strip("<>\"'"))
    has_scheme = "://" in address
    try:
        parts = urlsplit(address if has_scheme else f"https://{address.lstrip('/')}")
        host = (parts.hostname or "").rstrip(".").encode("idna").decode()
        if not _HOST_NAME.fullmatch(host):
            ipaddress.ip_address(host)
        is_valid = parts.scheme in ("http", "https") and parts.port != 0 and address.isprintable()
    except ValueError:
        is_valid = False
    # Without a scheme, a single word is a typo, and a user name means that this is an e-mail address.
    if not is_valid or " " in address or not (has_scheme or (re.search("[.:]", address) and "@" not in address)):
        raise SaywhyError(f"That is not a web address. Give the address of this server, {_EXAMPLE}.")
    return parts, host


def _is_private(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_PRIVATE_DOMAINS)


def _unreachable(host: str, kind: str) -> SaywhyError:
    return SaywhyError(
        f"GitHub cannot reach {host}, which is {kind}. Give this server's public address or, for a trial, a tunnel's."
    )
