"""Webhook payloads about the stand-in's world, as it is at the moment of the call, and signed deliveries."""

import hmac
import json
import urllib.error
import urllib.request
import uuid
from datetime import UTC, datetime
from typing import NamedTuple

from tests.support.standin.world import account, ids


class Delivery(NamedTuple):
    event: str
    guid: str
    payload: dict
    body: bytes
    headers: dict

    @classmethod
    def signed(cls, event, payload, secret, guid=None):
        body, guid = json.dumps(payload).encode(), guid or str(uuid.uuid4())
        headers = {
            "Content-Type": "application/json",
            "X-GitHub-Event": event,
            "X-GitHub-Delivery": guid,
            "X-Hub-Signature-256": "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest(),
        }
        return cls(event, guid, payload, body, headers)

    def send(self, url):
        """The receiver's status code; 0 if it gave none within GitHub's ten seconds."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(urllib.request.Request(url, self.body, self.headers), timeout=10) as response:
                return response.status
        except urllib.error.HTTPError as error:
            return error.code
        except OSError:
            return 0


def about(repo, sender="ada", **fields):
    return {
        "installation": {"id": repo.installation},
        "repository": repo.json(),
        "sender": account(sender),
        **fields,
    }


def pull_request(pull, action="opened"):
    details = pull.json()
    details["base"]["repo"] = {**details["base"]["repo"], **pull.repo.merge_settings}
    return about(pull.repo, pull.author, action=action, number=pull.number, pull_request=details)


def push(repo, branch=None, before=None, forced=False):
    """The push that took a branch from `before` (None: it is new) to where it is now."""
    branch = branch or repo.default_branch
    after = repo.branches[branch]
    start = before or (None if branch == repo.default_branch else repo.default_branch)
    commits = [
        {"id": commit.sha, "message": commit.message, "distinct": True} for commit in repo.between(start, after)[:2048]
    ]
    return about(
        repo,
        ref=f"refs/heads/{branch}",
        before=before or "0" * 40,
        after=after,
        created=before is None,
        deleted=False,
        forced=forced,
        commits=commits,
        head_commit={"id": after, "message": repo.commits[after].message},
    )


def merge_group(pull, messages=None):
    """Queue a pull request: as a merge, or as new commits with these messages."""
    repo = pull.repo
    base = repo.branches[pull.base]
    branch = f"gh-readonly-queue/{pull.base}/pr-{pull.number}-{base}"
    repo.branches[branch] = base
    for message in messages or [f"Merge pull request #{pull.number} from {pull.branch}"]:
        repo.commit(message, branch, merge=None if messages else pull.branch)
    group = {
        "head_sha": repo.branches[branch],
        "head_ref": f"refs/heads/{branch}",
        "base_sha": base,
        "base_ref": f"refs/heads/{pull.base}",
    }
    return about(repo, action="checks_requested", merge_group=group)


def _suite(repo, sha):
    """GitHub names neither the branch nor the pull request when the commit is a fork's."""
    branches = [name for name, head in repo.branches.items() if head == sha]
    pulls = [pull for pull in repo.pulls.values() if pull.head == sha]
    if any(pull.fork for pull in pulls):
        branches, pulls = [], []
    listed = [{"number": pull.number, "base": pull.json()["base"]} for pull in pulls]
    return {"head_sha": sha, "head_branch": next(iter(branches), None), "pull_requests": listed}


def check_run(repo, run, button=None, sender="ada"):
    """A re-run of one check, or a press of one of its buttons."""
    suite = _suite(repo, run["head_sha"])
    details = {**run, "pull_requests": suite["pull_requests"], "check_suite": suite}
    if button is None:
        return about(repo, sender, action="rerequested", check_run=details)
    pressed = {"identifier": button}
    return about(repo, sender, action="requested_action", check_run=details, requested_action=pressed)


def check_suite(repo, sha):
    return about(repo, action="rerequested", check_suite=_suite(repo, sha))


def issue_comment(pull, body, sender="ada"):
    """Write a comment on the pull request."""
    comment = {
        "id": next(ids),
        "body": body,
        "user": account(sender),
        "created_at": datetime.now(UTC).isoformat(),
    }
    pull.comments.append(comment)
    issue = {"number": pull.number, "state": pull.state, "pull_request": {}, "user": account(pull.author)}
    return about(pull.repo, sender, action="created", issue=issue, comment=comment)


def installation(repo, action):
    details = {"id": repo.installation, "account": {"login": repo.name.partition("/")[0]}}
    return {"action": action, "installation": details, "sender": account("ada")}


def installation_repositories(repo, action, installation_id):
    """`action` is "added" or "removed"."""
    listed = [{"id": repo.id, "full_name": repo.name}]
    return {"action": action, "installation": {"id": installation_id}, f"repositories_{action}": listed}
