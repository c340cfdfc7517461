"""The App itself: who it is, its tokens, and the log of its webhook deliveries."""

import time
from datetime import UTC, datetime

from flask import Blueprint, g, jsonify, request

from tests.support.standin.replies import found, link_next, needs, require_access
from tests.support.standin.server import MANIFEST

routes = Blueprint("app", __name__)


def timestamp(seconds):
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@routes.get("/app")
@needs("jwt")
def app():
    hub = g.hub
    return {
        "id": hub.app_id,
        "client_id": hub.client_id,
        "slug": hub.slug,
        "name": hub.slug,
        "html_url": f"{request.host_url}apps/{hub.slug}",
        "permissions": hub.permissions,
        "events": hub.state.get("events", MANIFEST["default_events"]),
        "installations_count": len({repo.installation for repo in hub.repositories.values()}),
    }


@routes.post("/app/installations/<int:installation>/access_tokens")
@needs("jwt")
def access_token(installation):
    found(next((repo for repo in g.hub.repositories.values() if repo.installation == installation), None))
    require_access(installation)
    expires = timestamp(time.time() + g.hub.token_seconds)
    return {"token": g.hub.new_token(installation), "expires_at": expires, "permissions": g.hub.permissions}, 201


@routes.get("/app/hook/deliveries")
@needs("jwt")
def deliveries():
    """`hub.deliveries` holds (Delivery, status code, epoch seconds), oldest first."""
    end = request.args.get("cursor", len(g.hub.deliveries), int)
    start = max(0, end - request.args.get("per_page", 30, int))
    response = jsonify(
        [
            {
                "id": index + 1,
                "guid": delivery.guid,
                "delivered_at": timestamp(when),
                "status_code": status,
                "event": delivery.event,
                "action": delivery.payload.get("action"),
            }
            for index, (delivery, status, when) in enumerate(g.hub.deliveries[start:end], start)
        ][::-1]
    )
    if start:
        link_next(response, cursor=start)
    return response


@routes.post("/app/hook/deliveries/<int:delivery_id>/attempts")
@needs("jwt")
def redeliver(delivery_id):
    """Only noted, in `hub.state["redeliver"]`: the test sends it."""
    delivery, _, _ = found(dict(enumerate(g.hub.deliveries, 1)).get(delivery_id))
    g.hub.state.setdefault("redeliver", []).append(delivery)
    return {}, 202
