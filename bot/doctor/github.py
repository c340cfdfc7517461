"""The checks that ask GitHub: credentials, clock, permissions, events, installations and deliveries."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from bot.doctor.diagnosis import RESTORE_ACCESS, Diagnosis, skipped
from bot.setup import link
from bot.setup.manifest import declared, permissions
from saywhy.core.config.schema import ORGANISATION_REPOSITORY
from saywhy.errors import SaywhyError
from saywhy.github import registration
from saywhy.github.app import App
from saywhy.github.errors import AccessDenied, BadCredentials, GitHubError, NotFound, Refused
from saywhy.github.registration import Installation, Profile
from saywhy.service.credentials import CREDENTIALS_FILE, load_credentials
from saywhy.service.settings import Settings

# The App's token is backdated by a minute, and GitHub refuses a token that is dated in the future.
_CLOCK_LIMIT, _CLOCK_WARNING = 60, 20
_LEVELS = {"read": 1, "write": 2, "admin": 3}
_INSTALLATIONS_READ = 500
_INSTALLATIONS_TRIED = 20
_APP_SETTINGS = "In the App's settings on GitHub"
_REACH_GITHUB = "Check SAYWHY_GITHUB_API_URL (https://HOST/api/v3 for Enterprise Server), and the network or proxy."
_NEED_THE_APP = ("permissions", "events", "installed", "webhook")


def examine_app(settings: Settings) -> Iterator[Diagnosis]:
    app = _app(settings)
    if isinstance(app, Diagnosis):
        yield app
        yield from skipped("needs the credentials", "clock", *_NEED_THE_APP)
        return
    clock = _ask_github("clock", lambda: _clock(settings))
    try:
        profile = registration.profile(app)
    except GitHubError as error:
        yield Diagnosis("credentials", "FAILED", str(error), _refusal_remedy(error, clock))
        yield clock
        yield from skipped("needs the credentials", *_NEED_THE_APP)
        return
    yield _credentials(settings, profile)
    yield clock
    yield _permissions(profile)
    yield _events(profile)
    yield _ask_github("installed", lambda: _installed(app, profile))
    yield _ask_github("webhook", lambda: _webhook(app))


def _app(settings: Settings) -> App | Diagnosis:
    try:
        if link.is_open(settings):
            remedy = "Start `saywhy serve`, and open the set-up link that it prints."
            return Diagnosis("credentials", "FAILED", f"none in the settings, or in {settings.data_dir}", remedy)
        credentials = load_credentials(settings)
        if credentials.app_id and credentials.private_key:
            return App(settings.github_api_url, credentials.app_id, credentials.private_key)
    except SaywhyError as error:
        remedy = f"{_APP_SETTINGS}, generate a private key, and name its file in SAYWHY_PRIVATE_KEY_FILE."
        return Diagnosis("credentials", "FAILED", str(error), remedy)
    parts = {"SAYWHY_APP_ID": credentials.app_id, "SAYWHY_PRIVATE_KEY_FILE": credentials.private_key}
    missing = " and ".join(name for name, value in parts.items() if not value)
    remedy = f"Set {missing}, from the App's settings on GitHub. Only a receiver with no worker can do without."
    return Diagnosis("credentials", "FAILED", f"incomplete: no {missing}", remedy)


def _refusal_remedy(error: GitHubError, clock: Diagnosis) -> str:
    if not isinstance(error, BadCredentials | NotFound):
        return _REACH_GITHUB
    if clock.state == "FAILED":
        return "Fix the clock first."
    return "Check that SAYWHY_APP_ID and the private key are of the same App, on the GitHub of SAYWHY_GITHUB_API_URL."


def _credentials(settings: Settings, profile: Profile) -> Diagnosis:
    accepted = f"GitHub accepts them as {profile.slug} (id {profile.id})"
    if not load_credentials(settings).webhook_secret:
        remedy = f"Set SAYWHY_WEBHOOK_SECRET. {_APP_SETTINGS}, enter the same secret. Only a worker can do without."
        return Diagnosis("credentials", "FAILED", f"{accepted}, but there is no webhook secret", remedy)
    path = Path(settings.environment.get("SAYWHY_PRIVATE_KEY_FILE") or settings.data_dir / CREDENTIALS_FILE)
    if path.expanduser().stat().st_mode & 0o004:
        return Diagnosis("credentials", "warning", f"{accepted}, but anyone may read the key", f"chmod o-r {path}")
    return Diagnosis("credentials", "ok", accepted)


def _clock(settings: Settings) -> Diagnosis:
    ahead = registration.clock_ahead(settings.github_api_url)
    if abs(ahead) < _CLOCK_WARNING:
        return Diagnosis("clock", "ok", f"within {_CLOCK_WARNING} seconds of GitHub's")
    found = f"{abs(ahead):.0f} seconds {'ahead of' if ahead > 0 else 'behind'} GitHub's"
    remedy = "GitHub refuses tokens from a wrong clock. Switch on time synchronisation: timedatectl set-ntp true"
    return Diagnosis("clock", "warning" if abs(ahead) < _CLOCK_LIMIT else "FAILED", found, remedy)


def _permissions(profile: Profile) -> Diagnosis:
    needed = permissions(may_reword=False)
    if missing := _beyond(needed, profile.permissions):
        remedy = f"{_APP_SETTINGS}, add them under Permissions & events; then approve them in each installation."
        return Diagnosis("permissions", "FAILED", f"the App lacks {missing}", remedy)
    if spare := _beyond(profile.permissions, permissions(may_reword=True)):
        remedy = f"{_APP_SETTINGS}, take them away under Permissions & events."
        return Diagnosis("permissions", "warning", f"saywhy has no use for {spare}", remedy)
    optional = ", and write access to contents for Apply" if _beyond(profile.permissions, needed) else ""
    return Diagnosis("permissions", "ok", f"as app.yml asks{optional}")


def _events(profile: Profile) -> Diagnosis:
    if missing := [event for event in declared()["default_events"] if event not in profile.events]:
        remedy = f"{_APP_SETTINGS}, tick them under Permissions & events, Subscribe to events."
        return Diagnosis("events", "FAILED", f"the App is not subscribed to {', '.join(missing)}", remedy)
    return Diagnosis("events", "ok", "as app.yml asks")


def _installed(app: App, profile: Profile) -> Diagnosis:
    found = [*itertools.islice(registration.installations(app), _INSTALLATIONS_READ)]
    if not found:
        return Diagnosis("installed", "warning", "nowhere yet", f"Choose its repositories at {profile.install_url}")
    needed = permissions(may_reword=False)
    granted = {name: level for name, level in needed.items() if not _beyond({name: level}, profile.permissions)}
    if behind := [installation for installation in found if _beyond(granted, installation.permissions)]:
        first, others = behind[0], f" (and {len(behind) - 1} more)" if len(behind) > 1 else ""
        problem = f"{first.owner}{others} has not approved {_beyond(granted, first.permissions)}"
        return Diagnosis("installed", "FAILED", problem, f"An owner must review the request at {first.html_url}")
    tried = sorted(found, key=lambda each: each.suspended_at is None)[:_INSTALLATIONS_TRIED]
    for installation in tried:
        try:
            app.installation(installation.id).get("/installation/repositories", per_page=1)
        except Refused:
            continue  # it got a token, which is what is being tested
        except AccessDenied as error:
            return Diagnosis("installed", "FAILED", f"no access to {installation.owner}: {error}", RESTORE_ACCESS)
    if uncovered := [installation for installation in tried if not _covers_shared_config(app, installation)]:
        names = ", ".join(f"{each.owner}/{ORGANISATION_REPOSITORY}" for each in uncovered)
        remedy = f"If you keep the organisation's config there, add that repository at {uncovered[0].html_url}"
        return Diagnosis("installed", "warning", f"not on {names}, so the App cannot follow a config there", remedy)
    more = f" and {len(found) - 5} more" if len(found) > 5 else ""
    return Diagnosis("installed", "ok", f"on {', '.join(each.owner for each in found[:5])}{more}")


def _covers_shared_config(app: App, installation: Installation) -> bool:
    if installation.repository_selection == "all":
        return True
    wanted = f"{installation.owner}/{ORGANISATION_REPOSITORY}".lower()
    pages = app.installation(installation.id).pages("/installation/repositories")
    return any(item["full_name"].lower() == wanted for page in pages for item in page.data["repositories"])


def _webhook(app: App) -> Diagnosis:
    url = registration.webhook_url(app)
    if not url:
        remedy = f"{_APP_SETTINGS}, make the webhook active, with this server's public address and /webhook."
        return Diagnosis("webhook", "FAILED", "the App has no webhook address", remedy)
    # A new App's ping arrives before set-up has stored its secret, so the receiver answers it with 401 or 503.
    recent = itertools.islice(app.deliveries(), 20)
    last = next((each for each in recent if not (each.event == "ping" and each.status_code in (401, 503))), None)
    if last is None:
        return Diagnosis("webhook", "ok", f"{url}; GitHub has had nothing to deliver yet")
    if 200 <= last.status_code < 300:
        return Diagnosis("webhook", "ok", f"{url} took the last delivery")
    if last.status_code == 401:
        remedy = f"The secrets differ. {_APP_SETTINGS}, enter this server's webhook secret."
    elif last.status_code in (404, 405):
        remedy = f"{_APP_SETTINGS}, check that the webhook's address ends in /webhook and leads to this server."
    else:
        remedy = f"Check that the server, and any tunnel, is up. {_APP_SETTINGS}, check the webhook's address."
    if last.event == "ping":
        remedy += " Then redeliver the ping under Advanced."
    answer = last.status_code or "nothing"
    found = f"{url} answered {answer} to the last delivery ({last.event}), at {last.delivered_at:%Y-%m-%d %H:%M} UTC"
    return Diagnosis("webhook", "FAILED", found, remedy)


def _beyond(some: Mapping[str, str], others: Mapping[str, str]) -> str:
    """List the permissions in `some` that `others` do not cover."""
    return ", ".join(
        f"{name}: {level}"
        for name, level in some.items()
        if _LEVELS.get(level, 0) > _LEVELS.get(others.get(name, ""), 0)
    )


def _ask_github(check: str, examine: Callable[[], Diagnosis]) -> Diagnosis:
    try:
        return examine()
    except GitHubError as error:
        return Diagnosis(check, "warning", f"unknown: {error}", _REACH_GITHUB)
