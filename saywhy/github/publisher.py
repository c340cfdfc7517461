"""Everything that the App writes to a repository, and the look-ups that make each write safe to repeat."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import convert

from saywhy.github.app import App
from saywhy.github.errors import Refused
from saywhy.github.events import CHECK_NAME
from saywhy.github.payloads import CheckRun, Post
from saywhy.github.repository import Repository
from saywhy.render.markdown import UNPRINTABLE, shorten

STATUS_CONTEXT = "saywhy/commit"
MAX_BODY_BYTES = 65_000
"""A check's summary may have 65,535 bytes and a comment 65,536 characters.

The difference leaves room for the marker.
"""

Conclusion = Literal["success", "neutral", "failure", "skipped"]

_REVIEW_MARKER = "<!-- saywhy:review -->"


class Button(NamedTuple):
    identifier: str
    label: str
    description: str


class Check(NamedTuple):
    conclusion: Conclusion
    title: str
    summary: str
    text: str = ""
    buttons: tuple[Button, ...] = ()


class Status(NamedTuple):
    state: str
    description: str


class Publisher:
    def __init__(self, app: App, repository: Repository, guard: Callable[[], None]) -> None:
        """`guard` is called before each write, and can prevent it by raising an exception."""
        self._app = app
        self._repository = repository
        self._guard = guard

    def check_runs(self, sha: str) -> list[CheckRun]:
        """Return this App's check runs on a commit, newest first.

        If GitHub refuses, the list is empty, because a duplicate run is better than no run.
        """
        path = f"{self._repository.path}/commits/{sha}/check-runs"
        pages = self._repository.client.pages(path, check_name=CHECK_NAME, filter="all")
        try:
            runs = [run for page in pages for run in page.data["check_runs"] if self._is_ours(run.get("app") or {})]
        except Refused:
            return []
        return sorted(convert(runs, list[CheckRun]), key=lambda run: -run.id)

    def check(self, sha: str, external_id: str, check: Check, runs: Sequence[CheckRun] | None = None) -> None:
        """Update the newest of `runs`, by default of those with this id, or post a run that replaces it.

        GitHub does not guarantee that a completed run's conclusion can be changed, so a new conclusion gets a new run.
        """
        if runs is None:
            runs = [run for run in self.check_runs(sha) if run.external_id == external_id]
        fields = {
            "external_id": external_id,
            "status": "completed",
            "conclusion": check.conclusion,
            "output": {"title": check.title, "summary": check.summary, "text": check.text},
            "actions": [button._asdict() for button in check.buttons],
        }
        if runs and runs[0].conclusion in (None, check.conclusion):
            self._write("PATCH", f"check-runs/{runs[0].id}", fields)
        else:
            self._write("POST", "check-runs", {"name": CHECK_NAME, "head_sha": sha, **fields})

    def conclude_again(self, run: CheckRun) -> None:
        self._write("PATCH", f"check-runs/{run.id}", {"conclusion": run.conclusion or "neutral"})

    def status(self, sha: str, status: Status) -> None:
        line = UNPRINTABLE.sub("", " ".join(status.description.split()))
        # GitHub refuses emoji in a status.
        description = shorten("".join(char for char in line if char <= "\uffff"), 140)
        fields = {"state": status.state, "description": description, "context": STATUS_CONTEXT}
        self._write("POST", f"statuses/{sha}", fields)

    def find_review(self, number: int) -> Post | None:
        return next(self._own_posts(f"pulls/{number}/reviews", _REVIEW_MARKER), None)

    def create_review(self, number: int, body: str) -> None:
        """Post a review. This cannot be undone, because GitHub neither deletes nor dismisses a comment review."""
        self._write("POST", f"pulls/{number}/reviews", {"event": "COMMENT", "body": f"{_REVIEW_MARKER}\n{body}"})

    def edit_review(self, number: int, review: Post, body: str) -> None:
        if (marked := f"{_REVIEW_MARKER}\n{body}") != review.body:
            self._write("PUT", f"pulls/{number}/reviews/{review.id}", {"body": marked})

    def edit_pull(self, number: int, fields: dict[str, str]) -> None:
        """Set a pull request's `title`, its `body`, or both."""
        self._write("PATCH", f"pulls/{number}", fields)

    def reply(self, number: int, key: str, body: str) -> None:
        """Comment on a pull request, once for each key."""
        path, marker = f"issues/{number}/comments", f"<!-- saywhy:reply {key} -->"
        if not any(self._own_posts(path, marker)):
            self._write("POST", path, {"body": f"{marker}\n{body}"})

    def _own_posts(self, path: str, marker: str) -> Iterator[Post]:
        for item in self._repository.client.items(f"{self._repository.path}/{path}"):
            post = convert(item, Post)
            # Check the author too, because anyone can copy the marker.
            if (post.body or "").startswith(marker) and post.user and self._app.is_own(post.user):
                yield post

    def _is_ours(self, app: dict[str, Any]) -> bool:
        return self._app.id in (str(app.get("id")), app.get("client_id"))

    def _write(self, method: str, path: str, body: dict[str, Any]) -> None:
        self._guard()
        self._repository.client.request(method, f"{self._repository.path}/{path}", body=body)
