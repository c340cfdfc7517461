"""The one-time set-up link. It exists only while there are no credentials."""

import hmac

from saywhy.service.credentials import Credentials, generated_secret, load_credentials
from saywhy.service.settings import Settings

TOKEN_FILE = "setup-token"


def is_open(settings: Settings) -> bool:
    """Set-up is closed as soon as any credential exists, because a setting would overrule what set-up stores."""
    return load_credentials(settings) == Credentials()


def setup_link(settings: Settings, address: str) -> str | None:
    """Return the link, which must never be logged. `address` is where the operator's browser reaches the server."""
    return f"{address}/setup?token={token(settings)}" if is_open(settings) else None


def token(settings: Settings) -> str:
    return generated_secret(settings, TOKEN_FILE)


def state(settings: Settings) -> str:
    """Return the value that GitHub hands back, which proves that the flow began on this server."""
    return hmac.new(token(settings).encode(), b"manifest flow", "sha256").hexdigest()


def forget(settings: Settings) -> None:
    """Delete the token, so that the old link stays invalid even if the credentials are deleted."""
    (settings.data_dir / TOKEN_FILE).unlink(missing_ok=True)
