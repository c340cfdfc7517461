"""`saywhy config`: print the settings in force, and the file that each came from."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import msgspec
import yaml

from saywhy.cli.configs import find_config
from saywhy.core.config.constraints import LineConstraints, ScopeConstraints
from saywhy.core.config.layering import Key, flattened
from saywhy.core.config.loaded import LoadedConfig
from saywhy.errors import ConfigError
from saywhy.render.terminal import escape_json, escape_terminal, styled

_COMMENT_COLUMN = 36
_CONSTRAINT_DEFAULTS = msgspec.to_builtins(ScopeConstraints()) | msgspec.to_builtins(LineConstraints())
_NO_FILE = (
    "# This repository has no config. If its owner's .github repository has one, the App uses that.\n"
    "# To use it here too, write `extends: OWNER/.github` in .github/saywhy.yml."
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", type=Path, metavar="FILE", help="in place of .github/saywhy.yml")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(args: argparse.Namespace) -> int:
    loaded = find_config(args.config, "always")
    if loaded.error:
        raise ConfigError(loaded.error)
    if args.format == "json":
        settings = {".".join(key): {"value": value, "from": origin} for key, value, origin in _settings(loaded)}
        print(escape_json(json.dumps(settings, indent=2)))
        return 0
    print(escape_terminal(f"# Config: {loaded.source}"))
    if not loaded.has_file:
        print(_NO_FILE)
    print(*_as_yaml(loaded), sep="\n")
    return 0


def _settings(loaded: LoadedConfig) -> Iterator[tuple[Key, object, str]]:
    """Leave out the exemptions that nobody set, which would be three empty lists for every rule."""
    for key, value in flattened(msgspec.to_builtins(loaded.config)):
        origin = loaded.origins.get(".".join(key))
        if origin or (key[0] != "exempt" and value is not None):
            yield key, _compact(value), origin or "default"


def _compact(value: object) -> object:
    """Leave out the constraints of a format rule that keep their defaults."""
    if isinstance(value, tuple | list):
        return [_compact(item) for item in value]
    if isinstance(value, dict):
        return {key: item for key, item in value.items() if item != _CONSTRAINT_DEFAULTS.get(key)}
    return value


def _as_yaml(loaded: LoadedConfig) -> Iterator[str]:
    section: Key = ()
    for key, value, origin in _settings(loaded):
        for depth, name in enumerate(key[:-1]):
            if section[: depth + 1] != key[: depth + 1]:
                yield f"{'  ' * depth}{name}:"
        section = key[:-1]
        text = yaml.safe_dump([value], default_flow_style=True, width=2**30, allow_unicode=True, sort_keys=False)
        line = escape_terminal(f"{'  ' * len(section)}{key[-1]}: {text.strip()[1:-1]}").ljust(_COMMENT_COLUMN)
        yield f"{line} {styled(escape_terminal(f'# {origin}'), 'dim' if origin == 'default' else 'cyan')}"
