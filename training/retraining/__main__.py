"""Read a request, retrain, and say how it goes."""

import os

from saywhy.service.retraining import PACKAGES, Request
from saywhy.service.subprocesses import read_request, replying
from training.extra import require_extra

_BELOW_CHECKS = 10


def main() -> None:
    request = read_request(Request)
    os.nice(_BELOW_CHECKS)
    # The matrices are small: more threads would only spin, and several times over on a busy machine.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with replying() as reply:
        require_extra(*PACKAGES)
        from training.retraining.candidate import retrain

        reply(retrain(request, reply))


if __name__ == "__main__":
    main()
