"""What set-up remembers about the App that it registered, so that later pages can name the next step."""

from typing import NamedTuple

import msgspec

from saywhy.service.settings import Settings

FILE = "registration.json"


class SavedRegistration(NamedTuple):
    install_url: str
    earlier_deliveries: dict[str, float]
    """The counts of deliveries by outcome before the App existed. They may be those of an App that was deleted."""


def save_registration(settings: Settings, registration: SavedRegistration) -> None:
    (settings.private_dir() / FILE).write_bytes(msgspec.json.encode(registration))


def saved_registration(settings: Settings) -> SavedRegistration | None:
    """Return the saved registration, or None for an App that was registered by hand or on another machine."""
    try:
        return msgspec.json.decode((settings.data_dir / FILE).read_bytes(), type=SavedRegistration)
    except (OSError, msgspec.DecodeError):
        return None
