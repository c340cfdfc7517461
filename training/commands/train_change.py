"""`saywhy train change`: train the change model on top of the encoder that `--start` names."""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from saywhy.classifier import load_classifier
from saywhy.classifier.bundle import SHIPPED
from saywhy.classifier.change_model import Array
from saywhy.classifier.runtime import calibrated
from saywhy.errors import SaywhyError
from training.corpus.records import Record, read_records
from training.datasets.padding import SENTENCES
from training.datasets.pairs import labelled_commits
from training.export.bundle_folder import check_destination
from training.extra import import_training_stack
from training.models.catalogue import Recipe

if TYPE_CHECKING:
    from training.fit.fitting import Progress

_LEAST_COMMITS = 50


def run(args: argparse.Namespace, recipe: Recipe, report: Callable[["Progress"], None]) -> int:
    encoder, out = args.start or SHIPPED, (args.out or Path("runs", args.model)).resolve()
    check_destination(out)
    classifier = load_classifier(encoder)
    if not (classifier.manifest.thresholds and classifier.encode(["text"])[1].size):
        raise SaywhyError(
            f"the model in {encoder} gives no embedding of a message; --start takes a BERT-like encoder that this "
            f"version trained on the three marks: saywhy train --start {encoder} --data FILE"
        )
    commits = list(labelled_commits(_read(args.data, "train")))
    validation = [record for record in _read(args.validation, "validation") if record.speak is not None]
    for option, count in (("--data", len(commits)), ("--validation", len(validation))):
        if count < _LEAST_COMMITS:
            raise SaywhyError(f"{option} has {count} commits with a `diff` and the mark `speak`; give {_LEAST_COMMITS}")
    sentences = list(_read(args.sentences or [SENTENCES], "train"))
    import_training_stack()

    from training.export.change_bundle import export_change_model
    from training.fit.fitting import Run
    from training.models.change import train_change_model

    def encode(texts: Sequence[str]) -> tuple[Array, Array]:
        logits, embeddings, _ = classifier.encode(texts)
        return calibrated(logits, classifier.manifest.calibration), embeddings

    print(f"Training the change model on {len(commits):,} commits.", file=sys.stderr)
    run = Run(args.seed, None, report)
    weights = train_change_model(commits, sentences, encode, recipe, run)
    facts = {"examples": len(commits), "seed": args.seed}
    facts |= {name: getattr(recipe, name) for name in ("epochs", "rate", "batch_size", "dropout")}
    manifest = export_change_model(encoder, weights, validation, out, facts)
    print(f"{manifest.name} is in {out}.")
    print(
        "On {examples:,} validation commits: {flagged:.1%} flagged, {noise:.1%} of them noise, "
        "{caught:.1%} caught".format_map(manifest.scores["changes"])
    )
    return 0


def _read(paths: Sequence[str | Path], split: str) -> Iterator[Record]:
    return (record for record in chain.from_iterable(map(read_records, paths)) if record.split in (None, split))
