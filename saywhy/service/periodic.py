"""Run periodic tasks for as long as a process of the service lives."""

import logging
import threading
import time
from collections.abc import Callable

log = logging.getLogger(__name__)


def every(seconds: float, name: str, task: Callable[[], object]) -> None:
    """Run a task now and after each pause, in its own thread. Only the first of several failures in a row is logged."""

    def repeat() -> None:
        has_succeeded = True
        while True:
            try:
                task()
                has_succeeded = True
            except Exception as error:
                if has_succeeded:
                    log.warning("Could not %s; will keep trying", name, exc_info=error)
                has_succeeded = False
            time.sleep(seconds)

    threading.Thread(target=repeat, name=name, daemon=True).start()
