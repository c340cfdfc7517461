"""The App's own identity: its JSON Web Tokens, its installations' clients, and its log of deliveries."""

import functools
from collections.abc import Iterator
from datetime import datetime
from urllib.parse import quote

import jwt
import msgspec
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from github import Auth

from saywhy.errors import SaywhyError
from saywhy.github.client import TIMEOUT_SECONDS, Client
from saywhy.github.errors import NotFound, Refused
from saywhy.github.payloads import Account
from saywhy.github.tokens import InstallationToken
from saywhy.service.credentials import load_credentials
from saywhy.service.settings import Settings


class Delivery(msgspec.Struct, frozen=True):
    """One attempt to deliver a webhook. Attempts at the same event share a `guid`."""

    id: int
    guid: str
    delivered_at: datetime
    status_code: int
    event: str
    action: str | None = None


class App:
    """Threads may share this object. Each call gives a new client, and all clients share the tokens."""

    def __init__(self, base_url: str, app_id: str, private_key: str, timeout: int = TIMEOUT_SECONDS) -> None:
        key = _load_key(private_key)
        self.id = app_id
        self._base_url = base_url
        self._timeout = timeout
        self._auth = Auth.AppAuth(app_id, sign_func=lambda claims: jwt.encode(claims, key, "RS256"))
        self._tokens: dict[int, InstallationToken] = {}
        self._login: str | None = None

    @property
    def client(self) -> Client:
        """A client that authenticates as the App itself, for the paths under /app."""
        return Client(self._base_url, self._auth, self._timeout)

    def installation(self, installation_id: int) -> Client:
        return Client(self._base_url, self._token(installation_id), self._timeout)

    def may_push(self, installation_id: int, *, afresh: bool = False) -> bool:
        """Return whether the installation has the optional permission `contents: write`."""
        return self._token(installation_id).permissions(afresh=afresh).get("contents") == "write"

    def installation_on(self, repository: str) -> int | None:
        """Return the id of the installation that covers a repository, if there is one."""
        try:
            return int(self.client.get(f"/repos/{quote(repository)}/installation")["id"])
        except NotFound:
            return None

    def is_own(self, account: Account) -> bool:
        """Return whether the App posts under this account. The account's name changes when the App is renamed."""
        if account.is_bot and account.login != self._login:
            try:
                self._login = f"{self.client.get('/app')['slug']}[bot]"
            except Refused:
                # This is the safer guess: GitHub refuses an edit of another bot's post, but a second review cannot be
                # undone.
                return True
        return account.login == self._login

    def deliveries(self) -> Iterator[Delivery]:
        """Iterate over the log of deliveries, newest first."""
        return (msgspec.convert(item, Delivery) for item in self.client.items("/app/hook/deliveries"))

    def redeliver(self, delivery_id: int) -> None:
        self.client.request("POST", f"/app/hook/deliveries/{delivery_id}/attempts")

    def _token(self, installation_id: int) -> InstallationToken:
        path = f"/app/installations/{installation_id}/access_tokens"
        token = InstallationToken(lambda: self.client.request("POST", path).data)
        return self._tokens.setdefault(installation_id, token)


def configured_app(settings: Settings) -> App | None:
    """Return the App for the current credentials, or None while its id or key is missing."""
    credentials = load_credentials(settings)
    if not (credentials.app_id and credentials.private_key):
        return None
    return shared_app(settings.github_api_url, credentials.app_id, credentials.private_key)


@functools.lru_cache(maxsize=4)
def shared_app(base_url: str, app_id: str, private_key: str) -> App:
    """Return the process's one `App` for these credentials, so that tokens outlive a job."""
    return App(base_url, app_id, private_key)


def _load_key(pem: str) -> RSAPrivateKey:
    try:
        key = load_pem_private_key(pem.encode(), password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, RSAPrivateKey):
        raise SaywhyError("the App's private key is not an RSA key in PEM form; generate one in its settings")
    return key
