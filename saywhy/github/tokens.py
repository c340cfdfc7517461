"""An installation's token. All threads share it, whereas PyGithub's own belongs to one connection."""

import threading
import time
from collections.abc import Callable
from datetime import datetime
from typing import Any

from github import Auth

from saywhy.github.errors import AccessDenied, InstallationGone, Refused

_RENEW_SECONDS_EARLY = 60


class InstallationToken(Auth.Auth):
    def __init__(self, fetch: Callable[[], Any]) -> None:
        self._fetch = fetch
        self._lock = threading.Lock()
        self._token = ""
        self._expires = 0.0
        self._permissions: dict[str, str] = {}

    @property
    def token_type(self) -> str:
        return "Bearer"

    @property
    def token(self) -> str:
        with self._lock:
            if time.time() > self._expires - _RENEW_SECONDS_EARLY:
                try:
                    granted = self._fetch()
                except Refused as error:
                    if error.status == 404:
                        raise InstallationGone(str(error), error.status) from None
                    if error.status == 403:
                        raise AccessDenied(str(error), error.status) from None
                    raise
                self._token = granted["token"]
                self._permissions = granted.get("permissions") or {}
                self._expires = datetime.fromisoformat(granted["expires_at"]).timestamp()
            return self._token

    def permissions(self, *, afresh: bool) -> dict[str, str]:
        """Return the token's permissions. They are fixed when it is issued, so `afresh` asks for a new token."""
        _ = self.renew() if afresh else self.token
        return self._permissions

    def renew(self) -> str:
        self._expires = 0
        return self.token
