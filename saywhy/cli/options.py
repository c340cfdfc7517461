"""The options of the commands that judge messages, and the choice of model. This module does not import the judge."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path

from saywhy import classifier
from saywhy.core.scoring import STRICTNESSES, Scorer
from saywhy.errors import SaywhyError

WaitForScorer = Callable[[], Scorer | None]


def add_judging_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--strictness", choices=STRICTNESSES, type=str.lower, help="overrules the config")
    parser.add_argument("--config", type=Path, metavar="FILE", help="in place of .github/saywhy.yml")
    add_model_options(parser)


def add_model_options(parser: argparse.ArgumentParser) -> None:
    model = parser.add_mutually_exclusive_group()
    model.add_argument("--model", type=Path, metavar="DIR", help="a bundle to use in place of the active one")
    model.add_argument("--no-model", action="store_true", help="apply only the rules that need no model")


def load_scorer(args: argparse.Namespace) -> Scorer | None:
    return start_scorer(args)()


def start_scorer(args: argparse.Namespace, use: classifier.Use = "command") -> WaitForScorer:
    """Start to load the model, and return a function that waits for it.

    That function raises any error, because how an error is handled depends on the config.
    """
    if args.no_model:
        return lambda: None
    # NumPy has little work here, and the threads of its BLAS would compete with loading the model.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from saywhy.classifier.active import local_bundle
    from saywhy.service.settings import Settings

    remedy, started = "", None
    try:
        settings = Settings.from_environment()
        active = None if args.model else local_bundle(settings)
        if active and settings.device == "cpu":
            remedy = f". `saywhy model activate {active.name}` restores it."
        started = classifier.start_scorer(args.model or active, settings.device, use)
    except SaywhyError as error:
        early = error

    def wait() -> Scorer:
        try:
            if started is None:
                raise early
            return started()
        except SaywhyError as error:
            raise SaywhyError(f"{error}{remedy}") from error

    return wait
