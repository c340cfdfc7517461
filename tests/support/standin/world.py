"""What the stand-in holds: repositories, commits, pull requests, and all that was written to them."""

import hashlib
import itertools
import os
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field

ids = itertools.count(1001)


def changed(path, patch="@@ -1 +1 @@\n-old = 1\n+new = 2", status="modified"):
    """A file of a diff. `patch` is None for a binary file."""
    counts = {"additions": (patch or "").count("\n+"), "deletions": (patch or "").count("\n-")}
    return {"filename": path, "status": status, **counts, **({"patch": patch} if patch else {})}


def account(login):
    if login is None:
        return None
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


@dataclass
class Commit:
    sha: str
    message: str
    parents: list[str]
    author: str | None
    """A login; None for an address that GitHub does not know."""
    files: list[dict]
    order: int = field(default_factory=ids.__next__)
    name: str = "Ada Example"
    email: str = "ada@example.com"

    def json(self):
        person = {"name": self.name, "email": self.email, "date": "2027-01-01T12:00:00Z"}
        return {
            "sha": self.sha,
            "commit": {"message": self.message, "author": person, "committer": person},
            "author": account(self.author),
            "parents": [{"sha": sha} for sha in self.parents],
        }


@dataclass
class Pull:
    repo: "Repository" = field(repr=False)
    number: int
    branch: str
    base: str
    title: str = "Change the widgets"
    body: str | None = None
    author: str = "ada"
    draft: bool = False
    fork: bool = False
    source: "Repository | None" = field(default=None, repr=False)
    """The fork, where the stand-in holds it too. It is loaded from the same git repository."""
    locked: bool = False
    labels: list[str] = field(default_factory=list)
    state: str = "open"
    merge_commit_sha: str | None = None
    merged_commits: list[Commit] = field(default_factory=list)
    reviews: list[dict] = field(default_factory=list)
    comments: list[dict] = field(default_factory=list)

    @property
    def head(self):
        return self.repo.branches[self.branch]

    @property
    def commits(self):
        return self.merged_commits or self.repo.between(self.base, self.head)

    @property
    def check(self):
        """The newest check run on the head."""
        return self.repo.check(self.head)

    @property
    def replies(self):
        return [comment["body"] for comment in self.comments if comment["user"]["type"] == "Bot"]

    def push(self, *messages, **details):
        return [self.repo.commit(message, self.branch, **details) for message in messages]

    def force_push(self, *messages, **details):
        self.repo.branches[self.branch] = self.repo.branches[self.base]
        return self.push(*messages, **details)

    def update_branch(self):
        """What the Update branch button does, after the base has moved on."""
        self.repo.commit("Release 2.0.1", self.base)
        return self.repo.commit(f"Merge branch '{self.base}' into {self.branch}", self.branch, merge=self.base)

    def merge(self, method="merge", message=None):
        commits, repo = self.commits, self.repo
        if method == "merge":
            repo.commit(f"Merge pull request #{self.number} from {self.branch}", self.base, merge=self.branch)
        elif method == "squash":
            repo.commit(message or f"{self.title} (#{self.number})", self.base)
        else:
            for commit in commits:
                repo.commit(commit.message, self.base, files=commit.files)
        self.state, self.merged_commits, self.merge_commit_sha = "closed", commits, repo.branches[self.base]
        return repo.commits[self.merge_commit_sha]

    def json(self):
        home = self.repo.json()
        source = {**home, "id": home["id"] + 10**6, "full_name": f"{self.author}/fork"} if self.fork else home
        return {
            "number": self.number,
            "state": self.state,
            "title": self.title,
            "body": self.body,
            "draft": self.draft,
            "user": account(self.author),
            "labels": [{"name": name} for name in self.labels],
            "head": {"sha": self.head, "ref": self.branch, "repo": self.source.json() if self.source else source},
            "base": {"sha": self.repo.branches[self.base], "ref": self.base, "repo": home},
            "merged_at": "2027-01-01T13:00:00Z" if self.merge_commit_sha else None,
            "merge_commit_sha": self.merge_commit_sha,
        }


class Repository:
    def __init__(self, name, installation, default_branch="main", empty=False):
        self.id, self.name, self.installation = next(ids), name, installation
        self.default_branch = default_branch
        self.former_names = []
        self.git_path = None
        self.commits, self.branches, self.pulls = {}, {}, {}
        self.files = {}  # path -> bytes or text, on the default branch
        self.issues = {}  # number -> (title, body)
        self.transferred = {}  # an issue's number -> (its new repository, its number there)
        self.stale_heads = {}  # a pull request's number -> the previous head, which the API still shows
        self.permissions = {}  # login -> admin or write; anyone else may read
        self.rules = []
        self.protected = set()
        self.merge_settings = {}  # shown in webhooks only: a read-only App cannot ask for them
        self.details = {}  # further fields of the repository's JSON
        self.check_runs = []
        self.statuses = defaultdict(list)
        if not empty:
            self.commit("Initial commit")

    def commit(self, message, branch=None, *, author="ada", files=None, merge=None):
        """Add a commit to a branch, which starts from the default branch if it is new."""
        branch = branch or self.default_branch
        parent = self.branches.get(branch) or self.branches.get(self.default_branch)
        parents = [sha for sha in (parent, self.branches.get(merge)) if sha]
        sha = hashlib.sha1(str(next(ids)).encode()).hexdigest()
        self.commits[sha] = Commit(sha, message, parents, author, files or [changed("src/widgets.py")])
        self.branches[branch] = sha
        return self.commits[sha]

    def open_pull(self, messages=(), *, branch=None, base=None, files=None, **details):
        """Open a pull request with new commits, or with none from a branch that exists."""
        number = max([*self.pulls, *self.issues], default=0) + 1
        pull = Pull(self, number, branch or f"topic-{number}", base or self.default_branch, **details)
        self.branches.setdefault(pull.branch, self.branches[pull.base])
        pull.push(*messages, files=files, author=pull.author)
        self.pulls[number] = pull
        return pull

    def git(self, *args, input="", env=()):
        command = ["git", "-C", self.git_path, "-c", "core.quotePath=off", *args]
        done = subprocess.run(
            command, input=input.encode(), env=os.environ | dict(env), capture_output=True, check=True
        )
        return done.stdout.decode(errors="replace")

    def load_git(self, path, revisions="--branches"):
        """Take every branch, with its commits and their diffs, from a real repository. May be repeated."""
        self.git_path = path
        layout = "--format=%x00%H%x00%P%x00%an%x00%ae%x00%B%x00"
        log = self.git("log", revisions, "--topo-order", "--reverse", "--patch", "--find-renames", layout)
        fields = iter(log.split("\0")[1:])
        for sha, parents, name, email, message, diff in zip(*[fields] * 6, strict=True):
            commit = Commit(sha, message.rstrip("\n"), parents.split(), None, files_in(diff), name=name, email=email)
            self.commits.setdefault(sha, commit)
        heads = self.git("for-each-ref", "--format=%(refname:short) %(objectname)", "refs/heads")
        self.branches.update(line.split() for line in heads.splitlines())

    def rename(self, name):
        self.former_names.append(self.name)
        self.name = name

    def resolve(self, ref):
        sha = self.branches.get(ref, ref)
        return sha if sha in self.commits else None

    def ancestry(self, ref):
        found, waiting = set(), [self.resolve(ref)]
        while waiting:
            if (sha := waiting.pop()) and sha not in found:
                found.add(sha)
                waiting += self.commits[sha].parents
        return found

    def between(self, base, head):
        """`git log --reverse base..head`; all of head's history when base is None."""
        shas = self.ancestry(head) - self.ancestry(base)
        return sorted((self.commits[sha] for sha in shas), key=lambda commit: commit.order)

    def check(self, sha):
        return next((run for run in reversed(self.check_runs) if run["head_sha"] == sha), None)

    def status(self, sha):
        return self.statuses[sha][-1] if self.statuses.get(sha) else None

    def json(self):
        owner, _, name = self.name.partition("/")
        return {
            "id": self.id,
            "node_id": f"R_{self.id}",
            "name": name,
            "full_name": self.name,
            "owner": {"login": owner, "type": "Organization"},
            "default_branch": self.default_branch,
            "private": False,
            "fork": False,
            **self.details,
        }


def files_in(diff):
    """The files of git's diff, as GitHub lists them."""
    return [_file_of(part) for part in f"\n{diff}".split("\ndiff --git ")[1:]]


def _file_of(diff):
    header, mark, hunks = diff.partition("\n@@")
    status = "added" if "\nnew file" in header else "removed" if "\ndeleted file" in header else "modified"
    file = changed(header.split("\n")[0].rpartition(" b/")[2], (mark + hunks).strip("\n"), status)
    if previous := header.partition("\nrename from ")[2].partition("\n")[0]:
        file |= {"status": "renamed", "previous_filename": previous}
    return file
