"""Run `training.retraining`, which the service never imports, in a subprocess."""

import os
from collections.abc import Generator
from importlib.util import find_spec
from pathlib import Path

from saywhy.errors import TRAIN_EXTRA, SaywhyError
from saywhy.service.retraining import PACKAGES, Event, Label, Request
from saywhy.service.subprocesses import replies

MODULE = "training.retraining"
NO_EXTRA = f"Retraining needs {TRAIN_EXTRA}"


def can_retrain() -> bool:
    return all(find_spec(name) for name in PACKAGES)


def read_labels(path: Path) -> list[Label]:
    """Read the labels of a file in any corpus format. `-` is standard input."""
    return [label for label in replies(f"{MODULE}.label_file", str(path), kind=Label) if label]


def retraining(request: Request) -> Generator[Event | None]:
    """Yield the subprocess's events, and None whenever it is silent for a moment. Closing this kills it."""
    without_secrets = {name: value for name, value in os.environ.items() if not name.startswith("SAYWHY_")}
    yield from replies(MODULE, request=request, kind=Event, env=without_secrets)
    raise SaywhyError("The subprocess ended without a result.")
