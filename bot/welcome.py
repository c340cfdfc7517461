"""The text that `saywhy serve` prints when it starts."""

from bot.setup.link import setup_link
from bot.setup.progress import saved_registration
from saywhy.service.credentials import ADMIN_TOKEN_FILE, admin_token, load_credentials
from saywhy.service.settings import Settings


def welcome(settings: Settings, address: str) -> str:
    credentials = load_credentials(settings)
    lines = [f"saywhy is listening on {address}", f"Data folder: {settings.data_dir}"]
    if "SAYWHY_ADMIN_TOKEN" not in settings.environment:
        admin_token(settings)
        lines.append(f"Admin pages: {address}/admin, with the token in {settings.data_dir / ADMIN_TOKEN_FILE}")
    needed = {
        "SAYWHY_APP_ID": credentials.app_id,
        "SAYWHY_PRIVATE_KEY_FILE": credentials.private_key,
        "SAYWHY_WEBHOOK_SECRET": credentials.webhook_secret,
    }
    if link := setup_link(settings, address):
        lines.append(f"\nNo GitHub App is connected yet. To set one up, open this one-time link:\n\n    {link}\n")
        lines.append(f"To use an App that you already have, set {', '.join(needed)}.")
    elif missing := [name for name, value in needed.items() if not value]:
        lines.append(f"\nNot set here: {', '.join(missing)}. A receiver needs the secret; a worker, the id and key.")
    elif registration := saved_registration(settings):
        lines.append(f"Choose the App's repositories: {registration.install_url}")
    return "\n".join(lines)
