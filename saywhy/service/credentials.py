"""Load the App's secrets from the environment, or else from owner-only files in the data folder.

Nothing is cached, so credentials that are saved or replaced apply without a restart.
"""

import secrets
from pathlib import Path

import msgspec

from saywhy.errors import SaywhyError
from saywhy.service.files import atomic_write
from saywhy.service.settings import Settings

CREDENTIALS_FILE = "credentials.json"
ADMIN_TOKEN_FILE = "admin-token"


class Credentials(msgspec.Struct, frozen=True):
    """The App's credentials. Any may be missing: a receiver needs only the secret, and a worker the id and key."""

    app_id: str | None = None
    private_key: str | None = None
    webhook_secret: str | None = None
    version: int = 1

    def __repr__(self) -> str:
        return f"Credentials(app_id={self.app_id!r})"


def load_credentials(settings: Settings) -> Credentials:
    saved = _saved(settings)
    key_file = settings.environment.get("SAYWHY_PRIVATE_KEY_FILE")
    try:
        key = Path(key_file).expanduser().read_text("utf-8-sig", "replace") if key_file else None
    except OSError as error:
        raise SaywhyError(f"cannot read SAYWHY_PRIVATE_KEY_FILE ({key_file}): {error.strerror}") from error
    return Credentials(
        app_id=settings.environment.get("SAYWHY_APP_ID") or saved.app_id,
        private_key=key or saved.private_key,
        webhook_secret=settings.environment.get("SAYWHY_WEBHOOK_SECRET") or saved.webhook_secret,
    )


def webhook_secret(settings: Settings) -> str | None:
    """Load only the secret, so that a receiver neither needs nor reads the private key."""
    return settings.environment.get("SAYWHY_WEBHOOK_SECRET") or _saved(settings).webhook_secret


def save_credentials(settings: Settings, credentials: Credentials) -> None:
    path = settings.private_dir() / CREDENTIALS_FILE
    with atomic_write(path, private=True) as file:
        file.write(msgspec.json.encode(credentials))


def admin_token(settings: Settings) -> str:
    return settings.environment.get("SAYWHY_ADMIN_TOKEN") or generated_secret(settings, ADMIN_TOKEN_FILE)


def generated_secret(settings: Settings, name: str) -> str:
    """Return a random secret that is kept in the data folder. Processes that ask at the same time get the same one."""
    path = settings.private_dir() / name
    if not path.exists():
        with atomic_write(path, private=True, overwrite=False) as file:
            file.write(f"{secrets.token_urlsafe(32)}\n".encode())
    if secret := path.read_text().strip():
        return secret
    raise SaywhyError(f"{path} is empty. Delete it, and a new secret is generated.")


def _saved(settings: Settings) -> Credentials:
    path = settings.data_dir / CREDENTIALS_FILE
    try:
        return msgspec.json.decode(path.read_bytes(), type=Credentials)
    except FileNotFoundError:
        return Credentials()
    except (OSError, msgspec.DecodeError) as error:
        raise SaywhyError(f"cannot read {path}: {error}") from error
