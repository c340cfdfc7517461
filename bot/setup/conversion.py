"""An errand: exchange GitHub's code for the App's credentials, and store them."""

import secrets

from bot.setup import link
from bot.web.subprocesses import do_errand
from saywhy.errors import SaywhyError
from saywhy.github import registration
from saywhy.github.app import App
from saywhy.github.errors import GitHubError, NotFound
from saywhy.service.credentials import Credentials, save_credentials
from saywhy.service.settings import Settings


def convert(settings: Settings, code: str) -> str:
    """Gives the address of the new App's install page."""
    try:
        app = registration.register(settings.github_api_url, code)
    except NotFound:
        raise SaywhyError(
            "GitHub's code is used up, or over an hour old. Delete that App, and open the set-up link again."
        ) from None
    except GitHubError as error:
        raise SaywhyError(f"{error}. Reload this page to try again; GitHub holds the key for an hour.") from None
    secret = app.webhook_secret or secrets.token_hex(32)
    save_credentials(settings, Credentials(str(app.id), app.pem, secret))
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
    do_errand(convert)
