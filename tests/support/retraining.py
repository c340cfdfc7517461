import json

import pytest

from benchmarks.conventions import CONVENTIONS
from tests.support.services.fixtures import database, settings_in  # noqa: F401


@pytest.fixture
def settings(tmp_path, monkeypatch):
    """Those of the CLI too."""
    monkeypatch.setenv("SAYWHY_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    return settings_in(tmp_path / "data")


@pytest.fixture
def label_file(tmp_path):
    """Sixty examples each of a convention that lets more pass, and of one that lets less."""
    names = ["flipping a feature flag is routine", "dependency bumps need a reason"]
    path = tmp_path / "labels.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for name in names for row in CONVENTIONS[name].examples()))
    return path
