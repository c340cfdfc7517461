"""Find and read the config of another linter, for `saywhy init`."""

import configparser
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from saywhy.cli.linters import commitlint
from saywhy.cli.linters.files import read_mapping, read_text, unreadable
from saywhy.core.importers.commit_check import from_commit_check
from saywhy.core.importers.commitlint import from_commitlint
from saywhy.core.importers.conversion import Conversion
from saywhy.core.importers.gitlint import from_gitlint

LINTERS = ("commitlint", "gitlint", "commit-check")

_PRE_COMMIT = ".pre-commit-config.yaml"
_FILES = {
    "gitlint": (".gitlint",),
    "commit-check": (
        "cchk.toml",
        "commit-check.toml",
        ".github/cchk.toml",
        ".github/commit-check.toml",
        ".commit-check.yml",
    ),
}
_HOOKS = {"gitlint": "gitlint(-ci)?", "commit-check": "check-message"}


class LinterConfig(NamedTuple):
    linter: str
    path: Path
    """Its config, or the pre-commit config that runs it with its defaults."""


def find_linters(top: Path) -> Iterator[LinterConfig]:
    if path := commitlint.find_config(top):
        yield LinterConfig("commitlint", path)
    hooks = top / _PRE_COMMIT
    for linter, names in _FILES.items():
        if path := next((top / name for name in names if (top / name).is_file()), None):
            yield LinterConfig(linter, path)
        elif hooks.is_file() and re.search(rf"(?m)^[\s-]*id: *['\"]?{_HOOKS[linter]}\b", read_text(hooks)):
            yield LinterConfig(linter, hooks)


def carry_over(found: LinterConfig, top: Path) -> Conversion:
    linter, path = found
    if linter == "commitlint":
        return from_commitlint(commitlint.read_config(path, top))
    text = "" if path.name == _PRE_COMMIT else read_text(path)
    try:
        if linter == "gitlint":
            parser = configparser.ConfigParser()
            parser.read_file(text.splitlines(), path.name)
            result = from_gitlint({name: dict(parser[name]) for name in parser.sections()})
        else:
            result = from_commit_check(read_mapping(path) if path.suffix == ".yml" else tomllib.loads(text))
    except (configparser.Error, ValueError, RecursionError) as error:
        raise unreadable(path, error) from None
    if path.name == _PRE_COMMIT:
        result.lose(f"any args in {_PRE_COMMIT}", f"only the defaults of {linter} were carried over")
    return result
