"""Ask GitHub to redeliver the webhooks that the receiver missed. GitHub logs deliveries, but never retries them."""

import itertools
import logging
import time

import msgspec
from sqlalchemy import Engine

from saywhy.github.app import App, configured_app
from saywhy.github.errors import Refused
from saywhy.github.events import is_wanted
from saywhy.service.logs import log_fields
from saywhy.service.settings import Settings
from saywhy.store import locks
from saywhy.store.coordination import SharedState
from saywhy.store.counters import Counters

SCAN_SECONDS = 300
WINDOW_SECONDS = 3 * 86400
# A delivery may enter the log late, and our clock may differ from GitHub's.
OVERLAP_SECONDS = 600
MAX_READ = 20_000
# GitHub allows 180 writes a minute to one endpoint.
MAX_ASKED = 150
# A delivery that failed with one of these would fail again.
_PERMANENT_FAILURES = (400, 413)
_KEY = "missed-deliveries"

log = logging.getLogger(__name__)


class MissedDelivery(msgspec.Struct, array_like=True):
    id: int
    event: str
    since: float
    ask_at: float = 0


class ScanState(msgspec.Struct):
    """How far the log has been read, and which deliveries in it, by GUID, have yet to arrive."""

    read_at: float = 0
    missed: dict[str, MissedDelivery] = {}


class Recovery:
    def __init__(self, settings: Settings, database: Engine, counters: Counters) -> None:
        self._settings, self._database, self._counters = settings, database, counters
        self._just_started = True

    def tick(self) -> None:
        """Call this once a minute. A new worker scans at once, because deliveries are lost during restarts."""
        if (app := configured_app(self._settings)) is None:
            return
        state, now = self._load(), time.time()
        is_behind = any(missed.ask_at <= now for missed in state.missed.values())
        is_due = self._just_started or is_behind or now > state.read_at + SCAN_SECONDS
        if is_due and locks.once_every(self._database, "redelivery", 50):
            self.recover(app, now)
            self._just_started = False

    def recover(self, app: App, now: float) -> None:
        state = self._load()
        _read_log(app, state, now)
        due = sorted((missed.ask_at, missed.since, guid) for guid, missed in state.missed.items())
        try:
            for ask_at, _, guid in due[:MAX_ASKED]:
                if ask_at <= now:
                    self._ask(app, state, guid, now)
        finally:
            SharedState(self._database).put(_KEY, state, WINDOW_SECONDS)

    def _ask(self, app: App, state: ScanState, guid: str, now: float) -> None:
        missed = state.missed[guid]
        if now - missed.since > WINDOW_SECONDS:
            del state.missed[guid]
            return
        with log_fields(delivery=guid, event=missed.event):
            try:
                app.redeliver(missed.id)
            except Refused as error:
                log.warning("GitHub will not send a missed delivery again: %s", error)
                del state.missed[guid]
                return
            log.info("Asked GitHub to send a missed delivery again")
        self._counters.count("redeliveries", missed.event)
        # The longer the receiver has been unreachable, the less often a delivery is retried.
        missed.ask_at = now + max(SCAN_SECONDS, (now - missed.since) / 4)

    def _load(self) -> ScanState:
        return SharedState(self._database).get(_KEY, ScanState) or ScanState()


def _read_log(app: App, state: ScanState, now: float) -> None:
    oldest = max(state.read_at - OVERLAP_SECONDS, now - WINDOW_SECONDS)
    recent = itertools.takewhile(lambda delivery: delivery.delivered_at.timestamp() >= oldest, app.deliveries())
    settled = set()
    for delivery in itertools.islice(recent, MAX_READ):
        if 200 <= delivery.status_code < 300 or delivery.status_code in _PERMANENT_FAILURES:
            settled.add(delivery.guid)
        elif is_wanted(delivery.event, delivery.action):
            missed = MissedDelivery(delivery.id, delivery.event, delivery.delivered_at.timestamp())
            state.missed.setdefault(delivery.guid, missed)
    state.missed = {guid: missed for guid, missed in state.missed.items() if guid not in settled}
    state.read_at = now
