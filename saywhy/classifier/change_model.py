"""Serve the change model, a small network over the encoder's embedding and the features of a change.

`networks/change.py` defines it in Keras for training. It is small enough for NumPy to run on any worker.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from saywhy.classifier.bundle import CHANGE_MODEL, reading
from saywhy.classifier.change_features import BAGS, VERSION, Features, digest_of, features_of
from saywhy.core.scoring import ChangeScores, Pair
from saywhy.errors import SaywhyError

Array = NDArray[Any]
_PAIRS_AT_ONCE = 128


class ChangeModel:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights

    def padding(self, embeddings: Array) -> list[float]:
        hidden = np.maximum(self._dense("padding_hidden", self._standardised("embedding", embeddings)), 0)
        probabilities: list[float] = sigmoid(self._dense("padding", hidden))[:, 0].tolist()
        return probabilities

    def score(self, pairs: Sequence[Pair]) -> list[ChangeScores]:
        scores: list[ChangeScores] = []
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            batch = pairs[start : start + _PAIRS_AT_ONCE]
            # Several suggestions for one commit share its change.
            changes = {id(pair.change): pair.change for pair in batch}
            digests = {key: digest_of(change) for key, change in changes.items()}
            features = [features_of(pair.reading.text, pair.has_reference, digests[id(pair.change)]) for pair in batch]
            logits = self.logits(np.array([pair.reading.embedding for pair in batch]), features)
            scores += map(ChangeScores._make, combined(sigmoid(logits)).tolist())
        return scores

    def logits(self, embeddings: Array, features: Sequence[Features]) -> Array:
        text = self._dense("text", self._standardised("embedding", embeddings))
        counts = self._standardised("counts", np.array([each.counts for each in features], np.float32))
        bags = self._bags([bag for each in features for bag in each.bags]).reshape(len(features), -1)
        # The first bag holds the words of the subject, and the last three those of the diff.
        width = bags.shape[1] // len(BAGS)
        said = self._dense("said", np.hstack([text, bags[:, :width]]))
        done = self._dense("done", np.hstack([counts, bags[:, -3 * width :]]))
        hidden = np.maximum(self._dense("first", np.hstack([text, counts, bags, said * done])), 0)
        return self._dense("last", np.maximum(self._dense("second", hidden), 0))

    def _bags(self, bags: Sequence[Sequence[int]]) -> Array:
        """Sum the vectors of each bag's words, and divide by the root of their number."""
        sizes = np.array([len(bag) for bag in bags])
        vectors = self.weights["words"][np.fromiter(chain.from_iterable(bags), np.int64)].astype(np.float32)
        sums = np.zeros((len(bags), vectors.shape[1]), np.float32)
        sums[sizes > 0] = np.add.reduceat(vectors, (sizes.cumsum() - sizes)[sizes > 0])
        scaled: Array = sums * self.weights["words/scale"] / np.sqrt(sizes + 1, dtype=np.float32)[:, None]
        return scaled

    def _standardised(self, name: str, values: Array) -> Array:
        standardised: Array = (values - self.weights[f"{name}/mean"]) / self.weights[f"{name}/deviation"]
        return standardised

    def _dense(self, name: str, values: Array) -> Array:
        product: Array = values @ self.weights[f"{name}/kernel"] + self.weights[f"{name}/bias"]
        return product


OUTPUTS = ("speak", "speak_gladly", "need", "mismatch", "what", "why")
"""The network's outputs. The last two only help it to learn."""


def combined(probabilities: Array) -> Array:
    """Turn the network's outputs into the columns of `ChangeScores`."""
    speak, gladly, need, mismatch = probabilities[:, :4].T
    return np.stack([(speak + gladly) / 2, need, mismatch], axis=1)


def read_change_model(folder: Path) -> ChangeModel:
    with reading(folder / CHANGE_MODEL):
        weights = load_file(folder / CHANGE_MODEL)
        if weights["features"].item() != VERSION:
            raise SaywhyError(f"the model in {folder} was made by another version of saywhy; upgrade saywhy")
    return ChangeModel(weights)


def sigmoid(logits: Array) -> NDArray[np.float64]:
    probabilities: NDArray[np.float64] = 0.5 + 0.5 * np.tanh(logits.astype(np.float64) / 2)
    return probabilities
