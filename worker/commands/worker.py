"""`saywhy worker`: run a worker, and start it again if a job kills it."""

import argparse
import signal
import time

from saywhy.cli.arguments import positive
from saywhy.errors import TRAIN_EXTRA, SaywhyError
from saywhy.service.logs import configure_logging
from saywhy.service.processes import Child, preflight
from saywhy.service.settings import Settings

CONCURRENCY = 4


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--concurrency",
        type=positive,
        default=CONCURRENCY,
        metavar="N",
        help="jobs at a time, in threads that share one model (default: %(default)s)",
    )
    parser.add_argument(
        "--queue",
        choices=["checks", "retrain"],
        help="serve only this queue (default: checks, and retrain where the `train` extra is installed)",
    )


def run(args: argparse.Namespace) -> int:
    settings = Settings.from_environment()
    options = [f"--concurrency={args.concurrency}", *([f"--queue={args.queue}"] if args.queue else [])]
    if args.queue == "retrain":
        from worker.retrain.subprocesses import can_retrain

        if not can_retrain():
            raise SaywhyError(f"retraining needs {TRAIN_EXTRA}")
    preflight()
    configure_logging(settings.log_level)
    signals: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda received, _frame: signals.append(received))
    worker = Child("worker.process", *options)
    while not signals:
        worker.keep_running()
        time.sleep(0.25)
    worker.stop()
    return 0
