"""An authenticated client of GitHub. It never sleeps, and never repeats a request that may have taken effect.

PyGithub authenticates and sends. Its object layer is left out: that makes hidden requests, and takes
the 307 of a renamed repository for success.
"""

import copy
import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests
from github import Auth, Github
from github.Requester import HTTPRequestsConnectionClass, HTTPSRequestsConnectionClass
from requests.adapters import HTTPAdapter

from saywhy.github.errors import BadCredentials, Refused, Unavailable, classify, seconds_until_reset
from saywhy.github.tokens import InstallationToken

API_VERSION = "2022-11-28"
TIMEOUT_SECONDS = 15
PAGE_SIZE = 100
IDLE_CONNECTIONS = 16

# All clients share these sockets, because an open TLS connection holds about a megabyte of root certificates.
_POOL = HTTPAdapter(pool_maxsize=IDLE_CONNECTIONS)
_NEXT = re.compile(r'<([^>]+)>;\s*rel="next"')
# JSON can contain half of a surrogate pair, which databases and encoders reject.
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


class Reply(NamedTuple):
    data: Any
    headers: Mapping[str, str]
    """The headers, with names in lower case."""

    @property
    def next_page(self) -> str | None:
        match = _NEXT.search(self.headers.get("link", ""))
        return match[1] if match else None


class Client:
    """Only one thread may use a client, because PyGithub keeps a request's state on its connection."""

    def __init__(self, base_url: str, auth: Auth.Auth | None = None, timeout: int = TIMEOUT_SECONDS) -> None:
        self.timeout = timeout
        self._before_request: Callable[[], None] = lambda: None
        self._last_headers: Mapping[str, str] = {}
        self._connection = _connect(base_url, timeout)
        self._requester = Github(
            auth=auth,
            base_url=base_url,
            timeout=timeout,
            user_agent="saywhy",
            api_version=API_VERSION,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester

    @classmethod
    def with_token(cls, base_url: str, token: str | None, timeout: int = TIMEOUT_SECONDS) -> "Client":
        """Connect with a personal token, or anonymously."""
        return cls(base_url, Auth.Token(token) if token else None, timeout)

    def with_deadline(self, check_deadline: Callable[[], None]) -> "Client":
        """Return a client on the same connection that calls `check_deadline` before each request."""
        limited = copy.copy(self)
        limited._before_request = check_deadline
        return limited

    def seconds_until_quota(self, share: float) -> float:
        """Return 0 if that share of the hourly quota was left at the last answer, or else the time until its reset."""
        limit, remaining = (self._last_headers.get(f"x-ratelimit-{name}", "") for name in ("limit", "remaining"))
        if not (limit.isdigit() and remaining.isdigit()) or int(remaining) >= share * int(limit):
            return 0
        return max(0, seconds_until_reset(self._last_headers))

    def request(self, method: str, path: str, query: Mapping[str, Any] | None = None, body: Any = None) -> Reply:
        """Send a request, or raise `GitHubError`. `path` starts with a slash, or is a URL that GitHub returned."""
        self._before_request()
        auth = self._requester.auth
        try:
            return self._send(method, path, query, body)
        except Refused as error:
            if error.status == 403 and isinstance(auth, InstallationToken):
                # If the installation was suspended after it got its token, asking for another raises AccessDenied.
                auth.renew()
            raise
        except BadCredentials:
            if not isinstance(auth, InstallationToken):
                raise
            # A token can be revoked before it expires. The refused request had no effect, so it is safe to repeat.
            auth.renew()
            return self._send(method, path, query, body)

    def get(self, path: str, **query: Any) -> Any:
        return self.request("GET", path, query).data

    def get_without_redirect(self, path: str) -> Any:
        """Like `get`, but raise `Refused` where the answer is a 301, which PyGithub would otherwise follow."""
        hooks = self._connection.session.hooks["response"]
        hooks.append(_drop_location)
        try:
            return self.get(path)
        finally:
            hooks.remove(_drop_location)

    def graphql(self, document: str, **variables: Any) -> Any:
        """Return the answer's `data`. GraphQL reports its errors under the status 200, and they are raised here."""
        reply = self.request("POST", self._requester.graphql_url, body={"query": document, "variables": variables})
        if errors := reply.data.get("errors"):
            status = 429 if any(error.get("type") == "RATE_LIMITED" for error in errors) else 422
            body = json.dumps({"message": "; ".join(error.get("message", "") for error in errors)})
            raise classify("a GraphQL request", status, reply.headers, body)
        return reply.data["data"]

    def pages(self, path: str, **query: Any) -> Iterator[Reply]:
        """Yield the pages of a listing, and fetch each only when it is needed."""
        reply = self.request("GET", path, {"per_page": PAGE_SIZE, **query})
        yield reply
        while reply.next_page:
            reply = self.request("GET", reply.next_page)
            yield reply

    def items(self, path: str, **query: Any) -> Iterator[Any]:
        for page in self.pages(path, **query):
            yield from page.data

    def _send(self, method: str, path: str, query: Mapping[str, Any] | None, body: Any) -> Reply:
        name = f"{method} {urlsplit(path).path}"
        send = self._requester.requestJson
        try:
            status, headers, text = send(method, path, dict(query or {}), input=body, cnx=self._connection)
            if status == 307 and "location" in headers:
                # Only the path of the redirect is used, so the token is never sent to another host.
                status, headers, text = send(method, headers["location"], input=body)
            self._last_headers = headers
            if status >= 300:
                raise classify(name, status, headers, text)
            return Reply(_decode(text), headers)
        except requests.Timeout:
            raise Unavailable(f"GitHub did not answer {name} in {self.timeout} seconds") from None
        except requests.RequestException as error:
            raise Unavailable(f"GitHub could not be reached for {name} ({type(error).__name__})") from error
        except RuntimeError as error:  # PyGithub raises this for a redirect to another host or scheme.
            raise Refused(str(error)) from None
        except json.JSONDecodeError:
            raise Unavailable(f"GitHub's answer to {name} was not JSON") from None


def _connect(base_url: str, timeout: int) -> HTTPRequestsConnectionClass | HTTPSRequestsConnectionClass:
    address = urlsplit(base_url)
    connect = HTTPSRequestsConnectionClass if address.scheme == "https" else HTTPRequestsConnectionClass
    connection = connect(str(address.hostname), address.port, timeout=timeout)
    connection.session.mount(f"{address.scheme}://", _POOL)
    return connection


def _drop_location(response: requests.Response, **_: Any) -> None:
    response.headers.pop("location", None)


def _decode(text: str) -> Any:
    data = json.loads(text or "null")
    if _SURROGATE_ESCAPE.search(text):
        return json.loads(json.dumps(data, ensure_ascii=False).encode(errors="replace"))
    return data
