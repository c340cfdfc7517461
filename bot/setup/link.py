"""The one-time set-up link. It exists only while there are no credentials."""

import hmac

from saywhy.service.credentials import Credentials, generated_secret, load_credentials
from saywhy.service.settings import Settings

TOKEN_FILE = "setup-token"


def is_open(settings: Settings) -> bool:
    """Any one credential closes it: a setting would overrule the part that set-up stores."""
    return load_credentials(settings) == Credentials()


def setup_link(settings: Settings, address: str) -> str | None:
    """To be printed and never logged. `address` is the server's, as the operator's browser reaches it."""
    return f"{address}/setup?token={token(settings)}" if is_open(settings) else None


def token(settings: Settings) -> str:
    return generated_secret(settings, TOKEN_FILE)


def state(settings: Settings) -> str:
    """What GitHub hands back, to show that the flow began here. It does not give the token away."""
    return hmac.new(token(settings).encode(), b"manifest flow", "sha256").hexdigest()


def forget(settings: Settings) -> None:
    """So that the old link stays dead even if the credentials are deleted."""
    (settings.data_dir / TOKEN_FILE).unlink(missing_ok=True)
