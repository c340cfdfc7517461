"""Check the admin token."""

import hmac

from flask import request

from bot.web.service import service
from saywhy.service.credentials import admin_token


def is_admin_token(candidate: str) -> bool:
    return hmac.compare_digest(candidate.encode(errors="replace"), admin_token(service().settings).encode())


def has_bearer_admin_token() -> bool:
    """Return whether this request has `Authorization: Bearer TOKEN`."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return scheme.lower() == "bearer" and is_admin_token(token.strip())
