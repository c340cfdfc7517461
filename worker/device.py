"""Keep all workers that take checks on one kind of device.

A CPU runs the model's exported network and a GPU its Keras network. Their scores differ slightly, so in a mixed
deployment a message near a threshold could pass on one run of a check and fail on the next.
"""

import time

from sqlalchemy import Engine

from saywhy.store import locks
from saywhy.store.workers import HEARTBEAT_SECONDS, SILENT_AFTER_SECONDS

_LOCK = "device"


class DeviceLock:
    """A lock that all workers with one kind of device share. It expires when they have all stopped."""

    def __init__(self, database: Engine, device: str) -> None:
        self._database, self._device = database, device
        self._renewed_at = float("-inf")

    def hold(self) -> bool:
        """Take or renew the lock. Return False if workers of the other kind have it."""
        if (now := time.monotonic()) - self._renewed_at < HEARTBEAT_SECONDS / 2:
            return True
        if is_held := locks.acquire(self._database, _LOCK, self._device, SILENT_AFTER_SECONDS):
            self._renewed_at = now
        return is_held

    def conflict(self) -> str | None:
        """Explain why this worker may take no checks, or return None if it may."""
        if (holder := locks.holder_of(self._database, _LOCK)) in (None, self._device):
            return None
        return (
            f"it takes no checks, because it has SAYWHY_DEVICE={self._device} and other workers have {holder}; "
            "give all workers the same device"
        )
