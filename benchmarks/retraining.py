"""Teach the shipped model each made-up convention: python -m benchmarks.retraining LABELLED_FILE

For each, it prints how many new commits of that kind get the team's verdict, and what happens to the commits of the
labelled file: their strict macro-F1, and the share that the default flags.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.conventions import CONVENTIONS, Convention
from saywhy.classifier import load_scorer
from saywhy.classifier.bundle import SHIPPED
from saywhy.core.assessor import CachingScorer
from saywhy.core.scoring import Reading, Scorer
from saywhy.errors import SaywhyError
from saywhy.service.retraining import Request
from training.corpus.records import Record, read_records
from training.datasets.examples import MARK_OUTPUTS
from training.evaluation import metrics
from training.evaluation.verdicts import Case, cases_of, flags_of, judged
from training.retraining.candidate import retrain
from training.retraining.graph import Network


@contextmanager
def cached_features() -> Iterator[None]:
    """Encode each text only once in all the retrains of one encoder."""
    known: dict[str, Any] = {}
    read = Network.read

    def cached(network: Network, texts: Sequence[str], _report: Callable[[float], None] | None = None) -> Any:
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, zip(*read(network, new), strict=True), strict=True))
        return tuple(np.stack(column) for column in zip(*map(known.get, texts), strict=True))

    with patch.object(Network, "read", cached):
        yield


class _Retrained(CachingScorer):
    """Reads again only the texts that activate a detector, because the others keep the parent's readings."""

    def __init__(self, bundle: Path, parent: Scorer) -> None:
        super().__init__(load_scorer(bundle))
        self._network, self._parent = Network(bundle), parent

    def read(self, texts: Sequence[str]) -> list[Reading | None]:
        if not texts:
            return []
        is_active = np.asarray(self._network.adapter.activations(self._network.read(texts)[1]).any(axis=1))
        active = [text for text, is_moved in zip(texts, is_active, strict=True) if is_moved]
        moved = dict(zip(active, super().read(active), strict=True))
        return [moved.get(text, old) for text, old in zip(texts, self._parent.read(texts), strict=True)]


def agreement(convention: Convention, scorer: Scorer) -> int:
    """Count the new commits of the convention's kind that get the team's verdict."""
    flags = flags_of(judged(convention.cases(convention.messages.new()), scorer), ("what", "why"))
    return int((flags == convention.is_flagged).sum())


def _figures(records: Sequence[Record], cases: Sequence[Case], scorer: Scorer) -> str:
    strict = judged([(message, None) for message, _ in cases], scorer, "strict")
    answers = metrics.answers(np.array([verdict.scores or (0, 0, 0) for verdict in strict]), MARK_OUTPUTS)
    macro_f1 = metrics.figures(np.array([record.strict for record in records], int), answers)["macro_f1"]
    return f"strict macro-F1 {macro_f1:.4f}, {flags_of(judged(cases, scorer)).mean():.1%} flagged"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    records = [record for record in read_records(parser.parse_args().file) if record.strict is not None]
    cases, shipped = cases_of(records), CachingScorer(load_scorer())
    print(f"the shipped model: {_figures(records, cases, shipped)}", flush=True)
    for name, convention in CONVENTIONS.items():
        labels = convention.labels(shipped)
        with tempfile.TemporaryDirectory() as folder:
            try:
                outcome = retrain(Request(str(SHIPPED), folder, "team", labels, []), lambda _: None)
                candidate = _Retrained(Path(folder), shipped)
            except SaywhyError as error:
                print(f"{name}: no candidate. {error}", flush=True)
                continue
            print(
                f"{name}: {len(labels)} labels; {agreement(convention, shipped)} -> {agreement(convention, candidate)} "
                f"of {len(convention.messages.new())} right; {_figures(records, cases, candidate)}; "
                f"{'promoted' if outcome.passed else f'rejected. {outcome.reason}'}",
                flush=True,
            )


if __name__ == "__main__":
    with cached_features():
        main()
