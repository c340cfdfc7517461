"""Copy a bundle's files into the database, and from there into this machine's data folder."""

import fcntl
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path

from sqlalchemy import Connection, Engine, insert, select

from saywhy.classifier.active import FOLDER, bundle_folder
from saywhy.classifier.bundle import FILES, MANIFEST, read_manifest, verify
from saywhy.errors import SaywhyError
from saywhy.service.settings import Settings
from saywhy.store.schema import model_parts, models

_PART_BYTES = 2**20


def pack(connection: Connection, name: str, folder: Path) -> None:
    for file in (MANIFEST, *read_manifest(folder).files):
        with (folder / file).open("rb") as stream:
            # The first part is stored even if it is empty, so that an empty file is restored.
            parts = chain([stream.read(_PART_BYTES)], iter(partial(stream.read, _PART_BYTES), b""))
            for number, data in enumerate(parts):
                connection.execute(insert(model_parts), {"model": name, "file": file, "number": number, "data": data})


def unpack(settings: Settings, database: Engine, name: str) -> Path:
    """Fetch and verify the database's copy. It replaces this machine's, unless that one is intact."""
    folder = bundle_folder(settings, name)
    with _locked(settings) as root:
        temporary = root / ".temporary"
        shutil.rmtree(temporary, ignore_errors=True)
        try:
            temporary.mkdir()
            checksum = _fetch(database, name, temporary)
            if not _is_intact(temporary, checksum):
                raise SaywhyError(f"the model {name} is damaged in the database: its checksum does not match")
            if not _is_intact(folder, checksum):
                shutil.rmtree(folder, ignore_errors=True)
                temporary.rename(folder)
        except OSError as error:
            raise SaywhyError(f"cannot write the model {name} to {root}: {error.strerror}") from error
        finally:
            shutil.rmtree(temporary, ignore_errors=True)
        _drop_pruned(settings, database)
    return folder


def _fetch(database: Engine, name: str, folder: Path) -> str | None:
    """Write the files, a part at a time, and return the checksum that they should have."""
    with database.connect() as connection:
        stored = connection.execute(select(model_parts.c.file).filter_by(model=name).distinct()).scalars().all()
        for file in set(FILES).intersection(stored):
            query = select(model_parts.c.data).filter_by(model=name, file=file).order_by(model_parts.c.number)
            with (folder / file).open("wb") as stream:
                stream.writelines(connection.execute(query.execution_options(yield_per=4)).scalars())
        return connection.execute(select(models.c.checksum).filter_by(name=name)).scalar()


def _is_intact(folder: Path, checksum: str | None) -> bool:
    try:
        return verify(folder).checksum == checksum
    except SaywhyError:
        return False


def _drop_pruned(settings: Settings, database: Engine) -> None:
    with database.connect() as connection:
        for name in connection.execute(select(models.c.name).filter_by(available=False)).scalars():
            shutil.rmtree(bundle_folder(settings, name), ignore_errors=True)


@contextmanager
def _locked(settings: Settings) -> Iterator[Path]:
    root = settings.private_dir(FOLDER)
    with (root / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield root
