"""Find a repository's config: on its default branch, which no pull request can change, else its organisation's."""

from functools import partial
from typing import NamedTuple

from saywhy.core.config.parsing import MAX_CONFIG_BYTES, parse_config
from saywhy.core.config.schema import CONFIG_PATHS, Config
from saywhy.errors import ConfigError
from saywhy.github.errors import Refused, Unavailable
from saywhy.github.repository import Repository
from worker.result import Policy
from worker.steps.work import DAY, HOUR, Work

CACHE_SECONDS = HOUR
"""Matters only when a push was never delivered: one that changes the file clears the cache."""
_ENFORCES = "enforces"


class _File(NamedTuple):
    path: str = ""
    """Empty when there is none."""
    data: bytes = b""


def load(work: Work) -> Policy:
    policy = _find(work)
    if work.state.get(_ENFORCES, bool) != policy.enforces:
        work.state.put(_ENFORCES, policy.enforces, 365 * DAY)
    return policy


def best_known(work: Work) -> Policy:
    """For reporting a failure. A repository that enforces must not pass because its config cannot be read."""
    try:
        return load(work)._replace(error=None)
    except (Refused, Unavailable):
        return Policy(Config(mode="enforce" if work.state.get(_ENFORCES, bool) else "advise"), "not read")


def forget(work: Work, *, organisation_too: bool = False) -> None:
    for repository in work.with_organisation()[: 2 if organisation_too else 1]:
        work.forget(_key(work, repository))


def _find(work: Work) -> Policy:
    for repository in work.with_organisation():
        is_own = repository.name == work.repository.name
        file = work.cached(_key(work, repository), _File, CACHE_SECONDS, partial(_fetch, repository, is_own))
        if not file.path:
            continue
        source = file.path if is_own else f"{repository.name}:{file.path}"
        try:
            return Policy(parse_config(file.data, source), source)
        except ConfigError as error:
            # A slip in the file must not switch enforcement off, nor a size that keeps us from reading its mode.
            enforces = error.enforcing or (len(file.data) > MAX_CONFIG_BYTES and work.state.get(_ENFORCES, bool))
            return Policy(Config(mode="enforce" if enforces else "advise"), source, _report(repository, is_own, error))
    return Policy(Config())


def _report(repository: Repository, is_own: bool, error: ConfigError) -> str:
    """The report quotes the file, so it is withheld where the file is in another repository that is not public."""
    if is_own or repository.is_public():
        return str(error)
    return f"The config in {repository.name} is not valid. A pull request in that repository shows the report."


def _fetch(repository: Repository, is_own: bool) -> _File:
    for path in CONFIG_PATHS:
        try:
            if (data := repository.file(path, MAX_CONFIG_BYTES)) is not None:
                return _File(path, data)
        except Refused:
            if is_own:
                raise
    return _File()


def _key(work: Work, repository: Repository) -> str:
    """Another repository can take over a name, so only the owner's `.github` repository is cached by its name."""
    name = repository.name.lower()
    return f"config:{name if name.endswith('/.github') else work.job.repository_id}"
