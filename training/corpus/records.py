"""The `Record` type, and the streaming reader for message and label files: JSON Lines or CSV, gzipped or not."""

import gzip
import hashlib
import io
import itertools
import re
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO, Any, cast

import msgspec

from saywhy.core.change import Change
from saywhy.core.diff_parser import DiffError, parse_diff
from saywhy.errors import SaywhyError
from training.corpus.spreadsheet import TableError, read_table

MAX_RECORD_CHARS = 16_000_000
"""The limit on one line, or one row of CSV. A record may hold a diff as well as its message."""
MAX_LABELLED = 250_000
MAX_LABELLED_CHARS = 100_000_000
"""The limit on all the labelled records of one import, which are held in memory."""
SPLITS = ("train", "validation", "test")
MARKS = {"what": 3, "why": 3, "routine": 1}
"""The marks that are given to the text alone, each with its highest value."""
CHANGE_MARKS = {"need": 3, "match": 3, "speak": 2}
"""The marks that are given to a message beside its diff."""
ALL_MARKS = MARKS | CHANGE_MARKS
STANDARD_STREAM = "-"

TEXT_FIELDS = ("repo", "sha", "lang", "split", "message", *MARKS)
CHANGE_FIELDS = (*CHANGE_MARKS, "diff")
FIELDS = (*TEXT_FIELDS, "label", *CHANGE_FIELDS)
_ALIASES = {"text": "message", "commit message": "message", "repository": "repo", "language": "lang"}
_SPLIT_ALIASES = {"training": "train", "val": "validation", "valid": "validation", "dev": "validation"}
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}
_WHOLE_NUMBER = re.compile(r"([-+]?\d{1,9})(?:[.,]0*)?")
_GZIP_MAGIC = b"\x1f\x8b"


class Record(msgspec.Struct, gc=False):
    """A message, with whatever is known about it."""

    message: str
    repo: str | None = None
    sha: str | None = None
    lang: str | None = None
    split: str | None = None
    what: int | None = None
    why: int | None = None
    routine: int | None = None
    label: int | str | None = None
    """The class, in a file for a task other than judging commit messages."""
    extra: dict[str, Any] = {}
    """Every other field, which is written back as it was read."""
    need: int | None = None
    match: int | None = None
    speak: int | None = None
    diff: str | None = None
    """The output of `git show --format= SHA`. It is empty for an empty commit, and None where it is not known."""

    @property
    def is_marked(self) -> bool:
        """Return whether the record has any mark."""
        return any(getattr(self, mark) is not None for mark in ALL_MARKS)

    @property
    def strict(self) -> bool | None:
        """Return whether the message says what and why, or None if a mark is missing."""
        return None if self.what is None or self.why is None else self.what >= 2 and self.why >= 2

    @property
    def acceptable(self) -> bool | None:
        """Return whether the message says what, and either says why or is routine.

        None means that a needed mark is missing.
        """
        if self.what is None or self.why is None:
            return None
        if self.strict or self.what < 2:
            return self.strict
        return None if self.routine is None else bool(self.routine)

    @property
    def size(self) -> int:
        """Return roughly how many characters the record holds."""
        return len(self.message) + len(self.diff or "") + (len(msgspec.json.encode(self.extra)) if self.extra else 0)

    @property
    def has_change_fields(self) -> bool:
        return any(getattr(self, name) is not None for name in CHANGE_FIELDS)

    def change(self) -> Change | None:
        """Parse the diff. An older file may hold some other text under that name, which counts as no diff."""
        try:
            return None if self.diff is None else parse_diff(self.diff)
        except DiffError:
            return None

    def as_dict(self) -> dict[str, Any]:
        return {name: value for name in FIELDS if (value := getattr(self, name)) is not None} | self.extra


def fingerprint(message: str) -> bytes:
    """Return a key that is equal for messages that differ only in whitespace."""
    return hashlib.blake2b(" ".join(message.split()).encode(), digest_size=12).digest()


def read_records(path: str | Path, *, key: str = "message", needs_text: bool = True) -> Iterator[Record]:
    """Stream a file, or `-`. Its content tells its format. Every record must have the field `key`.

    With `needs_text`, a file that has labels and not one message is refused when its end is reached.
    """
    is_labelled, has_text = False, key != "message" or not needs_text
    for record in _read(path, key):
        is_labelled = is_labelled or record.is_marked or record.label is not None
        has_text = has_text or bool(record.message.strip())
        yield record
    if is_labelled and not has_text:
        raise SaywhyError(
            f"{_name(path)}: the `message` column is empty in every row, so its labels are about nothing. "
            "If it is an index, `saywhy corpus rebuild --index FILE` fetches the messages."
        )


def _name(path: str | Path) -> str:
    return "standard input" if str(path) == STANDARD_STREAM else str(path)


def _read(path: str | Path, key: str) -> Iterator[Record]:
    name = _name(path)
    try:
        with _open_text(path) as stream:
            for line, row in _rows(_lines(stream), key):
                try:
                    yield _record(row, key)
                except ValueError as error:
                    raise TableError(line, str(error)) from None
    except TableError as error:
        raise SaywhyError(f"{name}, line {error.line}: {error}") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise SaywhyError(f"{name} is a damaged or unfinished gzip file") from None
    except OSError as error:
        raise SaywhyError(f"cannot read {name}: {error.strerror}") from None


def within_limits(labelled: Iterable[Record], name: str) -> Iterator[Record]:
    """Enforce the limits for a caller that keeps all records, since a small gzipped file can unpack to any size."""
    size = 0
    for count, record in enumerate(labelled, start=1):
        size += len(json_line(record).decode())
        if count > MAX_LABELLED or size > MAX_LABELLED_CHARS:
            limit = (
                f"{MAX_LABELLED:,} labelled messages" if count > MAX_LABELLED else f"{MAX_LABELLED_CHARS:,} characters"
            )
            raise SaywhyError(f"{name}: over the limit of {limit} for one import; import it in parts")
        yield record


def json_line(record: Record) -> bytes:
    return msgspec.json.encode(record.as_dict()) + b"\n"


@contextmanager
def _open_text(path: str | Path) -> Iterator[IO[str]]:
    with ExitStack() as stack:
        raw = sys.stdin.buffer if str(path) == STANDARD_STREAM else stack.enter_context(Path(path).open("rb"))
        if cast(io.BufferedReader, raw).peek(2).startswith(_GZIP_MAGIC):
            raw = stack.enter_context(gzip.open(raw))
        # Bytes that are not UTF-8 become surrogates, so that `_lines` can report their line.
        text = io.TextIOWrapper(raw, encoding="utf-8-sig", errors="surrogateescape")
        stack.callback(text.detach)
        yield text


def _lines(stream: IO[str]) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: stream.readline(MAX_RECORD_CHARS + 1), ""), start=1):
        if len(line) > MAX_RECORD_CHARS:
            raise TableError(number, f"longer than the limit of {MAX_RECORD_CHARS:,} characters")
        try:
            line.encode()
        except UnicodeEncodeError:
            raise TableError(number, 'not UTF-8 text; from a spreadsheet, save as "CSV UTF-8"') from None
        yield line


def _rows(lines: Iterator[str], key: str) -> Iterator[tuple[int, Mapping[str, Any]]]:
    blank, first = next(((number, line) for number, line in enumerate(lines) if line.strip()), (0, ""))
    if not first:
        return
    lines = itertools.chain(itertools.repeat("\n", blank), [first], lines)
    if re.match(r"\s*(?:\{|\[\s*(?:\{|$))", first):
        yield from _json_rows(lines)
    else:
        keys = [key, *(alias for alias, field in _ALIASES.items() if field == key)]
        for line, row in read_table(lines, keys, [*FIELDS, *_ALIASES], _column_name, MAX_RECORD_CHARS):
            yield line, {name: cell for name, cell in row.items() if cell or name != "diff"}


def _json_rows(lines: Iterator[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    decoder = msgspec.json.Decoder(dict[str, Any])
    for number, line in enumerate(lines, start=1):
        # Files that were joined with `cat` can have a byte order mark at the start of each part.
        if text := line.lstrip("\ufeff").strip():
            try:
                yield number, {_column_name(name): value for name, value in decoder.decode(text).items()}
            except (msgspec.DecodeError, RecursionError) as error:
                raise TableError(number, f"expected one JSON object on each line ({error})") from None


@lru_cache(maxsize=1024)
def _column_name(title: str) -> str:
    name = " ".join(title.lower().replace("_", " ").split())
    return name if name in FIELDS or name in _ALIASES else title.strip()


def _record(row: Mapping[str, Any], key: str) -> Record:
    extra = dict(row)
    for alias in _ALIASES.keys() & extra.keys():
        if _ALIASES[alias] not in extra:
            extra[_ALIASES[alias]] = extra.pop(alias)
    if extra.get(key) is None:
        raise ValueError(f"no {key!r} field")
    message = extra.pop("message", "")
    if not isinstance(message, str):
        raise ValueError("the message must be text")
    record = Record(message, extra=extra)
    if isinstance(extra.get("diff"), str | None):
        record.diff = extra.pop("diff", None)
    # Older files may have a column of their own called `match` or `need`. Only the three together are surely marks.
    others = () if CHANGE_MARKS.keys() <= extra.keys() else [name for name in CHANGE_MARKS if not _is_mark(extra, name)]
    for name in (*TEXT_FIELDS, "label", *(name for name in CHANGE_MARKS if name not in others)):
        value = extra.pop(name, None)
        if isinstance(value, str):
            value = value.strip() or None
        if value is not None:
            setattr(record, name, _value(name, value))
    return record


def _is_mark(row: Mapping[str, Any], name: str) -> bool:
    return str(row.get(name)).strip() in ("", *map(str, range(ALL_MARKS[name] + 1)))


def _value(name: str, value: Any) -> int | str:
    if name in ALL_MARKS or name == "label":
        number = _number(value, true=ALL_MARKS.get(name, 1))
        if name == "label":
            return str(value) if number is None else number
        if number is None or not 0 <= number <= ALL_MARKS[name]:
            raise ValueError(f"{name} is {str(value)[:40]!r}; give 0 to {ALL_MARKS[name]}, or leave it empty")
        return number
    if not isinstance(value, str):
        raise ValueError(f"{name} must be text")
    if name == "repo":
        return value
    value = value.lower()
    if name == "split" and (value := _SPLIT_ALIASES.get(value, value)) not in SPLITS:
        raise ValueError(f"split is {value[:40]!r}; give one of {', '.join(SPLITS)}")
    return str(value)


def _number(value: Any, true: int) -> int | None:
    if type(value) is int:
        return value
    text = str(value).lower()
    if text in _TRUTH:
        return true * _TRUTH[text]
    return int(match[1]) if (match := _WHOLE_NUMBER.fullmatch(text)) else None
