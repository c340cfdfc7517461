"""Labelled commits as the change model learns from them: each message beside its own diff, another's, and none."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from saywhy.classifier.change_features import Digest, Features, digest_of, features_of
from saywhy.core.diff_parser import parse_diff
from saywhy.core.message import parse
from saywhy.core.model_input import model_input
from training.corpus.records import Record
from training.datasets.auxiliary import mark_steps

_WRONG_DIFFS = 2
_IS_MISMATCH = {0: True, 2: False, 3: False, None: False}
"""The target for each value of the mark `match`. A message that only leaves something out has no target."""
_STEPS = (
    *(("speak", 1), ("speak", 2), ("need", 2)),  # the change model serves these three
    *(("need", 1), ("need", 3), ("what", 1), ("what", 2), ("what", 3), ("why", 2), ("match", 2)),
)
"""Each target of the verdict tells whether a mark is at least this high."""


class Labelled(NamedTuple):
    """A labelled commit, with a digest in place of its diff so that a large corpus fits in memory."""

    record: Record
    text: str
    has_reference: bool
    digest: Digest


class Pairs(NamedTuple):
    commits: NDArray[np.int64]
    """For each pair, the index of the commit whose message it has."""
    features: list[Features]
    targets: NDArray[np.float32]
    """The targets of the verdict, and last whether the diff is another commit's. NaN marks an unknown target."""


def labelled_commits(records: Iterable[Record]) -> Iterator[Labelled]:
    """Yield the records that have a diff and the mark `speak`."""
    for record in records:
        if record.diff and record.speak is not None and (change := parse_diff(record.diff)):
            message = parse(record.message)
            yield Labelled(
                replace(record, diff=None), model_input(message), bool(message.references), digest_of(change)
            )


def pairs_of(commits: Sequence[Labelled], seed: int) -> Pairs:
    """Return each commit as it is, with other diffs of its repository, and with no diff."""
    draw, nothing = random.Random(seed), digest_of(None)
    neighbours: dict[str | None, list[Labelled]] = defaultdict(list)
    for commit in commits:
        neighbours[commit.record.repo].append(commit)
    rows: list[tuple[int, Digest, list[bool | None]]] = []
    for index, commit in enumerate(commits):
        marks = mark_steps(commit.record, _STEPS)
        rows.append((index, commit.digest, [*marks, _IS_MISMATCH.get(commit.record.match)]))
        rows.append((index, nothing, [*marks, None]))
        for other in draw.choices(neighbours[commit.record.repo], k=_WRONG_DIFFS):
            if other.text != commit.text:
                rows.append((index, other.digest, [*[None] * len(marks), True]))
    return Pairs(
        np.array([index for index, _, _ in rows]),
        [features_of(commits[index].text, commits[index].has_reference, digest) for index, digest, _ in rows],
        np.array([targets for _, _, targets in rows], np.float32),
    )
