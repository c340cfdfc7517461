"""Writes to branches. They go to the real git repository that `Repository.load_git` was given."""

import re
import subprocess

from flask import Blueprint, g, request

from tests.support.standin.replies import invalid, needs, refuse
from tests.support.standin.server import REPOSITORY

routes = Blueprint("git_data", __name__)
ROLES = ("author", "committer")


@routes.post(f"{REPOSITORY}/git/commits")
@needs("contents", "write")
def create_commit(repo):
    fields = request.get_json()
    identity = {f"GIT_{role}_{key}".upper(): value for role in ROLES for key, value in fields[role].items()}
    parents = [option for sha in fields["parents"] for option in ("-p", sha)]
    try:
        sha = repo.git("commit-tree", "--no-gpg-sign", *parents, fields["tree"], input=fields["message"], env=identity)
    except subprocess.CalledProcessError as error:
        refuse(422, error.stderr.decode())
    repo.load_git(repo.git_path, sha.strip())
    return {"sha": sha.strip()}, 201


@needs("metadata")
def graphql():
    """Answer the App's two operations by name. As on GitHub, an error comes with the status 200."""
    body = request.get_json()
    name = re.match(r"\s*(?:query|mutation) (\w+)", body["query"])[1]
    operation = {"PullCommits": pull_commits, "MoveBranch": move_branch}.get(name) or invalid("unknown operation")
    return operation(**body["variables"])


def error(message, kind="UNPROCESSABLE"):
    return {"data": None, "errors": [{"type": kind, "message": message}]}


def pull_commits(owner, name, number, count):
    repo = next(repo for repo in g.hub.repositories.values() if repo.name == f"{owner}/{name}")
    nodes = [{"commit": commit_node(repo, commit)} for commit in repo.pulls[number].commits[-count:]]
    return {"data": {"repository": {"pullRequest": {"commits": {"nodes": nodes}}}}}


def commit_node(repo, commit):
    layout = "--format=%T%n%an%n%ae%n%aI%n%cn%n%ce%n%cI"
    tree, *people = repo.git("show", "--no-patch", layout, commit.sha).splitlines()
    headers = repo.git("cat-file", "commit", commit.sha).partition("\n\n")[0]
    return {
        "oid": commit.sha,
        "message": commit.message,
        "tree": {"oid": tree},
        "parents": {"nodes": [{"oid": sha} for sha in commit.parents]},
        "author": dict(zip(("name", "email", "date"), people[:3], strict=True)),
        "committer": dict(zip(("name", "email", "date"), people[3:], strict=True)),
        "signature": {"isValid": False} if "\ngpgsig " in headers else None,
    }


def move_branch(input):
    repo = next(repo for repo in g.hub.repositories.values() if repo.json()["node_id"] == input["repositoryId"])
    (update,) = input["refUpdates"]
    if repo.installation != g.installation or g.hub.permissions["contents"] != "write":
        return error("Resource not accessible by integration", "FORBIDDEN")
    if not (update.get("force") and update.get("beforeOid")):
        invalid("a branch must be rewritten by compare-and-swap")
    if reason := repo.details.get("refuses_pushes"):
        return error(reason)
    try:
        repo.git("update-ref", update["name"], update["afterOid"], update["beforeOid"])
    except subprocess.CalledProcessError:
        return error("Something went wrong while executing your query.")
    for sharing in g.hub.repositories.values():
        if sharing.git_path == repo.git_path:
            sharing.load_git(repo.git_path)
    return {"data": {"updateRefs": {"clientMutationId": None}}}
