"""Write a bundle's folder so that a killed export leaves no mixture of two bundles."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from saywhy.classifier.bundle import FILES, MANIFEST, read_manifest
from saywhy.errors import SaywhyError


def check_destination(folder: Path) -> None:
    """Refuse a destination that holds anything other than a bundle."""
    if folder.exists() and (not folder.is_dir() or {path.name for path in folder.iterdir()} - set(FILES)):
        raise SaywhyError(f"{folder} holds something other than a model bundle; give a new or an empty folder")


@contextmanager
def drafted_bundle(folder: Path) -> Iterator[Path]:
    """Give a scratch folder, whose bundle replaces the one in `folder` unless an error is raised."""
    check_destination(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}.", dir=folder.parent) as scratch:
        draft = Path(scratch)
        yield draft
        # A folder is a bundle only while it has a manifest, so that is removed first and written last.
        folder.mkdir(exist_ok=True)
        for file in FILES:
            (folder / file).unlink(missing_ok=True)
        for file in (*read_manifest(draft).files, MANIFEST):
            shutil.move(draft / file, folder / file)
