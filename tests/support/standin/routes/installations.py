"""One installation's state and repositories."""

from flask import Blueprint, g, request

from tests.support.standin.replies import found, needs, paged
from tests.support.standin.server import REPOSITORY

routes = Blueprint("installations", __name__)


def repositories_of(installation):
    return [repo for repo in g.hub.repositories.values() if repo.installation == installation]


@routes.get("/app/installations/<int:number>")
@needs("jwt")
def installation(number):
    repo = found(next(iter(repositories_of(number)), None))
    return {
        "id": number,
        "account": {"login": repo.name.partition("/")[0]},
        "html_url": f"{request.host_url}settings/installations/{number}",
        "suspended_at": "2027-01-01T12:00:00Z" if number in g.hub.suspended else None,
    }


@routes.get(f"{REPOSITORY}/installation")
@needs("jwt")
def installation_on(repo):
    return installation(repo.installation)


@routes.get("/installation/repositories")
@needs("metadata")
def repositories():
    listed = [repo.json() for repo in repositories_of(g.installation)]
    return paged(listed, lambda page: {"total_count": len(listed), "repositories": page})
