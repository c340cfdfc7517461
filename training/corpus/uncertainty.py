"""Choose the messages to label by uncertainty sampling."""

import argparse
import random
from collections.abc import Iterable

from saywhy.cli.arguments import positive
from saywhy.core.message import parse
from saywhy.core.model_input import model_input
from saywhy.core.scoring import Scorer, Scores
from saywhy.render.progress import meter
from training.corpus.options import add_model
from training.corpus.records import Record

_BATCH = 256


def add_pool_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--pool",
        type=positive,
        default=1000,
        metavar="N",
        help="how many unlabelled messages, drawn at random, the model looks through (1000)",
    )
    add_model(parser)


def sample(records: Iterable[Record], size: int) -> list[Record]:
    """Return a seeded, uniform sample of a stream of any length, in the stream's order."""
    rng = random.Random(0)
    pool: list[tuple[int, Record]] = []
    for index, record in enumerate(records):
        if index < size:
            pool.append((index, record))
        elif (slot := rng.randrange(index + 1)) < size:
            pool[slot] = (index, record)
    return [record for _, record in sorted(pool, key=lambda pair: pair[0])]


def most_uncertain_first(records: list[Record], scorer: Scorer) -> list[Record]:
    uncertainties: list[float] = []
    with meter(len(records)) as progress:
        for start in range(0, len(records), _BATCH):
            progress.show(start, "looking for uncertain messages")
            texts = [model_input(parse(record.message)) for record in records[start : start + _BATCH]]
            uncertainties += map(uncertainty, scorer.score(texts))
    return [records[index] for index in sorted(range(len(records)), key=lambda index: -uncertainties[index])]


def uncertainty(scores: Scores | None) -> float:
    """Return the summed variance of the three scores. A language that the model cannot read ranks last."""
    return -1.0 if scores is None else sum(score * (1 - score) for score in scores)
