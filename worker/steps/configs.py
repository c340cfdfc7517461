"""Read a repository's config from its default branch, which no pull request can change, or else its organisation's."""

from functools import partial
from typing import NamedTuple

from saywhy.core.config.layering import ConfigFile, ConfigUnavailable, load_layers, other_owner
from saywhy.core.config.loaded import LoadedConfig
from saywhy.core.config.parsing import MAX_CONFIG_BYTES
from saywhy.core.config.schema import CONFIG_PATHS, Config, Mode
from saywhy.github.errors import Refused, Unavailable
from saywhy.github.repository import Repository
from worker.steps.work import DAY, HOUR, Work

CACHE_SECONDS = HOUR
"""This matters only if a push was never delivered, because a push that changes the file clears the cache."""
_STATE_KEYS: dict[Mode, str] = {"enforce": "enforces", "observe": "observes"}
"""The last mode is kept as a flag for each mode but the default."""


class _File(NamedTuple):
    path: str = ""
    """The config's path, or an empty string if there is none."""
    data: bytes = b""
    is_public: bool = False
    """This is looked up only for the owner's `.github` repository."""


def load(work: Work) -> LoadedConfig:
    last_mode = _last_mode(work)
    loaded = _find(work, last_mode)
    if loaded.config.mode != last_mode:
        for mode, key in _STATE_KEYS.items():
            work.state.put(key, mode == loaded.config.mode, 365 * DAY)
    if loaded.private_texts and work.repository.is_private():
        return loaded._replace(private_texts={})
    return loaded


def best_known(work: Work) -> LoadedConfig:
    """Return a config for reporting a failure.

    A repository that enforces must not pass because its config is unreadable.
    """
    try:
        return load(work)._replace(error=None)
    except (Refused, Unavailable):
        return LoadedConfig(Config(mode=_last_mode(work)), "not read")


def forget(work: Work, *, organisation_too: bool = False) -> None:
    for repository in work.with_organisation()[: 2 if organisation_too else 1]:
        work.forget(_key(work, repository))


def _last_mode(work: Work) -> Mode:
    return next((mode for mode, key in _STATE_KEYS.items() if work.state.get(key, bool)), "advise")


def _find(work: Work, last_mode: Mode) -> LoadedConfig:
    if own := _read(work, work.repository):
        return load_layers(own, partial(_extended, work), last_mode)
    if shared := _read(work, work.with_organisation()[-1]):
        return load_layers(shared, None, last_mode)
    return LoadedConfig(Config())


def _extended(work: Work, named: str | None) -> ConfigFile:
    if named and named.lower() != work.repository.owner.lower():
        raise other_owner(named, work.repository.owner)
    repository = work.with_organisation()[-1]
    if file := _read(work, repository):
        return file
    # No push event says when the installation gains that repository, so a cached absence is checked again.
    work.forget(_key(work, repository))
    if file := _read(work, repository):
        return file
    raise ConfigUnavailable(
        f"Either {repository.name} has no {CONFIG_PATHS[0]} on its default branch, "
        "or the App is not installed on that repository."
    )


def _read(work: Work, repository: Repository) -> ConfigFile | None:
    is_own = repository.name == work.repository.name
    file = work.cached(_key(work, repository), _File, CACHE_SECONDS, partial(_fetch, repository, is_own))
    if not file.path:
        return None
    if is_own:
        return ConfigFile(file.path, file.data)
    return ConfigFile(f"{repository.name}:{file.path}", file.data, is_private=not file.is_public)


def _fetch(repository: Repository, is_own: bool) -> _File:
    for path in CONFIG_PATHS:
        try:
            if (data := repository.file(path, MAX_CONFIG_BYTES)) is not None:
                return _File(path, data, repository.name.lower().endswith("/.github") and repository.is_public())
        except Refused:
            if is_own:
                raise
    return _File()


def _key(work: Work, repository: Repository) -> str:
    """Return the cache key. Only the owner's `.github` repository is keyed by name, because names can be reused."""
    name = repository.name.lower()
    return f"config:{name if name.endswith('/.github') else work.job.repository_id}"
