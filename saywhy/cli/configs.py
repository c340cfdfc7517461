"""Find the config of the checkout, for every command that judges messages."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from saywhy import git
from saywhy.core.config.loaded import LoadedConfig
from saywhy.core.config.schema import CONFIG_PATHS, Config
from saywhy.errors import ConfigError, SaywhyError

if TYPE_CHECKING:  # these load YAML, which a repository without a config never needs
    from saywhy.cli.organisation import Fetching
    from saywhy.core.config.layering import ConfigFile


def load_config(args: argparse.Namespace) -> tuple[Config, str]:
    """Return the config and the name by which a report calls it, or raise its error."""
    loaded = find_config(args.config)
    if loaded.error:
        raise ConfigError(loaded.error)
    return loaded.config.at_strictness(args.strictness), loaded.source


def find_config(path: Path | None, fetching: "Fetching" = "when old", *, is_public: bool = False) -> LoadedConfig:
    """Load a file, or the checkout's config. `is_public` says that strangers may read the output."""
    if (file := own_file(path)) is None:
        return LoadedConfig(Config())
    from saywhy.core.config.layering import load_layers

    def read(named: str | None) -> "ConfigFile":
        from saywhy.cli.organisation import read_organisation

        return read_organisation(named, fetching, path)._replace(is_private=is_public)

    return load_layers(file, read, "enforce" if is_public else "advise")


def own_file(named: Path | None) -> "ConfigFile | None":
    top = git.work_tree()
    in_checkout = ((top or Path.cwd()) / name for name in CONFIG_PATHS)
    path = named or next((each for each in in_checkout if each.is_file()), None)
    left_out = git.left_out_of_checkout(top, CONFIG_PATHS) if top and not path else None
    if not (path or left_out):
        return None
    from saywhy.core.config.layering import ConfigFile
    from saywhy.core.config.parsing import MAX_CONFIG_BYTES

    most = MAX_CONFIG_BYTES + 1
    data = read_file(path, most) if path else git.start_of_object("blob", f":{left_out}", most)
    return ConfigFile(str(named or left_out or os.path.relpath(str(path))), data)


def read_file(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        raise SaywhyError(f"Cannot read {path}: {error.strerror}.") from None
