import os
import subprocess

import pytest

from saywhy.cli.main import main
from tests.support.standin import StandIn


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the user's git config or token, or can reach the real GitHub."""
    monkeypatch.chdir(tmp_path)
    for name, value in {
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_ALLOW_PROTOCOL": "file",
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_CEILING_DIRECTORIES": str(tmp_path),
        "LC_ALL": "C.UTF-8",
        "SAYWHY_GITHUB_API_URL": "http://127.0.0.1:9",
        "SAYWHY_DATA_DIR": str(tmp_path / "data"),
    }.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("GITHUB_TOKEN", raising=False)


@pytest.fixture
def corpus(capsys):
    """Run `saywhy corpus …`, check its exit status, and return all that it printed."""

    def run(*args, status=0):
        actual = main(["corpus", *map(str, args)])
        printed = capsys.readouterr()
        assert actual == status, printed
        return printed.out + printed.err

    return run


@pytest.fixture
def hub(monkeypatch):
    with StandIn() as hub:
        monkeypatch.setenv("SAYWHY_GITHUB_API_URL", hub.url)
        monkeypatch.setenv("GITHUB_TOKEN", hub.personal_token)
        yield hub


@pytest.fixture
def waits(hub, monkeypatch):
    """The pauses that were asked for. They take no time, and a rate limit is over after one."""
    asked = []

    def wait(seconds, _):
        asked.append(seconds)
        hub.faults._limited.clear()

    monkeypatch.setattr("training.corpus.remote._wait", wait)
    return asked


class Repository:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True)
        self.git("init", "-q", "-b", "main")

    def git(self, *args, author="Ada"):
        identity = ["-c", f"user.name={author}", "-c", "user.email=someone@mail.test"]
        done = subprocess.run(["git", *identity, *args], cwd=self.path, check=True, capture_output=True)
        return done.stdout.decode().strip()

    def commit(self, message, author="Ada"):
        self.git("commit", "-q", "--allow-empty", "--allow-empty-message", "-m", message, author=author)
        return self.git("rev-parse", "HEAD")


@pytest.fixture
def repository(tmp_path):
    return lambda name: Repository(tmp_path / name)
