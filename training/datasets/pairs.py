"""Labelled commits as the change model learns from them: each message beside its own diff, another's, and none."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, vstack

from saywhy.classifier.bags import BUCKETS, Bag
from saywhy.classifier.change_features import features_of
from saywhy.classifier.change_model import weighted_words
from saywhy.classifier.diff_digest import Digest, digest_of
from saywhy.core.batches import batches
from saywhy.core.diff_parser import parse_diff
from saywhy.core.message import parse
from saywhy.core.model_input import model_input
from training.corpus.records import Record
from training.datasets.auxiliary import mark_steps
from training.datasets.padding import each_with_padding

_WRONG_DIFFS = 2
_COMMITS_FOR_A_PADDED_COPY = 3
_IS_MISMATCH = {0: True, 2: False, 3: False, None: False}
"""The target for each value of the mark `match`. A message that only leaves something out has no target."""
_STEPS = (
    *(("speak", 1), ("speak", 2), ("need", 2)),  # the change model serves these three
    *(("need", 1), ("what", 2), ("why", 2), ("match", 2)),
    *(("need", 3), ("what", 1), ("what", 3)),
)
"""Each target of the verdict tells whether a mark is at least this high."""
WORD_TARGETS = [*range(7), len(_STEPS)]
"""The targets that the linear models predict. The others would make the bundle too large."""


class Kind(IntEnum):
    OWN_DIFF = 0
    NO_DIFF = 1
    WRONG_DIFF = 2
    PADDED = 3
    """Beside its own diff, with a stock sentence added to the message."""


class Labelled(NamedTuple):
    """A labelled commit, with a digest in place of its diff so that a large corpus fits in memory."""

    record: Record
    text: str
    has_reference: bool
    digest: Digest


class Pairs(NamedTuple):
    commits: NDArray[np.int64]
    """For each pair, the index of the commit whose message it has."""
    kinds: NDArray[np.int64]
    counts: NDArray[np.float32]
    bags: list[Any]
    """For each field of `Bags`, a sparse matrix with a row for each pair."""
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


def pairs_of(commits: Sequence[Labelled], sentences: Sequence[Record], seed: int) -> Pairs:
    parts = [_as_arrays(commits, rows) for rows in batches(_rows(commits, sentences, seed), lambda _: 0, 4096)]
    indices, kinds, counts, bags, targets = zip(*parts, strict=True)
    matrices = [vstack(column, "csr") for column in zip(*bags, strict=True)]
    return Pairs(np.hstack(indices), np.hstack(kinds), np.vstack(counts), matrices, np.vstack(targets))


class _Row(NamedTuple):
    commit: int
    kind: Kind
    text: str
    digest: Digest
    targets: list[bool | None]


def _rows(commits: Sequence[Labelled], sentences: Sequence[Record], seed: int) -> Iterator[_Row]:
    draw, nothing = random.Random(seed), digest_of(None)
    neighbours: dict[str | None, list[Labelled]] = defaultdict(list)
    for commit in commits:
        neighbours[commit.record.repo].append(commit)
    padded = each_with_padding((commit.record for commit in commits[::_COMMITS_FOR_A_PADDED_COPY]), sentences, seed)
    for index, (record, text, _, digest) in enumerate(commits):
        marks = mark_steps(record, _STEPS)
        own = [*marks, _IS_MISMATCH.get(record.match)]
        yield _Row(index, Kind.OWN_DIFF, text, digest, own)
        yield _Row(index, Kind.NO_DIFF, text, nothing, [*marks, None])
        if index % _COMMITS_FOR_A_PADDED_COPY == 0:
            yield _Row(index, Kind.PADDED, model_input(parse(next(padded).message)), digest, own)
        for other in draw.choices(neighbours[record.repo], k=_WRONG_DIFFS):
            if other.text != text:
                yield _Row(index, Kind.WRONG_DIFF, text, other.digest, [*[None] * len(marks), True])


def _as_arrays(commits: Sequence[Labelled], rows: Sequence[_Row]) -> Pairs:
    features = [features_of(row.text, commits[row.commit].has_reference, row.digest) for row in rows]
    return Pairs(
        np.array([row.commit for row in rows]),
        np.array([row.kind for row in rows]),
        np.array([each.counts for each in features], np.float32),
        list(map(_matrix, zip(*(each.bags for each in features), strict=True))),
        np.array([row.targets for row in rows], np.float32),
    )


def _matrix(rows: Sequence[Sequence[Bag]]) -> Any:
    words, weights, sizes = weighted_words(rows)
    return csr_matrix((weights, words, np.append(0, sizes.cumsum())), (len(rows), BUCKETS))
