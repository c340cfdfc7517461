"""The subprocess that exchanges GitHub's code for the App's credentials, and stores them."""

import json
import secrets

from bot.setup import link, progress
from bot.web.subprocesses import answer_parent
from saywhy.errors import SaywhyError
from saywhy.github import registration
from saywhy.github.app import App
from saywhy.github.errors import GitHubError, NotFound
from saywhy.service.credentials import Credentials, save_credentials
from saywhy.service.settings import Settings


def convert(settings: Settings, code: str, deliveries: str) -> str:
    """Return the address of the new App's install page. `deliveries` is their counts so far, as JSON."""
    try:
        app = registration.register(settings.github_api_url, code)
    except NotFound:
        raise SaywhyError(
            "GitHub's code has been used, or is over an hour old. Delete that App on GitHub, and start again."
        ) from None
    except GitHubError as error:
        raise SaywhyError(f"{error}. Reload this page to try again; GitHub holds the key for an hour.") from None
    secret = app.webhook_secret or secrets.token_hex(32)
    save_credentials(settings, Credentials(str(app.id), app.pem, secret))
    progress.save_registration(settings, progress.SavedRegistration(app.install_url, json.loads(deliveries)))
    link.forget(settings)
    if not app.webhook_secret:
        try:
            registration.set_webhook_secret(App(settings.github_api_url, str(app.id), app.pem), secret)
        except GitHubError as error:
            raise SaywhyError(
                f"The App is registered, but has no webhook secret: {error}. Copy webhook_secret from "
                f"credentials.json in the data folder into the App's settings, then install it at {app.install_url}"
            ) from None
    return app.install_url


if __name__ == "__main__":
    answer_parent(convert)
