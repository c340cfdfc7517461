"""Read whole histories for the corpus builder. Unlike the App, it sleeps until a rate limit is over."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple
from urllib.parse import quote

from saywhy.core.change import Change, bounded_change
from saywhy.core.commit import Commit
from saywhy.errors import SaywhyError
from saywhy.github.client import PAGE_SIZE, Client, Reply
from saywhy.github.errors import NotFound, RateLimited, Refused, Unavailable
from saywhy.github.payloads import commit_from, file_from

RETRIES = 5
_LONGEST_WAIT = 3600


class ListedRepository(NamedTuple):
    id: int
    name: str
    fork: bool


class Page(NamedTuple):
    commits: list[Commit]
    is_last: bool


class Unreadable(Exception):
    """A repository that yields no commits. `reason` is empty, blocked, missing or renamed."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


class HistoryReader:
    def __init__(self, client: Client, wait: Callable[[float, str], None]) -> None:
        """`wait` is called with the seconds to sleep and the reason."""
        self._client = client
        self._wait = wait

    def public_repositories(self, since: int) -> list[ListedRepository]:
        """Return the next page of public repositories, in the order of their ids."""
        return _repositories(self._get("/repositories", since=since))

    def repositories_of(self, organisation: str) -> Iterator[ListedRepository]:
        """List public repositories oldest first, so that a new one does not shift the pages."""
        query = {"type": "public", "sort": "created", "direction": "asc", "per_page": PAGE_SIZE}
        try:
            reply = self._get(f"/orgs/{quote(organisation, safe='')}/repos", **query)
        except NotFound:
            raise SaywhyError(f"GitHub has no organisation {organisation!r}") from None
        yield from _repositories(reply)
        while reply.next_page:
            reply = self._get(reply.next_page)
            yield from _repositories(reply)

    def confirm_name(self, name: str) -> str:
        """Return the name as GitHub spells it. Other calls follow a rename without reporting it."""
        with _reading():
            current: str = self._get(f"/repos/{name}").data["full_name"]
        if current.casefold() != name.casefold():
            raise Unreadable("renamed", f"it is now {current}")
        return current

    def commits(self, name: str, head: str | None, page: int) -> Page:
        """List the commits newest first, from `head` or else the default branch."""
        start = {"sha": head} if head else {}
        with _reading():
            reply = self._get(f"/repos/{name}/commits", per_page=PAGE_SIZE, page=page, **start)
        return Page([commit_from(item) for item in reply.data], reply.next_page is None)

    def message(self, name: str, sha: str) -> str | None:
        """Read any commit that GitHub still has, on a branch or not. This route sends no diff."""
        with _reading():
            try:
                return str(self._get(f"/repos/{name}/git/commits/{sha}").data["message"])
            except Refused as error:
                if error.status in (404, 422):
                    return None
                raise

    def change(self, name: str, sha: str) -> Change | None:
        """Return what a commit changed, or None if GitHub cannot list that in one answer."""
        try:
            reply = self._get(f"/repos/{name}/commits/{sha}")
        except Refused:
            return None
        return None if reply.next_page else bounded_change(map(file_from, reply.data.get("files", ())))

    def _get(self, path: str, **query: Any) -> Reply:
        failures = limits = 0
        while True:
            try:
                return self._client.request("GET", path, query)
            except RateLimited as error:
                # GitHub asks a client that keeps hitting a limit to wait longer each time.
                seconds = max(error.seconds, min(error.seconds * 2**limits, _LONGEST_WAIT))
                self._wait(seconds, "GitHub's rate limit is reached")
                limits += 1
            except Unavailable as error:
                if failures == RETRIES:
                    raise
                self._wait(2**failures, str(error))
                failures += 1


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except Refused as error:
        reason = "missing" if isinstance(error, NotFound) else "empty" if error.status == 409 else "blocked"
        raise Unreadable(reason, str(error)) from None


def _repositories(reply: Reply) -> list[ListedRepository]:
    return [ListedRepository(item["id"], item["full_name"], item["fork"]) for item in reply.data if item]
