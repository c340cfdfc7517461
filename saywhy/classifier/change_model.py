"""Serve the change model: small networks over the encoder's embedding and the features of a change.

`networks/change.py` defines them in Keras for training. They are small enough for NumPy to run on any worker.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from saywhy.classifier.bags import Bag
from saywhy.classifier.bundle import CHANGE_MODEL, reading
from saywhy.classifier.change_features import VERSION, Bags, Features, features_of
from saywhy.classifier.diff_digest import Digest, digest_of
from saywhy.core.scoring import ChangeScores, Estimate, Pair, Scores, Unread
from saywhy.errors import SaywhyError

Array = NDArray[Any]
_PAIRS_AT_ONCE = 128


class ChangeModel:
    """Each network is an ensemble, whose weights have a first axis for its members."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._weights = weights

    def padding(self, embeddings: Array) -> list[float]:
        """Return the probability that each text has padding in its body."""
        hidden = np.maximum(self._dense("padding/hidden", self._standardised("embedding", embeddings)), 0)
        probabilities: list[float] = sigmoid(self._dense("padding/last", hidden)).mean(axis=0)[:, 0].tolist()
        return probabilities

    def estimate(self, commits: Sequence[Unread]) -> list[Estimate]:
        """Run the first stage, whose outputs are the columns of `Scores` and then those of `ChangeScores`."""
        estimates: list[Estimate] = []
        for start in range(0, len(commits), _PAIRS_AT_ONCE):
            batch = commits[start : start + _PAIRS_AT_ONCE]
            digests = [digest_of(commit.change) for commit in batch]
            features = [
                features_of(commit.text, commit.has_reference, digest)
                for commit, digest in zip(batch, digests, strict=True)
            ]
            rows = zip(self._layers("screen", self._inputs(features)).tolist(), digests, strict=True)
            estimates += (Estimate(Scores(*row[:3]), ChangeScores(*row[3:]), digest) for row, digest in rows)
        return estimates

    def score(self, pairs: Sequence[Pair]) -> list[ChangeScores]:
        scores: list[ChangeScores] = []
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            batch = pairs[start : start + _PAIRS_AT_ONCE]
            digests = (cast(Digest | None, pair.digest) or digest_of(pair.change) for pair in batch)
            features = [
                features_of(pair.reading.text, pair.has_reference, digest)
                for pair, digest in zip(batch, digests, strict=True)
            ]
            embeddings = self._standardised("embedding", np.array([pair.reading.embedding for pair in batch]))
            has_diff = np.array([each.has_diff for each in features])
            scores += map(ChangeScores._make, self.probabilities(embeddings, self._inputs(features), has_diff).tolist())
        return scores

    def probabilities(self, embeddings: Array, features: Array, has_diff: Array) -> Array:
        """Return the columns of `ChangeScores` for standardised inputs."""
        columns = np.zeros((len(features), len(ChangeScores._fields)))
        for name, rows in (("verdict", has_diff), ("without_diff", ~has_diff)):
            # The first two outputs say whether a maintainer would not mind a comment, and would be glad of one.
            tolerated, wanted, need = self._network(name, embeddings[rows], features[rows])[:, :3].T
            columns[rows, :2] = np.stack([(tolerated + wanted) / 2, need], axis=1)
        columns[has_diff, 2:] = self._network("mismatch", embeddings[has_diff], features[has_diff])
        return columns

    def _inputs(self, features: Sequence[Features]) -> Array:
        counts = np.array([each.counts for each in features], np.float32)
        scores = map(self._word_scores, Bags._fields, zip(*(each.bags for each in features), strict=True))
        return self._standardised("features", np.hstack([counts, *scores]))

    def _network(self, name: str, embeddings: Array, features: Array) -> Array:
        text = self._dense(f"{name}/text", embeddings)
        parts = [text, np.broadcast_to(features, (len(text), *features.shape))]
        if f"{name}/said/kernel" in self._weights:
            parts.append(self._dense(f"{name}/said", text) * self._dense(f"{name}/done", features))
        return self._layers(name, np.concatenate(parts, axis=-1))

    def _layers(self, name: str, hidden: Array) -> Array:
        for layer in ("first", "second"):
            hidden = np.maximum(self._dense(f"{name}/{layer}", hidden), 0)
        probabilities: Array = sigmoid(self._dense(f"{name}/last", hidden)).mean(axis=0)
        return probabilities

    def _word_scores(self, table: str, rows: Sequence[Sequence[Bag]]) -> Array:
        """Apply a linear model to the words of each row's bags."""
        words, weights, sizes = weighted_words(rows)
        scores = np.zeros((len(rows), self._weights[table].shape[1]), np.float32)
        starts = (sizes.cumsum() - sizes)[sizes > 0]
        scores[sizes > 0] = np.add.reduceat(self._weights[table][words] * weights[:, None], starts)
        return scores

    def _standardised(self, name: str, values: Array) -> Array:
        standardised: Array = (values - self._weights[f"{name}/mean"]) / self._weights[f"{name}/deviation"]
        return standardised

    def _dense(self, name: str, values: Array) -> Array:
        product: Array = values @ self._weights[f"{name}/kernel"] + self._weights[f"{name}/bias"][:, None]
        return product


def weighted_words(rows: Sequence[Sequence[Bag]]) -> tuple[Array, Array, Array]:
    """Return the ids in all the bags, a weight for each that is lower in a large bag, and each row's number of ids."""
    sizes = np.array([[len(bag) for bag in bags] for bags in rows])
    words = np.fromiter(chain.from_iterable(chain.from_iterable(rows)), np.int32)
    return words, np.repeat(np.float32(sizes.ravel() + 1) ** -0.5, sizes.ravel()), sizes.sum(axis=1)


def read_change_model(folder: Path) -> ChangeModel:
    with reading(folder / CHANGE_MODEL):
        weights = load_file(folder / CHANGE_MODEL)
        if weights["version"].item() != VERSION:
            raise SaywhyError(f"the model in {folder} was made by another version of saywhy; use that version")
    return ChangeModel(weights)


def sigmoid(logits: Array) -> NDArray[np.float64]:
    probabilities: NDArray[np.float64] = 0.5 + 0.5 * np.tanh(logits.astype(np.float64) / 2)
    return probabilities
