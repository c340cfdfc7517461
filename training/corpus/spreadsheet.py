"""Read CSV as spreadsheets save it, and write cells that they can open safely."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence

MAX_TITLE_LINES = 30
MAX_COLUMNS = 16_384
"""The number of columns that a spreadsheet can have."""
_SEPARATORS = ",;\t|"
# This matches what a spreadsheet would run as a formula, or turn into a number, a date or a boolean.
_NOT_KEPT_AS_TEXT = re.compile(r"'*(?:[\s=+\-@＝＋－＠]|[\d.][\d\s.,:/%e-]*\Z|(?:true|false)\Z)", re.IGNORECASE)


class TableError(ValueError):
    """A problem in a table. `line` is the line on which the row starts."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


def as_text(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would not keep as text."""
    return f"'{cell}" if _NOT_KEPT_AS_TEXT.match(cell) else cell


def restored(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell.startswith("'") and _NOT_KEPT_AS_TEXT.match(cell) else cell


def read_table(
    lines: Iterator[str], keys: Sequence[str], known: Collection[str], name_of: Callable[[str], str], longest_row: int
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the rows below the first header that has one of the columns `keys`, each with its line number."""
    csv.field_size_limit(longest_row)
    above, separator, titles = _find_header(lines, keys, known, name_of)
    names = [name_of(title) for title in titles]
    if twice := next((name for name, count in Counter(names).items() if name and count > 1), None):
        raise TableError(above, f"two columns are read as {twice!r}; rename or remove one")

    line = length = 0

    def measured(text: str) -> str:
        nonlocal length
        if (length := length + len(text)) > longest_row:
            problem = f"the row is over the limit of {longest_row:,} characters; look for a quotation mark left open"
            raise TableError(line, problem)
        return text

    reader = csv.reader(map(measured, lines), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line, length = above + reader.line_num + 1, 0
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise TableError(line, f"broken CSV ({error}); look for a quotation mark left open") from None
        if cells == titles or not any(cell.strip() for cell in cells):
            continue
        row = {}
        for name, cell in itertools.zip_longest(names, cells):
            if cell is None:
                break
            if name:
                row[name] = restored(cell)
            elif cell.strip():
                raise TableError(
                    line,
                    f"{cell[:40]!r} is under no heading; name its column, "
                    f"or put quotation marks around text that contains {separator!r}",
                )
        yield line, row


def _find_header(
    lines: Iterator[str], keys: Sequence[str], known: Collection[str], name_of: Callable[[str], str]
) -> tuple[int, str, list[str]]:
    for number, line in enumerate(itertools.islice(lines, MAX_TITLE_LINES + 1), start=1):
        if max(map(line.count, _SEPARATORS)) >= MAX_COLUMNS:
            raise TableError(number, f"read as CSV, it is over the limit of {MAX_COLUMNS:,} columns")
        readings = [
            (sum(name_of(title) in known for title in titles), separator, titles)
            for separator in _SEPARATORS
            for titles in csv.reader([line], delimiter=separator, skipinitialspace=True)
            if any(name_of(title) in keys for title in titles)
        ]
        if readings:
            _, separator, titles = max(readings, key=lambda reading: reading[0])
            return number, separator, titles
    raise TableError(1, f"expected JSON Lines, or CSV with a column headed {keys[0]!r}")
