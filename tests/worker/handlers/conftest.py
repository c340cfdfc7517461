from tests.support.app import app, hub, repo  # noqa: F401
