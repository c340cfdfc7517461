"""Import these into a conftest.py or a test module."""

import functools
import tempfile
from pathlib import Path

import pytest

from saywhy.service.settings import Settings
from saywhy.store.database import open_database
from tests.support.services import shared_postgresql


def settings_in(folder, **more):
    """Settings that reach nothing but `folder`, whatever the test forgets to set."""
    nowhere = "http://127.0.0.1:9"
    return Settings.from_environment({"SAYWHY_DATA_DIR": str(folder), "SAYWHY_GITHUB_API_URL": nowhere, **more})


def migrated_database(settings):
    """Open the database. A new SQLite file is copied from one that was migrated once, which is much quicker."""
    file = settings.data_dir / "saywhy.db"
    if settings.database_url == f"sqlite:///{file}" and not file.exists():
        settings.private_dir()
        file.touch(mode=0o600)
        file.write_bytes(_empty_sqlite())
    return open_database(settings)


@functools.cache
def _empty_sqlite():
    with tempfile.TemporaryDirectory() as folder:
        open_database(settings_in(folder)).dispose()
        return Path(folder, "saywhy.db").read_bytes()


@pytest.fixture(params=["sqlite", "postgresql"])
def either_settings(request, tmp_path):
    url = shared_postgresql().new_database() if request.param == "postgresql" else ""
    return settings_in(tmp_path / "data", SAYWHY_DATABASE_URL=url)


@pytest.fixture
def either_database(either_settings):
    """A migrated database: the test runs once on SQLite and once on PostgreSQL."""
    engine = migrated_database(either_settings)
    yield engine
    engine.dispose()


@pytest.fixture
def database(settings):
    """A migrated database, for a folder of tests that has its own `settings` fixture."""
    engine = migrated_database(settings)
    yield engine
    engine.dispose()
