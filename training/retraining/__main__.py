"""Read a request, retrain, and say how it goes."""

import os
import sys
import threading

import msgspec

from saywhy.service.retraining import PACKAGES, Request
from training.extra import require_extra
from training.retraining.events import speaking

_BELOW_CHECKS = 10


def _end_with_parent() -> None:
    # Not `sys.stdin.read`: a thread that holds its lock would abort the interpreter's shutdown.
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    request = msgspec.json.decode(sys.stdin.buffer.readline(), type=Request)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.nice(_BELOW_CHECKS)
    # The matrices are small: more threads would only spin, and several times over on a busy machine.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with speaking() as say:
        require_extra(*PACKAGES)
        from training.retraining.candidate import retrain

        say(retrain(request, say))


if __name__ == "__main__":
    main()
