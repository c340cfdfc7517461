"""The liveness and readiness probes. Both need no token, so they reveal no address and no cause."""

from flask import Blueprint
from flask.typing import ResponseReturnValue
from sqlalchemy.exc import SQLAlchemyError

from bot.web.service import service
from saywhy.service.credentials import webhook_secret
from saywhy.store import workers

blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
def live() -> ResponseReturnValue:
    return {"status": "ok"}


@blueprint.get("/readyz")
def ready() -> ResponseReturnValue:
    """Say whether deliveries can be recorded. That needs no broker and no worker, and set-up needs no credentials."""
    try:
        alive = workers.alive(service().database)
    except SQLAlchemyError:
        return {"status": "the database cannot be reached"}, 503
    return {
        "status": "ok",
        "configured": webhook_secret(service().settings) is not None,
        "workers": sum(worker.model is not None for worker in alive),
    }
