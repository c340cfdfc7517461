"""The adapter that retraining adds to a network: detectors that each recognise one kind of message.

A detector reads the mean token of a few of the encoder's layers and gives an activation from 0 to 1, which scales its
shifts. On a message that is unlike the team's labels every activation is 0, and the scores are the network's own.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

PREFIX = "adapter/"
"""The names of the adapter's tensors and nodes in a bundle's graph start with this."""


class Adapter(NamedTuple):
    layers: NDArray[np.int64]
    """0 is the embeddings, and n is the output of the nth block."""
    kernel: NDArray[np.float32]
    bias: NDArray[np.float32]
    output: NDArray[np.float32]
    """A row for each detector: what it adds to each logit, and then its `VerdictShifts` if the bundle has them."""

    def activations(self, features: NDArray[Any]) -> NDArray[Any]:
        activations: NDArray[Any] = np.clip(features @ self.kernel + self.bias, 0, 1)
        return activations

    def shifts(self, features: NDArray[Any]) -> NDArray[Any]:
        shifts: NDArray[Any] = self.activations(features) @ self.output
        return shifts


def stored_adapter(tensors: Mapping[str, Any]) -> Adapter | None:
    names = [PREFIX + field for field in Adapter._fields]
    return Adapter(*(tensors[name] for name in names)) if names[0] in tensors else None
