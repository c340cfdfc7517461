"""Read a request, retrain, and report the progress and the outcome."""

import os

from saywhy.service.retraining import PACKAGES, Request
from saywhy.service.subprocesses import read_request, replying
from training.extra import require_extra

_NICENESS = 10
"""Checks get the processor first."""


def main() -> None:
    request = read_request(Request)
    os.nice(_NICENESS)
    # The matrices are small, so more threads would only waste processor time.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with replying() as reply:
        require_extra(*PACKAGES)
        from training.retraining.candidate import retrain

        reply(retrain(request, reply))


if __name__ == "__main__":
    main()
