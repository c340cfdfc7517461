"""Keep a copy of the organisation's config on this machine, so that a commit never waits for the network."""

import hashlib
import math
import subprocess
import sys
import time
from pathlib import Path
from typing import Literal

from saywhy.core.config.layering import ConfigFile, ConfigUnavailable, other_owner
from saywhy.core.config.parsing import MAX_CONFIG_BYTES
from saywhy.core.config.schema import CONFIG_PATHS
from saywhy.errors import SaywhyError
from saywhy.git import GitError
from saywhy.git.organisation import Organisation, fetch_first, remote_owners
from saywhy.render.terminal import print_error
from saywhy.service.files import atomic_write
from saywhy.service.settings import Settings

FRESH_SECONDS = 3600
RETRY_SECONDS = 300
OUTDATED_SECONDS = 7 * 24 * 3600
"""The hook mentions the age of a copy only when it is older than this."""

Fetching = Literal["background", "when old", "always"]


def read_organisation(named: str | None, fetching: Fetching, config_option: Path | None) -> ConfigFile:
    organisation = choose_organisation(named)
    try:
        return _through_copy(organisation, fetching, config_option)
    except (SaywhyError, OSError) as error:  # the data folder can be read-only or full
        raise ConfigUnavailable(str(error)) from None


def _through_copy(organisation: Organisation, fetching: Fetching, config_option: Path | None) -> ConfigFile:
    folder = Settings.from_environment().private_dir("configs")
    copy = folder / hashlib.sha256(organisation.identity.encode(errors="replace")).hexdigest()[:32]
    attempt = copy.with_suffix(".attempt")
    is_due = _age(copy) > FRESH_SECONDS and _age(attempt) > RETRY_SECONDS
    cause = ""
    if fetching == "background":
        if is_due:
            attempt.touch()
            _fetch_in_background(config_option)
    elif is_due or fetching == "always" or not copy.exists():
        attempt.touch()
        try:
            return _fetch(organisation, copy, may_prompt=fetching == "always" and sys.stdin.isatty())
        except GitError as error:
            cause = f"{organisation.name} could not be fetched: {error}."
    try:
        path, _, data = copy.read_bytes().partition(b"\n")
    except FileNotFoundError:
        absent = f"This machine has no copy of {organisation.name} yet. Run `saywhy config` to fetch it."
        raise ConfigUnavailable(cause or absent) from None
    if cause or _age(copy) > OUTDATED_SECONDS:
        fetched = time.strftime("%Y-%m-%d %H:%M", time.localtime(copy.stat().st_mtime))
        advice = cause or "Run `saywhy config` to renew it."
        print_error(f"saywhy: using the copy of the organisation's config from {fetched}. {advice}")
    return ConfigFile(f"{organisation.name}:{path.decode()}", data)


def choose_organisation(named: str | None) -> Organisation:
    """Return the owner of `origin`, or the named one if it owns any remote, as it does in a fork with an upstream."""
    if not (owners := remote_owners()):
        raise ConfigUnavailable("This checkout has no remote that names its owner. Add one with `git remote add`.")
    if not named:
        return owners[0]
    if found := next((each for each in owners if each.owner.lower() == named.lower()), None):
        return found
    advice = "In a fork, add the original repository as a remote, with `git remote add upstream URL`."
    raise ConfigUnavailable(f"{other_owner(named, owners[0].owner)} {advice}")


def fetch_config(organisation: Organisation, *, token: str | None = None, may_prompt: bool = False) -> ConfigFile:
    found = fetch_first(organisation, CONFIG_PATHS, MAX_CONFIG_BYTES + 1, token=token, may_prompt=may_prompt)
    if found is None:
        raise ConfigUnavailable(f"{organisation.name} has no {CONFIG_PATHS[0]} on its default branch.")
    return ConfigFile(f"{organisation.name}:{found[0]}", found[1])


def _fetch(organisation: Organisation, copy: Path, *, may_prompt: bool) -> ConfigFile:
    try:
        file = fetch_config(organisation, may_prompt=may_prompt)
    except ConfigUnavailable:
        copy.unlink(missing_ok=True)
        raise
    with atomic_write(copy, private=True) as stream:
        stream.write(f"{file.name.rpartition(':')[2]}\n".encode() + file.data)
    return file


def _fetch_in_background(config_option: Path | None) -> None:
    """Start `saywhy config`, which renews the copy. -P keeps the checkout off Python's import path."""
    options = [f"--config={config_option}"] if config_option else []
    subprocess.Popen(
        [sys.executable, "-P", "-m", "saywhy", "config", *options],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _age(path: Path) -> float:
    try:
        return abs(time.time() - path.stat().st_mtime)
    except FileNotFoundError:
        return math.inf
