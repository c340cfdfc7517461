"""GitHub's error responses, classified by what the caller should do about them."""

import json
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

from saywhy.errors import SaywhyError

# GitHub's documentation says to wait a minute after a secondary limit that names no time.
SECONDARY_LIMIT_SECONDS = 60
TOO_QUICKLY_SECONDS = 20
_MAX_DETAIL_LENGTH = 300


class GitHubError(SaywhyError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        """This is None when no answer came, so a write may still take effect."""


class Unavailable(GitHubError):
    """A 5xx, a timeout or a broken connection. The caller should try again later. A write may have taken effect."""


class RateLimited(GitHubError):
    def __init__(self, message: str, status: int, seconds: float, *, is_secondary: bool = True) -> None:
        super().__init__(message, status)
        self.seconds = seconds
        """How long to wait before the next request."""
        self.is_secondary = is_secondary
        """A secondary limit has no fixed end, so the wait must grow when it is met again."""


class BadCredentials(GitHubError):
    """A 401: the token, the App's id or its key is wrong, or the clock is."""


class InstallationGone(GitHubError):
    """The App was uninstalled."""


class AccessDenied(GitHubError):
    """The installation exists but may not be used now: it is suspended, or an IP allow list excludes this server."""


class Refused(GitHubError):
    """An answer that a retry would not change: 403, 409 (an empty repository), 422 or 451 (taken down)."""


class NotFound(Refused):
    """A 404 or 410: the thing does not exist, or the App may not see it."""


def classify(request: str, status: int, headers: Mapping[str, str], body: str) -> GitHubError:
    detail = _detail(body)
    text = f"GitHub answered {status} to {request}" + (f": {detail[:_MAX_DETAIL_LENGTH]}" if detail else "")
    words = detail.lower()
    is_too_quick = status == 422 and "submitted too quickly" in words
    if status in (403, 429) or is_too_quick:
        if headers.get("retry-after", "").isdigit():
            return RateLimited(text, status, max(1, int(headers["retry-after"])))
        if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdigit():
            return RateLimited(text, status, max(1, seconds_until_reset(headers)), is_secondary=False)
        if is_too_quick:
            return RateLimited(text, status, TOO_QUICKLY_SECONDS)
        if status == 429 or "rate limit" in words or "abuse detection" in words:
            return RateLimited(text, status, SECONDARY_LIMIT_SECONDS)
        if "ip allow list" in words:
            return AccessDenied(text, status)
    if status >= 500 or status == 408:
        return Unavailable(text, status)
    if status == 401:
        return BadCredentials(text, status)
    return NotFound(text, status) if status in (404, 410) else Refused(text, status)


def seconds_until_reset(headers: Mapping[str, str]) -> float:
    """Return the seconds until the limit resets, by GitHub's clock, which may differ from this machine's."""
    now = parsedate_to_datetime(headers["date"]).timestamp() if "date" in headers else time.time()
    return int(headers["x-ratelimit-reset"]) - now


def _detail(body: str) -> str:
    """Join the `message` and `errors[]`. An error's `value` is left out, as it can quote a commit message."""
    try:
        data = json.loads(body)
    except ValueError:
        return ""
    if not isinstance(data, dict):
        return ""
    errors = data.get("errors") or []
    details = "; ".join(map(_error_text, errors if isinstance(errors, list) else [errors]))
    message = str(data.get("message", ""))
    return f"{message} ({details})".lstrip() if details else message


def _error_text(error: object) -> str:
    if not isinstance(error, dict):
        return str(error)
    return " ".join(str(error[name]) for name in ("resource", "field", "code", "message") if error.get(name))
