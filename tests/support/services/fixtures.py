"""Import these into a conftest.py or a test module."""

import pytest

from saywhy.service.settings import Settings
from saywhy.store.database import open_database
from tests.support.services import shared_postgresql


def settings_in(folder, **more):
    """Settings that reach nothing but `folder`, whatever the test forgets to set."""
    nowhere = "http://127.0.0.1:9"
    return Settings.from_environment({"SAYWHY_DATA_DIR": str(folder), "SAYWHY_GITHUB_API_URL": nowhere, **more})


@pytest.fixture(params=["sqlite", "postgresql"])
def either_settings(request, tmp_path):
    url = shared_postgresql().new_database() if request.param == "postgresql" else ""
    return settings_in(tmp_path / "data", SAYWHY_DATABASE_URL=url)


@pytest.fixture
def either_database(either_settings):
    """A migrated database: the test runs once on SQLite and once on PostgreSQL."""
    engine = open_database(either_settings)
    yield engine
    engine.dispose()


@pytest.fixture
def database(settings):
    """A migrated database, for a folder of tests that has its own `settings` fixture."""
    engine = open_database(settings)
    yield engine
    engine.dispose()
