"""Labelled commits as the change model learns from them: each message beside its own diff, another's, and none."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from saywhy.classifier.change_features import BAG_SIZE, BAGS, BUCKETS, Digest, digest_of, features_of
from saywhy.classifier.change_model import OUTPUTS
from saywhy.core.diff_parser import parse_diff
from saywhy.core.message import parse
from saywhy.core.model_input import model_input
from training.corpus.records import Record

_WITHOUT_DIFF = 0.3
"""The share of messages that are also shown with no diff."""


class Labelled(NamedTuple):
    """A labelled commit, with a digest in place of its diff so that a large corpus fits in memory."""

    record: Record
    text: str
    has_reference: bool
    digest: Digest


class Pairs(NamedTuple):
    commits: NDArray[np.int64]
    """For each pair, the index of the commit whose message it has."""
    counts: NDArray[np.float32]
    words: NDArray[np.int32]
    targets: NDArray[np.float32]
    """One column for each of the network's outputs, with NaN where the target is not known."""


def labelled_commits(records: Iterable[Record]) -> Iterator[Labelled]:
    """Yield the records that have a diff and the mark `speak`."""
    for record in records:
        if record.diff and record.speak is not None and (change := parse_diff(record.diff)):
            message = parse(record.message)
            yield Labelled(
                replace(record, diff=None), model_input(message), bool(message.references), digest_of(change)
            )


def pairs_of(commits: Sequence[Labelled], seed: int) -> Pairs:
    """Return each commit as it is, with another diff of its repository, and for some of them with no diff."""
    draw, nothing = random.Random(seed), digest_of(None)
    neighbours: dict[str | None, list[Labelled]] = defaultdict(list)
    for commit in commits:
        neighbours[commit.record.repo].append(commit)
    rows: list[tuple[int, Digest, dict[str, Any]]] = []
    for index, commit in enumerate(commits):
        targets = _targets(commit.record)
        rows.append((index, commit.digest, targets))
        if draw.random() < _WITHOUT_DIFF:
            rows.append((index, nothing, targets | {"mismatch": None}))
        if (other := draw.choice(neighbours[commit.record.repo])).text != commit.text:
            rows.append((index, other.digest, {"mismatch": True}))
    counts, words = [], np.full((len(rows), len(BAGS), BAG_SIZE), BUCKETS, np.int32)
    for row, (index, digest, _) in enumerate(rows):
        features = features_of(commits[index].text, commits[index].has_reference, digest)
        counts.append(np.array(features.counts, np.float32))
        for place, bag in enumerate(features.bags):
            words[row, place, : len(bag)] = bag
    known = np.array([[targets.get(name) for name in OUTPUTS] for *_, targets in rows], np.float32)
    return Pairs(np.array([index for index, *_ in rows]), np.array(counts), words, known)


def _targets(record: Record) -> dict[str, float | None]:
    def step(mark: int | None, targets: Sequence[float | None]) -> float | None:
        return None if mark is None else targets[mark]

    return {
        "speak": step(record.speak, (0, 1, 1)),
        "speak_gladly": step(record.speak, (0, 0, 1)),
        "need": step(record.need, (0, 0, 1, 1)),
        "mismatch": step(record.match, (1, None, 0, 0)),
        "what": step(record.what, (0, 0.2, 0.8, 1)),
        "why": step(record.why, (0, 0.2, 0.8, 1)),
    }
