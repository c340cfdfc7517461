"""Work that a process of the service repeats for as long as it lives."""

import logging
import threading
import time
from collections.abc import Callable

log = logging.getLogger(__name__)


def every(seconds: float, name: str, chore: Callable[[], object]) -> None:
    """Run a chore now and after each pause, in its own thread. A run of failures is logged once."""

    def repeat() -> None:
        working = True
        while True:
            try:
                chore()
                working = True
            except Exception as error:
                if working:
                    log.warning("Could not %s; will keep trying", name, exc_info=error)
                working = False
            time.sleep(seconds)

    threading.Thread(target=repeat, name=name, daemon=True).start()
