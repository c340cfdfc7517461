"""What only the corpus builder reads: lists of repositories, and a commit without its diff."""

from flask import Blueprint, g, request

from tests.support.standin.replies import found, needs, paged
from tests.support.standin.routes.reading import as_json, readable
from tests.support.standin.server import REPOSITORY

routes = Blueprint("history", __name__)


def public():
    return [repo for _, repo in sorted(g.hub.repositories.items()) if not repo.details.get("private")]


@routes.get("/repositories")
@needs("metadata")
def public_repositories():
    since = request.args.get("since", 0, int)
    return as_json([repo for repo in public() if repo.id > since][:100])


@routes.get("/orgs/<org>/repos")
@needs("metadata")
def organisation_repositories(org):
    owned = [repo for repo in public() if repo.name.lower().startswith(f"{org.lower()}/")]
    return paged(found(owned or None), as_json)


@routes.get(f"{REPOSITORY}/git/commits/<sha>")
@needs("contents")
def git_commit(repo, sha):
    commit = found(readable(repo).commits.get(sha)).json()
    return {"sha": sha, "parents": commit["parents"], **commit["commit"]}
