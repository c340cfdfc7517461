"""Lay a repository's config file over the organisation's file that it extends.

Sections are merged key by key. Any other value, such as a list, is taken whole from one file, and the repository's
file wins. The App, the Action and the command line differ only in how they fetch the files.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

import msgspec

from saywhy.core.config.loaded import LoadedConfig
from saywhy.core.config.parsing import (
    MAX_CONFIG_BYTES,
    field_types,
    is_section,
    read_settings,
    search_text,
    stated_mode,
)
from saywhy.core.config.schema import ORGANISATION_REPOSITORY, Config, Mode
from saywhy.errors import ConfigError, SaywhyError

_EXTENDS = re.compile(rb"(?im)^[^#\w\n]{0,20}extends\W{1,9}?(?:([\w.-]{1,100})/)?\.github")
_FIXED_CHOICES = frozenset({"imperative", "past", "error", "warning"})

Key = tuple[str, ...]


class ConfigFile(NamedTuple):
    name: str
    data: bytes
    is_private: bool = False
    """Whether it is in another repository, which the readers of a report may not be allowed to see."""


class ConfigUnavailable(SaywhyError):
    """The organisation's file could not be read. The text names the cause and the remedy."""


ReadOrganisation = Callable[[str | None], ConfigFile]
"""Returns the organisation's file or raises ConfigUnavailable. It is given the owner that `extends` names, if any."""


def load_layers(file: ConfigFile, read_organisation: ReadOrganisation | None, unread_mode: Mode) -> LoadedConfig:
    """Load a file and what it extends. Pass no reader for the organisation's own file, which cannot extend another.

    A config that cannot be used keeps its mode, so that a mistake neither passes a required check nor ends `observe`.
    `unread_mode` is assumed where the mode may be set in a file that could not be read.
    """
    files = [file]
    try:
        settings = [_settings(file)]
        if read_organisation and (extends := settings[0].get("extends")):
            files.append(read_organisation(extends.rpartition("/")[0] or None))
            settings.append({key: value for key, value in _settings(files[1]).items() if key != "extends"})
    except ConfigUnavailable as error:
        report = f"{file.name} extends the organisation's config, which could not be read. {error}"
        return LoadedConfig(Config(mode=settings[0].get("mode", unread_mode)), file.name, report, is_unavailable=True)
    except ConfigError as error:
        return LoadedConfig(Config(mode=_broken_mode(files, read_organisation, unread_mode)), _name(files), str(error))
    return _merged(files, settings)


def other_owner(named: str, owner: str) -> ConfigUnavailable:
    return ConfigUnavailable(
        f"`extends` can name only the owner's own repository, {owner}/{ORGANISATION_REPOSITORY}, "
        f"and not {named}/{ORGANISATION_REPOSITORY}."
    )


def flattened(settings: dict[str, Any], section: Any = Config, path: Key = ()) -> Iterator[tuple[Key, Any]]:
    """Yield each setting that is taken whole, with its path of keys."""
    for name, kind in field_types(section).items():
        if name not in settings:
            continue
        if is_section(kind):
            yield from flattened(settings[name], kind, (*path, name))
        else:
            yield (*path, name), settings[name]


def _settings(file: ConfigFile) -> dict[str, Any]:
    try:
        return read_settings(file.data, file.name)
    except ConfigError:
        if not file.is_private:
            raise
    raise ConfigError(
        f"{file.name} is not a valid config. It is private, so it is not quoted here. "
        "To see the report, run `saywhy config` in a checkout of that repository."
    )


def _merged(files: Sequence[ConfigFile], settings: Sequence[dict[str, Any]]) -> LoadedConfig:
    chosen: dict[Key, tuple[Any, ConfigFile]] = {}
    for file, own in zip(files, settings, strict=True):
        for key, value in flattened(own):
            chosen.setdefault(key, (value, file))
    merged: dict[str, Any] = {}
    for key, (value, _) in chosen.items():
        reduce(lambda section, name: section.setdefault(name, {}), key[:-1], merged)[key[-1]] = value
    private = {".".join(key): tuple(_texts(value)) for key, (value, file) in chosen.items() if file.is_private}
    return LoadedConfig(
        msgspec.convert(merged, Config),
        _name(files),
        origins={".".join(key): file.name for key, (_, file) in chosen.items()},
        private_texts={key: texts for key, texts in private.items() if texts and key.startswith(("rules.", "guide"))},
    )


def _texts(value: object) -> Iterator[str]:
    """Yield the free text in a setting, leaving out values that come from a fixed list of choices."""
    if isinstance(value, str) and value not in _FIXED_CHOICES:
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _broken_mode(files: list[ConfigFile], read_organisation: ReadOrganisation | None, unread_mode: Mode) -> Mode:
    file, *others = files
    if mode := stated_mode(file.data):
        return mode
    if read_organisation and not others and (extends := search_text(_EXTENDS, file.data)):
        with suppress(ConfigUnavailable):
            others = [read_organisation(extends[1].decode() if extends[1] else None)]
        if not others:
            return unread_mode
    if others:
        return _broken_mode(others, None, unread_mode)
    return unread_mode if len(file.data) > MAX_CONFIG_BYTES else "advise"


def _name(files: Sequence[ConfigFile]) -> str:
    return ", extending ".join(file.name for file in files)
