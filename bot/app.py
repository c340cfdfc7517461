"""The Flask app."""

from flask import Flask
from flask.typing import ResponseReturnValue
from sqlalchemy.exc import OperationalError

from bot import health, home, metrics
from bot.admin import site
from bot.setup import flow
from bot.web import page
from bot.web.service import Service
from bot.webhook import routes
from saywhy.service.settings import Settings

BLUEPRINTS = (
    routes.blueprint,
    health.blueprint,
    home.blueprint,
    metrics.blueprint,
    page.assets,
    site.blueprint,
    flow.blueprint,
)


def create_app(settings: Settings) -> Flask:
    """Create the app. The database must have been migrated, but it need not be reachable now."""
    app = Flask("bot")
    app.config["MAX_CONTENT_LENGTH"] = routes.MAX_BODY_BYTES
    app.url_map.strict_slashes = False
    app.extensions["saywhy"] = Service(settings)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    app.register_error_handler(OperationalError, _database_unreachable)
    for status in (404, 405):
        app.register_error_handler(status, page.unknown_address)
    return app


def _database_unreachable(_error: OperationalError) -> ResponseReturnValue:
    return {"detail": "the database cannot be reached"}, 503
