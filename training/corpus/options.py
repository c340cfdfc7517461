"""Arguments that several `saywhy corpus` actions share."""

import argparse
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from saywhy.errors import SaywhyError
from training.corpus.records import Record, read_records

REPOSITORY = re.compile(r"(?!\.+/)[\w.][\w.-]*/(?!\.+$)[\w.-]+", re.ASCII)


def add_files(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="JSON Lines or CSV, gzipped or not; - is standard input"
    )


def read_files(paths: Iterable[str]) -> Iterator[Record]:
    for path in paths:
        yield from read_records(path)


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, metavar="DIR", help="a bundle to use in place of the active one")
    parser.set_defaults(no_model=False)


def add_force(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace what --out already holds")


def refuse_to_replace(paths: Iterable[Path], force: bool) -> None:
    for path in paths:
        if path.is_file() and not force:
            raise SaywhyError(f"{path} exists; choose another --out, or give --force to replace it")


def repository_name(text: str) -> str:
    """Parse `owner/name`, which may also be given as the repository's URL."""
    name = re.sub(r"^https?://[^/]+/", "", text.strip()).rstrip("/").removesuffix(".git")
    if not REPOSITORY.fullmatch(name):
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form OWNER/NAME")
    return name
