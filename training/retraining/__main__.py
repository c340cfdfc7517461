"""Read a request, retrain, and say how it goes."""

import os
import sys
import threading

import msgspec

from saywhy.retraining import Request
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
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    # The adapter is too small to gain from a GPU, whose memory the worker beside it may need.
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    with speaking() as say:
        require_extra()
        from training.retraining.candidate import retrain

        say(retrain(request, say))


if __name__ == "__main__":
    main()
