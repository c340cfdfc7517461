import pytest

from saywhy.service.credentials import admin_token
from tests.bot.admin.support import Visitor
from tests.support.services.fixtures import database, either_settings, settings_in  # noqa: F401


@pytest.fixture
def settings(request, tmp_path):
    """SQLite, or both databases in turn for a test that uses `either_settings`."""
    if "either_settings" in request.fixturenames:
        return request.getfixturevalue("either_settings")
    return settings_in(tmp_path / "data")


@pytest.fixture
def visitor(settings, database):  # noqa: F811
    created = Visitor(settings)
    yield created
    created.app.extensions["saywhy"].database.dispose()


@pytest.fixture
def admin(visitor, settings):
    assert visitor.sign_in(admin_token(settings)).status_code == 303
    return visitor
