"""Everything that the App reads from one repository. A method costs one request unless it says otherwise."""

import base64
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import quote

from msgspec import ValidationError, convert

from saywhy.core.change import FileChange
from saywhy.core.commit import Commit
from saywhy.core.policy.landing import MERGE_METHODS
from saywhy.core.policy.pull_request import Proposal
from saywhy.github.client import PAGE_SIZE, Client
from saywhy.github.errors import NotFound, Refused, Unavailable
from saywhy.github.payloads import Issue, Pull, commit_from, file_from

MAX_COMMITS = 5000
"""A pull request or a push with more commits is refused."""
LISTED_COMMITS = 250
"""GitHub lists no more of a pull request's commits, however they are paged."""
LISTED_FILES = 300
MAX_FILES = 3000
"""GitHub cuts the list of a commit's or a pull request's files here."""


class Comparison(NamedTuple):
    commits: list[Commit]
    """The commits, oldest first."""
    paths: frozenset[str] | None
    """The paths that changed, or None where GitHub did not list them all."""


class TooManyCommits(Refused):
    def __init__(self, count: int) -> None:
        super().__init__(f"{count:,} commits are over the limit of {MAX_COMMITS:,}")


class Repository:
    def __init__(self, client: Client, name: str) -> None:
        self.client = client
        self.name = name

    @property
    def owner(self) -> str:
        return self.name.partition("/")[0]

    @property
    def path(self) -> str:
        return f"/repos/{quote(self.name)}"

    def pull(self, number: int, repository_id: int) -> Pull:
        """Read a pull request, and remember the repository's current name so that later requests are not redirected."""
        by_id = f"/repositories/{repository_id}/pulls/{number}"
        try:
            pull = self._pull_at(f"{self.path}/pulls/{number}")
        except NotFound:  # GitHub also answers 404 if another repository has taken the name.
            if not repository_id:
                raise
            pull = self._pull_at(by_id)
        found_id = pull.base.repo and pull.base.repo.id
        if found_id and repository_id and found_id != repository_id:
            pull = self._pull_at(by_id)
        if pull.base.repo and pull.base.repo.full_name:
            self.name = pull.base.repo.full_name
        return pull

    def confirm_name(self, repository_id: int) -> None:
        """Learn the repository's present name. While a job waited, another repository may have taken the old one."""
        is_taken = False
        for path in (self.path, f"/repositories/{repository_id}"):
            with suppress(Refused):
                found = self.client.get(path)
                if not (is_taken := found.get("id", repository_id) != repository_id):
                    self.name = found.get("full_name", self.name)
                    return
        if is_taken:
            raise NotFound(f"the name {self.name} belongs to another repository now")

    def _pull_at(self, path: str) -> Pull:
        try:
            return convert(self.client.get(path), Pull)
        except ValidationError as error:
            raise Unavailable(f"GitHub's answer to GET {path} was not a pull request ({error})") from None

    def pull_commits(self, pull: Pull) -> list[Commit]:
        """Return up to LISTED_COMMITS commits of a pull request, oldest first. Each hundred costs one request."""
        return [commit_from(item) for item in self.client.items(f"{self.path}/pulls/{pull.number}/commits")]

    def compare(self, base: str, head: str) -> Comparison:
        """Return the equivalent of `git log base..head`. Each hundred commits cost one request."""
        pages = self.client.pages(f"{self.path}/compare/{quote(base)}...{quote(head)}")
        first = next(pages).data
        total, files = first.get("total_commits", 0), first.get("files", ())
        if total > MAX_COMMITS:
            raise TooManyCommits(total)
        commits = [commit_from(item) for item in first["commits"]]
        commits += [commit_from(item) for page in pages for item in page.data["commits"]]
        if len(commits) < total:
            raise Refused(f"GitHub listed {len(commits):,} of {total:,} commits")
        paths = {file[key] for file in files for key in ("filename", "previous_filename") if file.get(key)}
        return Comparison(commits, frozenset(paths) if 0 < len(files) < LISTED_FILES else None)

    def latest_commits(self, ref: str) -> list[Commit]:
        """Return the last hundred commits, oldest first."""
        items = self.client.get(f"{self.path}/commits", sha=ref, per_page=PAGE_SIZE)
        return [commit_from(item) for item in reversed(items)]

    def commit_files(self, sha: str, may_read_page: Callable[[], bool]) -> list[FileChange] | None:
        """Return a commit's files, or None if not all can be listed. Each LISTED_FILES of them cost one request."""
        reply = self.client.request("GET", f"{self.path}/commits/{quote(sha)}")
        if (files := reply.data.get("files")) is None:
            return None
        while reply.next_page:
            if not may_read_page():
                return None
            reply = self.client.request("GET", reply.next_page)
            files += reply.data.get("files", ())
        return [*map(file_from, files)] if len(files) < MAX_FILES else None

    def pull_files(self, pull: Proposal) -> list[FileChange] | None:
        """Return a pull request's files, or None if not all can be listed. Each hundred costs one request."""
        if pull.changed_files >= MAX_FILES:
            return None
        files = [*map(file_from, self.client.items(f"{self.path}/pulls/{pull.number}/files"))]
        return files if len(files) >= pull.changed_files else None

    def file(self, path: str, limit: int) -> bytes | None:
        """Return a file of the default branch. A file over the limit is cut to one byte more than the limit."""
        try:
            data = self.client.get(f"{self.path}/contents/{quote(path)}")
        except NotFound:
            return None
        if not isinstance(data, dict) or data.get("type") != "file":
            return None
        if data.get("encoding") == "none":  # GitHub sends no content for a file of more than a megabyte.
            return b" " * (limit + 1)
        return base64.b64decode(data["content"])[: limit + 1]

    def paths_in(self, folder: str) -> list[str]:
        """Return the files and folders in a folder of the default branch."""
        listing = self._if_allowed(f"contents/{quote(folder)}")
        return [item["path"] for item in listing] if isinstance(listing, list) else []

    def issue_text(self, number: int) -> str | None:
        """Return an issue's text. A transferred issue gives None, because its new repository may be private."""
        try:
            data = self.client.get_without_redirect(f"{self.path}/issues/{number}")
        except Refused:
            return None
        issue = convert(data, Issue) if data else None
        return f"{issue.title}\n\n{issue.body or ''}" if issue and issue.pull_request is None else None

    def pulls_from(self, branch: str) -> list[Pull]:
        """Return the open pull requests whose head is this branch."""
        return convert(self._if_allowed("pulls", head=f"{self.owner}:{branch}") or [], list[Pull])

    def merged_pull(self, sha: str) -> Proposal | None:
        """Return the merged pull request that brought a commit."""
        pulls = convert(self._if_allowed(f"commits/{quote(sha)}/pulls") or [], list[Pull])
        # In a fork, GitHub also lists the pull requests of the parent repository.
        merged = (pull.proposal for pull in pulls if pull.merged_at)
        return next((pull for pull in merged if pull.repository.lower() in ("", self.name.lower())), None)

    def open_pulls(self) -> Iterator[Pull]:
        """Return the 300 most recently active open pull requests. Each hundred costs one request."""
        items = self.client.items(f"{self.path}/pulls", sort="updated", direction="desc")
        return (convert(item, Pull) for item in islice(items, 300))

    def landed_pulls(self, branch: str) -> list[tuple[Proposal, Commit]] | None:
        """Pull requests that were merged into a branch lately, newest first, each with its last commit. Two calls.

        None means that GitHub refused to list them.
        """
        try:
            items = self.client.get(f"{self.path}/pulls", state="closed", base=branch, sort="updated", direction="desc")
            merged = [pull for pull in convert(items, list[Pull]) if pull.merged_at]
            commits = {commit.sha: commit for commit in self.latest_commits(branch)} if merged else {}
        except Refused:
            return None
        merged.sort(key=lambda pull: pull.merged_at or "", reverse=True)
        return [(pull.proposal, commits[pull.merge_commit_sha]) for pull in merged if pull.merge_commit_sha in commits]

    def merge_methods(self, branch: str) -> frozenset[str]:
        """Return those of merge, rebase and squash that the branch's rulesets allow."""
        methods = set(MERGE_METHODS)
        for rule in self._if_allowed(f"rules/branches/{quote(branch)}", per_page=PAGE_SIZE) or ():
            parameters = rule.get("parameters") or {}
            if queued := parameters.get("merge_method"):  # A merge queue always uses its own method.
                return frozenset({queued.lower()})
            methods &= set(parameters.get("allowed_merge_methods") or methods)
            if rule["type"] == "required_linear_history":
                methods.discard("merge")
        return frozenset(methods)

    def is_public(self) -> bool:
        return self._private_flag() is False

    def is_private(self) -> bool:
        """Return whether GitHub says that the repository is private. If it does not say, it counts as neither."""
        return self._private_flag() is True

    def _private_flag(self) -> object:
        try:
            return self.client.get(self.path).get("private")
        except Refused:
            return None

    def is_protected(self, branch: str) -> bool:
        return bool((self._if_allowed(f"branches/{quote(branch)}") or {}).get("protected"))

    def can_write(self, login: str) -> bool:
        try:
            data = self.client.get(f"{self.path}/collaborators/{quote(login, safe='')}/permission")
        except NotFound:
            return False
        return data["permission"] in ("admin", "write")

    def _if_allowed(self, path: str, **query: Any) -> Any:
        """Return None if GitHub refuses, as it may for lack of a plan, a server feature or a permission."""
        try:
            return self.client.get(f"{self.path}/{path}", **query)
        except Refused:
            return None
