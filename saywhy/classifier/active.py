"""Find this machine's copy of the active model. The commit hook does that without opening the database."""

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
    """Return the model that this data folder records as active, or None for the shipped one. Create nothing."""
    pointer = settings.data_dir / FOLDER / POINTER
    try:
        return bundle_folder(settings, pointer.read_text(encoding="utf-8", errors="replace").strip())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        if "SAYWHY_DATA_DIR" not in settings.environment:
            return None  # A container's user often has no access to its home folder.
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
