"""A file of labelled messages that is changed in place."""

from pathlib import Path

import msgspec

from training.corpus.records import ALL_MARKS, CHANGE_MARKS, MARKS, Record, fingerprint, read_records
from training.corpus.writing import write_records


def identity(record: Record) -> str | bytes:
    return record.sha or fingerprint(record.message)


def is_fully_marked(record: Record) -> bool:
    """Return whether a record needs no more marks. With a diff, `need` takes the place of `routine`."""
    marks = ("what", "why", *CHANGE_MARKS) if record.has_change_fields else MARKS
    return all(getattr(record, mark) is not None for mark in marks)


class LabelFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._load()

    def get(self, record: Record) -> Record | None:
        """Return what the file holds for this commit or message."""
        index = self._index.get(identity(record))
        return None if index is None else self._records[index]

    def mark(self, record: Record) -> Record:
        """Copy the marks of `record` into the file's entry, keep its other fields, and return the result."""
        marks = {mark: value for mark in ALL_MARKS if (value := getattr(record, mark)) is not None}
        marked = msgspec.structs.replace(self.get(record) or record, **marks)
        if marked.diff is None:
            marked.diff = record.diff
        self.put(record, marked)
        return marked

    def put(self, record: Record, replacement: Record | None) -> None:
        """Set the file's entry for `record`. None removes the entry."""
        index = self._index.setdefault(identity(record), len(self._records))
        self._records[index : index + 1] = [replacement]

    def refresh(self) -> None:
        """Read the file again if someone else has saved it, so that their labels are not overwritten."""
        if self._stamp() != self._seen:
            self._load()

    def save(self) -> None:
        write_records(self.path, [record for record in self._records if record])
        self._seen = self._stamp()

    def _load(self) -> None:
        self._seen = self._stamp()
        records = list(read_records(self.path, needs_text=False)) if self._seen else []
        self._index = {identity(record): index for index, record in enumerate(records)}
        self._records: list[Record | None] = [*records]

    def _stamp(self) -> tuple[int, int, int] | None:
        if not self.path.exists():
            return None
        status = self.path.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size
