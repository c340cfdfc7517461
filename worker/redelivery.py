"""Ask GitHub to send again what the receiver missed. GitHub keeps a log of deliveries, and retries none."""

import itertools
import logging
import time

import msgspec
from sqlalchemy import Engine

from saywhy.github.app import App, shared_app
from saywhy.github.errors import Refused
from saywhy.github.events import is_wanted
from saywhy.service.credentials import load_credentials
from saywhy.service.logs import log_fields
from saywhy.service.settings import Settings
from saywhy.store import locks
from saywhy.store.coordination import SharedState
from saywhy.store.counters import Tally

SCAN_SECONDS = 300
WINDOW_SECONDS = 3 * 86400
# A delivery may enter the log late, and our clock may differ from GitHub's.
OVERLAP_SECONDS = 600
MAX_READ = 20_000
# GitHub allows 180 writes a minute to one endpoint.
MAX_ASKED = 150
# Sending these again would end the same way.
_HOPELESS = (400, 413)
_KEY = "missed-deliveries"

log = logging.getLogger(__name__)


class Missed(msgspec.Struct, array_like=True):
    id: int
    event: str
    since: float
    ask_at: float = 0


class Ledger(msgspec.Struct):
    """How far the log has been read, and which deliveries in it, by GUID, have yet to arrive."""

    read_at: float = 0
    missed: dict[str, Missed] = {}


class Recovery:
    def __init__(self, settings: Settings, database: Engine, tally: Tally) -> None:
        self._settings, self._database, self._tally = settings, database, tally
        self._just_started = True

    def tick(self) -> None:
        """Call once a minute. A worker that has just started looks at once: a restart is when deliveries are lost."""
        credentials = load_credentials(self._settings)
        if not (credentials.app_id and credentials.private_key):
            return
        ledger, now = self._load(), time.time()
        is_behind = any(missed.ask_at <= now for missed in ledger.missed.values())
        is_due = self._just_started or is_behind or now > ledger.read_at + SCAN_SECONDS
        if is_due and locks.once_every(self._database, "redelivery", 50):
            self.recover(shared_app(self._settings.github_api_url, credentials.app_id, credentials.private_key), now)
            self._just_started = False

    def recover(self, app: App, now: float) -> None:
        ledger = self._load()
        _read_log(app, ledger, now)
        due = sorted((missed.ask_at, missed.since, guid) for guid, missed in ledger.missed.items())
        try:
            for ask_at, _, guid in due[:MAX_ASKED]:
                if ask_at <= now:
                    self._ask(app, ledger, guid, now)
        finally:
            SharedState(self._database).put(_KEY, ledger, WINDOW_SECONDS)

    def _ask(self, app: App, ledger: Ledger, guid: str, now: float) -> None:
        missed = ledger.missed[guid]
        if now - missed.since > WINDOW_SECONDS:
            del ledger.missed[guid]
            return
        with log_fields(delivery=guid, event=missed.event):
            try:
                app.redeliver(missed.id)
            except Refused as error:
                log.warning("GitHub will not send a missed delivery again: %s", error)
                del ledger.missed[guid]
                return
            log.info("Asked GitHub to send a missed delivery again")
        self._tally.count("redeliveries", missed.event)
        # The longer the receiver has been out of reach, the less often it is tried.
        missed.ask_at = now + max(SCAN_SECONDS, (now - missed.since) / 4)

    def _load(self) -> Ledger:
        return SharedState(self._database).get(_KEY, Ledger) or Ledger()


def _read_log(app: App, ledger: Ledger, now: float) -> None:
    oldest = max(ledger.read_at - OVERLAP_SECONDS, now - WINDOW_SECONDS)
    recent = itertools.takewhile(lambda delivery: delivery.delivered_at.timestamp() >= oldest, app.deliveries())
    settled = set()
    for delivery in itertools.islice(recent, MAX_READ):
        if 200 <= delivery.status_code < 300 or delivery.status_code in _HOPELESS:
            settled.add(delivery.guid)
        elif is_wanted(delivery.event, delivery.action):
            missed = Missed(delivery.id, delivery.event, delivery.delivered_at.timestamp())
            ledger.missed.setdefault(delivery.guid, missed)
    ledger.missed = {guid: missed for guid, missed in ledger.missed.items() if guid not in settled}
    ledger.read_at = now
