import json

import pytest

from benchmarks.conventions import CONVENTIONS
from saywhy.store.database import open_database
from tests.services.fixtures import settings_in


@pytest.fixture
def settings(tmp_path, monkeypatch):
    """Those of the CLI too."""
    monkeypatch.setenv("SAYWHY_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    return settings_in(tmp_path / "data")


@pytest.fixture
def database(settings):
    engine = open_database(settings)
    yield engine
    engine.dispose()


@pytest.fixture
def label_file(tmp_path):
    """Sixty examples each of a convention that lets more pass, and of one that lets less."""
    names = ["flipping a feature flag is routine", "dependency bumps need a reason"]
    path = tmp_path / "labels.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for name in names for row in CONVENTIONS[name].examples()))
    return path
