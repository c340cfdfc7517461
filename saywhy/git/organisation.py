"""Read files from the `.github` repository of a checkout's owner, through git."""

import base64
import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from saywhy import git
from saywhy.core.config.schema import ORGANISATION_REPOSITORY

FETCH_SECONDS = 20

_ADDRESS = re.compile(r"(?P<host>.*[/:\\])(?P<owner>[^/:\\]+)[/\\](?P<name>[^/\\]+)[/\\]*")
_CREDENTIALS = re.compile(r"(?<=://)[^/@\s]*@")
_CONNECTION_SETTINGS = r"^(core\.sshcommand|ssh\.variant|credential\..*|http\.(.*\.)?(proxy|ssl[a-z]*))$"
# Git sets these for a hook. They would point the clone at the repository that is being committed to.
_OF_THE_CHECKOUT = (
    *("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES"),
)
_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS_REQUIRE": "never",
}


class Organisation(NamedTuple):
    host: str
    """All of a remote's address that comes before the owner, such as `git@github.com:`."""
    owner: str
    suffix: str = ""

    @property
    def name(self) -> str:
        return f"{self.owner}/{ORGANISATION_REPOSITORY}"

    @property
    def url(self) -> str:
        return f"{self.host}{self.name}{self.suffix}"

    @property
    def identity(self) -> str:
        """Return a key that stays the same when a password in the URL changes."""
        return _CREDENTIALS.sub("", self.host) + self.name.lower()


def remote_owners() -> list[Organisation]:
    """Return the owner of each remote, that of `origin` first."""
    urls = re.findall(r"(?m)^(\S+)\t(.*) \(fetch\)", git.ask("remote", "--verbose") or "")
    found = []
    for _, url in sorted(urls, key=lambda remote: remote[0] != "origin"):
        address = os.path.normpath(Path(git.work_tree() or "", url)) if url.startswith(".") else url
        match = _ADDRESS.fullmatch(re.sub(r"[/\\]\.git/?$", "", address))
        # In https://host/name, what looks like the owner is the host.
        if match and not re.fullmatch(r"(?!file)\w+://(?:[^/]*:)?", match["host"]):
            found.append(Organisation(match["host"], match["owner"], ".git" if match["name"].endswith(".git") else ""))
    return found


def fetch_first(
    organisation: Organisation, paths: Sequence[str], most: int, *, token: str | None = None, may_prompt: bool = False
) -> tuple[str, bytes] | None:
    """Return the first of some files that the default branch has, cut to `most` bytes, with its path.

    It uses the token, or else the credentials with which the checkout reaches its own remotes.
    """
    environment = _environment(organisation, token, may_prompt)
    with tempfile.TemporaryDirectory(prefix="saywhy-", ignore_cleanup_errors=True) as folder:
        _clone(organisation.url, folder, environment, may_prompt)
        for path in paths:
            command = (f"--git-dir={folder}", "cat-file", "blob", f"HEAD:{path}")
            with git.start(*command, stderr=subprocess.DEVNULL, env=environment) as process:
                data = process.stdout.read(most) if process.stdout else b""
            if data or not process.returncode:
                return path, data
    return None


def _environment(organisation: Organisation, token: str | None, may_prompt: bool) -> dict[str, str]:
    listed = (git.ask("config", "--null", "--get-regexp", _CONNECTION_SETTINGS) or "").split("\0")[:-1]
    settings = [entry.partition("\n")[::2] for entry in listed]
    # A repository that was transferred redirects to its new owner.
    settings.append(("http.followRedirects", "false"))
    if token:
        basic = base64.b64encode(f"x-access-token:{token}".encode()).decode()
        settings += [("http.extraHeader", ""), ("http.extraHeader", f"Authorization: Basic {basic}")]
    # The settings go through the environment, because other users can read a command's arguments.
    environment = {name: value for name, value in os.environ.items() if name not in _OF_THE_CHECKOUT}
    first = int(environment.get("GIT_CONFIG_COUNT") or 0)
    for number, (key, value) in enumerate(settings, first):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return environment | {"GIT_CONFIG_COUNT": str(first + len(settings))} | ({} if may_prompt else _NO_PROMPTS)


def _clone(url: str, folder: str, environment: dict[str, str], may_prompt: bool) -> None:
    command = ["git", "clone", "--quiet", "--bare", "--no-local", "--depth=1", "--no-tags", "--template=", "--"]
    # In a session of its own, ssh has no terminal on which to ask for a passphrase.
    process = subprocess.Popen(
        [*command, url, folder],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=environment,
        start_new_session=not may_prompt,
    )
    try:
        errors = process.communicate(timeout=None if may_prompt else FETCH_SECONDS)[1].decode(errors="replace")
    except subprocess.TimeoutExpired:
        raise git.GitError(f"there was no answer in {FETCH_SECONDS} seconds") from None
    finally:
        if process.poll() is None:
            if may_prompt or not hasattr(os, "killpg"):
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
    if process.returncode:
        cause = next((line for line in errors.splitlines() if not line.lower().startswith("warning")), "git failed")
        raise git.GitError(_CREDENTIALS.sub("", cause).removeprefix("fatal: ").rstrip(". ")[:300])
