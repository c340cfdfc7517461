"""This machine's copies of the team's models, and which is active. A commit hook reads it with no database."""

import re
from pathlib import Path

from saywhy.errors import SaywhyError
from saywhy.service.files import atomic_write
from saywhy.service.settings import Settings

FOLDER = "models"
POINTER = "active"


def bundle_folder(settings: Settings, name: str) -> Path:
    return settings.data_dir / FOLDER / re.sub(r"[^\w-]", "_", name)


def local_bundle(settings: Settings) -> Path | None:
    """The active model as this data folder last heard of it; None for the shipped one. Creates nothing."""
    pointer = settings.data_dir / FOLDER / POINTER
    try:
        return bundle_folder(settings, pointer.read_text(encoding="utf-8", errors="replace").strip())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        if "SAYWHY_DATA_DIR" not in settings.environment:
            return None  # A container's user often has a home that it may not enter.
        raise SaywhyError(f"cannot read {pointer}: {error.strerror}") from None


def point_to(settings: Settings, name: str | None) -> None:
    if local_bundle(settings) == (bundle_folder(settings, name) if name else None):
        return
    pointer = settings.private_dir(FOLDER) / POINTER
    if name is None:
        pointer.unlink(missing_ok=True)
        return
    with atomic_write(pointer) as file:
        file.write(f"{name}\n".encode())
