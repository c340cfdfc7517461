"""Fixtures for all tests: a clean environment, a real repository, the CLI and the shipped model."""

import gc
import os
import subprocess
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from saywhy.classifier import load_scorer
from saywhy.cli.main import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Hypothesis also draws constants from our loaded modules, so its examples would depend on which tests ran before.
pytest.MonkeyPatch().setattr("hypothesis.internal.conjecture.providers.is_local_module_file", lambda _: False)

# These take 20 seconds or more each. They start first, so that parallel workers finish together.
LONG_FILES = (
    "tests/faults/test_short.py",
    "tests/training/retraining/test_candidate.py",
    "tests/training/models/test_pretrained.py",
    "tests/training/commands/test_train.py",
    "tests/training/models/ulmfit/test_family.py",
    "tests/worker/retrain/test_task.py",
    "tests/limits/test_capped.py",
    "tests/bot/admin/test_browser.py",
    "tests/e2e/test_checks.py",
)


def pytest_configure():
    """Keep the settings, the git config and the CI job of whoever runs the tests out of them."""
    for name in [name for name in os.environ if name.startswith(("SAYWHY_", "GITHUB_", "GIT_"))]:
        if name != "GIT_SSL_CAINFO":
            del os.environ[name]
    os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.nodeid.startswith(LONG_FILES))


def pytest_collection_finish():
    """Keep all that was imported out of garbage collection, which pauses the servers that run in this process."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _empty_data_folder(tmp_path_factory):
    """`saywhy check` would use the active model of whoever runs the tests."""
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))


class Repository:
    def __init__(self, path):
        self.path = path

    def git(self, *args, **options):
        done = subprocess.run(["git", *args], cwd=self.path, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Write and stage files; None deletes one."""
        for name, text in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink() if text is None else path.write_text(text)
            self.git("add", "--", name)

    def commit(self, message, files=None, *options):
        self.write(files or {})
        self.git("commit", "--allow-empty", "--cleanup=verbatim", "--no-verify", "-F", "-", *options, input=message)
        return self.git("rev-parse", "HEAD")


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """An empty repository on the branch `main`, as the current folder."""
    created = Repository(tmp_path / "repository")
    created.path.mkdir()
    created.git("init", "--initial-branch=main")
    created.git("config", "user.name", "Example Dev")
    created.git("config", "user.email", "dev@example.com")
    monkeypatch.chdir(created.path)
    return created


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run `saywhy ARGS` in this process."""

    def run(*args):
        status = main([str(arg) for arg in args])
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def scorer():
    return load_scorer()
