"""Read another tool's config file."""

import json
from pathlib import Path
from typing import Any

import msgspec
import yaml

from saywhy.cli.configs import read_file
from saywhy.errors import SaywhyError

MAX_FILE_BYTES = 1_000_000


def read_text(path: Path) -> str:
    data = read_file(path, MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise unreadable(path, f"it is over the limit of {MAX_FILE_BYTES:,} bytes")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise unreadable(path, "it is not readable text; save it as UTF-8") from None


def read_mapping(path: Path) -> dict[str, Any]:
    """Read a file of JSON or YAML."""
    try:
        return parse_mapping(read_text(path))
    except ValueError as error:
        raise unreadable(path, error) from None


def parse_mapping(text: str) -> dict[str, Any]:
    try:
        try:
            value = json.loads(text)
        except json.JSONDecodeError:  # YAML reads most JSON, but not JSON that is indented with tabs
            value = yaml.safe_load(text)
        return msgspec.convert({} if value is None else value, dict[str, Any])
    except (yaml.YAMLError, RecursionError, OverflowError, LookupError, AttributeError) as error:  # PyYAML: `!!int x`
        raise ValueError(str(error)) from None


def unreadable(path: Path, cause: object) -> SaywhyError:
    return SaywhyError(f"Cannot read {path.name}: {' '.join(str(cause).split())[:300]}")
