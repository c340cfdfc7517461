"""Write a file so that it appears whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


@contextmanager
def atomic_write(
    path: Path, *, private: bool = False, overwrite: bool = True, sync: bool = True
) -> Iterator[IO[bytes]]:
    """Write to a temporary file beside `path`, and give it that name when the block ends without an error.

    A `private` file is for its owner alone; any other keeps the permissions of the file that it replaces.
    Without `overwrite`, a file that already has the name stays. With `sync`, the content survives a power cut.
    """
    temporary = path.with_name(f".{os.urandom(8).hex()}.partial")
    mode = 0o600 if private else 0o666
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            if not private and path.exists():
                temporary.chmod(path.stat().st_mode)
            yield stream
            if sync:
                stream.flush()
                os.fsync(stream.fileno())
        if overwrite:
            temporary.replace(path)
        else:
            with suppress(FileExistsError):
                os.link(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
