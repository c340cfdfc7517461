"""What retraining adds to a network: detectors that each find one kind of message, and shift its logits.

They read the mean token of a few of the encoder's layers, where a message's topic still shows, and answer
from 0 to 1. On a message unlike the team's corrections all are at 0, and the answer is the network's own.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

PREFIX = "adapter/"
"""Of all that belongs to it in a bundle's graph."""


class Adapter(NamedTuple):
    layers: NDArray[np.int64]
    """0 is the embeddings, and n the output of the nth block."""
    kernel: NDArray[np.float32]
    bias: NDArray[np.float32]
    output: NDArray[np.float32]

    def activations(self, features: NDArray[Any]) -> NDArray[Any]:
        units: NDArray[Any] = np.clip(features @ self.kernel + self.bias, 0, 1)
        return units

    def shifts(self, features: NDArray[Any]) -> NDArray[Any]:
        shifts: NDArray[Any] = self.activations(features) @ self.output
        return shifts


def stored_adapter(tensors: Mapping[str, Any]) -> Adapter | None:
    names = [PREFIX + field for field in Adapter._fields]
    return Adapter(*(tensors[name] for name in names)) if names[0] in tensors else None
