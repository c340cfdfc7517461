"""GitHub's refusals, sorted by what the caller should do about them."""

import json
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

from saywhy.errors import SaywhyError


class GitHubError(SaywhyError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        """None when no answer came, so a write may yet take effect."""


class Unavailable(GitHubError):
    """A 5xx, a time-out or a broken connection: try again later. A write may have taken effect."""


class RateLimited(GitHubError):
    def __init__(self, message: str, status: int, seconds: float) -> None:
        super().__init__(message, status)
        self.seconds = seconds
        """How long to send nothing."""


class BadCredentials(GitHubError):
    """401: the token, the App's id or its key is wrong, or the clock is."""


class InstallationGone(GitHubError):
    """The App was uninstalled or suspended."""


class Refused(GitHubError):
    """Asking again would get the same answer: 403, 409 (an empty repository), 422, 451 (taken down)."""


class NotFound(Refused):
    """404 or 410: absent, or hidden from us."""


def classify(request: str, status: int, headers: Mapping[str, str], body: str) -> GitHubError:
    said = _message(body)
    text = f"GitHub answered {status} to {request}" + (f": {said}" if said else "")
    if status in (403, 429):
        if headers.get("retry-after", "").isdigit():
            return RateLimited(text, status, max(1, int(headers["retry-after"])))
        if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdigit():
            # By GitHub's clock, which ours may not match.
            now = parsedate_to_datetime(headers["date"]).timestamp() if "date" in headers else time.time()
            return RateLimited(text, status, max(1, int(headers["x-ratelimit-reset"]) - now))
        if status == 429 or "rate limit" in said.lower():
            return RateLimited(text, status, 60)
    if status >= 500 or status == 408:
        return Unavailable(text, status)
    if status == 401:
        return BadCredentials(text, status)
    return NotFound(text, status) if status in (404, 410) else Refused(text, status)


def _message(body: str) -> str:
    try:
        return str(json.loads(body)["message"])[:200]
    except (ValueError, KeyError, TypeError):
        return ""
