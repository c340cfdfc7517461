"""The streaming writer for message and label files: JSON Lines or CSV, gzipped or not."""

import csv
import gzip
import io
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import msgspec

from saywhy.errors import SaywhyError
from saywhy.render.terminal import escape_json
from saywhy.service.files import atomic_write
from training.corpus.records import CHANGE_FIELDS, STANDARD_STREAM, TEXT_FIELDS, Record, json_line
from training.corpus.spreadsheet import as_text

_LOOK_AHEAD = 100


def write_records(path: str | Path, records: Iterable[Record]) -> int:
    """Write all records with `record_writer`, and return their number."""
    count = 0
    with_changes = False
    if is_csv(path):  # the header comes first, so look ahead for a record with a diff
        rest = iter(records)
        first = list(records if isinstance(records, Sequence) else islice(rest, _LOOK_AHEAD))
        with_changes = any(record.has_change_fields for record in first)
        records = first if isinstance(records, Sequence) else chain(first, rest)
    with record_writer(path, with_changes) as write:
        for record in records:
            write(record)
            count += 1
    return count


@contextmanager
def record_writer(path: str | Path, with_changes: bool = False) -> Iterator[Callable[[Record], None]]:
    """Write CSV if the name has `.csv`, and otherwise JSON Lines. `.gz` compresses it, and `-` is standard output.

    A file is replaced atomically, so it may be the same one that is being read.
    """
    with _open_output(path) as stream:
        if is_csv(path):
            with _csv_writer(stream, with_changes) as write:
                yield write
        else:
            is_shown = str(path) == STANDARD_STREAM  # The output may reach a terminal or a CI log.

            def write_line(record: Record) -> None:
                line = json_line(record)
                stream.write(escape_json(line.decode()).encode() if is_shown else line)

            yield write_line


def is_csv(path: str | Path) -> bool:
    return str(path).lower().removesuffix(".gz").endswith(".csv")


@contextmanager
def _open_output(path: str | Path) -> Iterator[IO[bytes]]:
    if str(path) == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    target = Path(path)
    try:
        with ExitStack() as stack:
            stream = stack.enter_context(_replacing(target))
            if target.suffix.lower() == ".gz":
                packed = gzip.GzipFile("", "wb", compresslevel=6, fileobj=stream, mtime=0)
                stream = stack.enter_context(io.BufferedWriter(packed))
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SaywhyError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def _replacing(target: Path) -> Iterator[IO[bytes]]:
    if target.exists() and not target.is_file():  # A pipe or a device must not be replaced.
        with target.open("wb") as stream:
            yield stream
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(target) as stream:
        yield stream


@contextmanager
def _csv_writer(stream: IO[bytes], with_changes: bool) -> Iterator[Callable[[Record], None]]:
    # Excel reads a file as UTF-8 only if it starts with a byte order mark.
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")
    # Without quotes, `a;=1+1` would end in a formula in a spreadsheet that also splits at semicolons.
    table = csv.writer(text, quoting=csv.QUOTE_ALL)
    columns = dict.fromkeys(TEXT_FIELDS)
    started = False

    def write(record: Record) -> None:
        nonlocal started
        row = record.as_dict()
        unknown = [name for name in row if name not in columns]
        if not started:
            if with_changes or record.has_change_fields:
                columns.update(dict.fromkeys(CHANGE_FIELDS))
            columns.update(dict.fromkeys(unknown))
            table.writerow(map(as_text, columns))
            started = True
        elif unknown:
            raise SaywhyError(f"only some records have {unknown[0]!r}, which CSV cannot hold; write .jsonl")
        table.writerow(_cell(row.get(name)) for name in columns)

    try:
        yield write
        if not started:
            table.writerow(columns)
    finally:
        text.detach()


def _cell(value: Any) -> str:
    if value is None:
        return ""
    return as_text(value) if isinstance(value, str) else msgspec.json.encode(value).decode()
