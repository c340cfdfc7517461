"""`saywhy retrain`: import labels, then have a worker retrain, or retrain in this process if no worker can."""

import argparse
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Engine

from saywhy.errors import SaywhyError
from saywhy.render.progress import meter
from saywhy.service.retraining import RetrainProgress
from saywhy.service.settings import Settings
from saywhy.store import labels, models, retrains
from saywhy.store.database import open_database
from worker.commands.model import print_measures
from worker.retrain.run import MOST_CORRECTIONS, Retrain
from worker.retrain.subprocesses import NO_EXTRA, can_retrain, read_labels

REJECTED = 1
_POLL_SECONDS = 0.5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--labels",
        type=Path,
        metavar="FILE",
        help="import first: JSON Lines or CSV with `message`, and any of `what`, `why` and `routine`",
    )
    parser.add_argument("--forget-imported", action="store_true", help="first drop the labels of earlier imports")
    parser.epilog = "Exits 0 if the new model went live, 1 if it did not earn it, and 2 if it could not be trained."


def run(args: argparse.Namespace) -> int:
    settings = Settings.from_environment()
    imported = read_labels(args.labels) if args.labels else []
    database = open_database(settings)
    if not can_retrain() and not retrains.worker_alive(database):
        raise SaywhyError(NO_EXTRA)
    if args.forget_imported:
        labels.forget_imported(database)
    if imported:
        pairs = ((label.message, label.marks) for label in imported)
        print(f"Imported labels for {labels.store_all(database, labels.NO_INSTALLATION, pairs, 'import'):,} messages.")
    if labels.count(database).usable > MOST_CORRECTIONS:
        print(f"Only the newest {MOST_CORRECTIONS:,} labelled messages are used; `saywhy train` takes any number.")

    with _shown() as show:
        run = _retrain(settings, database, show)
    if run.state == "failed":
        raise SaywhyError(f"The retrain failed, and the active model stays. {run.message}")
    # Fetch the new model for `saywhy check` on this machine, in case a worker on another machine did the work.
    models.active_bundle(settings, database)
    known = models.listed(database)
    for model in known:
        if model.name == run.model:
            print_measures(model)
    print(run.message)
    active = next(model.name for model in known if model.active)
    if run.state == "promoted":
        print(f"{run.model} is now active. `saywhy model rollback` undoes this.")
        return 0
    print(f"{active} stays active." + (f" The candidate is kept as {run.model}." if run.model else ""))
    return REJECTED


def _retrain(settings: Settings, database: Engine, show: Callable[[RetrainProgress], None]) -> retrains.RetrainRecord:
    _wait_for_stale_lease(database)
    lease = settings.lease_seconds
    here = not retrains.worker_alive(database)
    run_id = retrains.ask(database, "command", own_lease=lease if here else None)
    while (run := retrains.get(database, run_id)) and not run.finished:
        # A worker that has just stopped still counts as alive for some seconds.
        has_no_worker = run.state == "queued" and not retrains.worker_alive(database) and can_retrain()
        if here or (has_no_worker and retrains.claim(database, run_id, lease)):
            Retrain(settings, database, run_id, show).run()
            here = False
        else:
            show(RetrainProgress(run.stage or "Waiting for a worker", run.fraction))
            time.sleep(_POLL_SECONDS)
    assert run
    return run


def _wait_for_stale_lease(database: Engine) -> None:
    """Wait for the lease of a retrain that was just killed to expire.

    A live retrain renews its lease within a second.
    """
    first = retrains.recent(database, 1)
    while first and first[0].state == "running" and retrains.recent(database, 1) == first:
        time.sleep(_POLL_SECONDS)


@contextmanager
def _shown() -> Iterator[Callable[[RetrainProgress], None]]:
    """Show the progress as a bar on a terminal, and elsewhere as one line for each stage."""
    seen: set[str] = set()

    def show(step: RetrainProgress) -> None:
        bar.show(step.fraction, step.stage, is_new_stage=step.stage not in seen)
        seen.add(step.stage)

    with meter(total=1) as bar:
        yield show
