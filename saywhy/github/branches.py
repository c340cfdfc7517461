"""Read and rewrite the branch of a pull request.

GraphQL is used because REST converts a commit's dates to UTC, and cannot move a branch by compare-and-swap. No method
here treats a refusal as an empty answer, because a force push depends on each of them.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from msgspec import Struct, convert

from saywhy.github.payloads import Pull, PullRef
from saywhy.github.repository import Repository

MAX_COMMITS = 100
"""Only this many of a pull request's newest commits can be rewritten."""

COMMITS_QUERY = """
query PullCommits($owner: String!, $name: String!, $number: Int!, $count: Int!) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      commits(last: $count) {
        nodes {
          commit {
            oid
            message
            tree { oid }
            parents(first: 100) { nodes { oid } }
            author { name email date }
            committer { name email date }
            signature { isValid }
          }
        }
      }
    }
  }
}
"""
MOVE_MUTATION = """
mutation MoveBranch($input: UpdateRefsInput!) {
  updateRefs(input: $input) { clientMutationId }
}
"""
_PROTECTING_RULES = {"non_fast_forward", "update", "pull_request", "required_signatures"}


class GitCommit(NamedTuple):
    """All that is needed to write a commit again."""

    sha: str
    message: str
    tree: str
    parents: list[str]
    author: dict[str, str]
    committer: dict[str, str]
    is_signed: bool


class _Tip(Struct):
    sha: str


class _BranchState(Struct):
    commit: _Tip
    protected: bool


def newest_commits(repository: Repository, number: int) -> list[GitCommit]:
    owner, name = repository.name.split("/")
    data = repository.client.graphql(COMMITS_QUERY, owner=owner, name=name, number=number, count=MAX_COMMITS)
    return [_git_commit(node["commit"]) for node in data["repository"]["pullRequest"]["commits"]["nodes"]]


def _git_commit(data: dict[str, Any]) -> GitCommit:
    parents = [parent["oid"] for parent in data["parents"]["nodes"]]
    people = data["author"], data["committer"]
    return GitCommit(data["oid"], data["message"], data["tree"]["oid"], parents, *people, bool(data["signature"]))


class HeadBranch:
    def __init__(self, pull: Pull, base: Repository, head: Repository, guard: Callable[[], None]) -> None:
        """`head` is the repository that holds the branch. `guard` is called before each write."""
        self._pull = pull
        self._base = base
        self._guard = guard
        self.repository = head
        self.name = pull.head.ref

    def tip(self) -> str:
        return self._state().commit.sha

    def holds(self, sha: str) -> bool:
        """Return whether the commit is the tip of the branch, or one of its ancestors."""
        tip = self.tip()
        return tip == sha or not self.repository.compare(tip, sha).commits

    def is_protected(self) -> bool:
        """Return whether the branch is protected or a ruleset forbids force pushes, even if the App may bypass that."""
        rules = self.repository.client.items(f"{self.repository.path}/rules/branches/{quote(self.name)}")
        return self._state().protected or any(rule["type"] in _PROTECTING_RULES for rule in rules)

    def other_pulls(self, sha: str) -> Iterator[str]:
        """Name the other open pull requests that are into this branch, are from it, or hold the commit."""
        head = self.repository
        for repository in {head.name: head, self._base.name: self._base}.values():
            listings = [("pulls", {"head": f"{head.owner}:{self.name}"}), (f"commits/{sha}/pulls", {})]
            listings += [("pulls", {"base": self.name})] if repository.name == head.name else []
            for path, query in listings:
                for item in repository.client.items(f"{repository.path}/{path}", **query):
                    other = convert(item, PullRef)
                    home = other.base.repo.full_name if other.base.repo else repository.name
                    if item["state"] == "open" and (home, other.number) != (self._base.name, self._pull.number):
                        # A fork can be private to the readers of this pull request, so it is not named.
                        yield f"#{other.number}" if home == self._base.name else "one in another repository"

    def write_commit(self, commit: GitCommit, message: str, parents: Sequence[str]) -> str:
        """Write a copy of a commit, and return its SHA. The same arguments always give the same commit."""
        people = {"author": commit.author, "committer": commit.committer}
        body = {"message": message.rstrip("\n") + "\n", "tree": commit.tree, "parents": parents, **people}
        self._guard()
        return str(self.repository.client.request("POST", f"{self.repository.path}/git/commits", body=body).data["sha"])

    def move(self, old: str, new: str) -> None:
        """Raise `Refused`, and change nothing, unless the branch is still at `old`."""
        assert self._pull.head.repo
        update = {"name": f"refs/heads/{self.name}", "beforeOid": old, "afterOid": new, "force": True}
        self._guard()
        self.repository.client.graphql(
            MOVE_MUTATION, input={"repositoryId": self._pull.head.repo.node_id, "refUpdates": [update]}
        )

    def _state(self) -> _BranchState:
        return convert(self.repository.client.get(f"{self.repository.path}/branches/{quote(self.name)}"), _BranchState)
