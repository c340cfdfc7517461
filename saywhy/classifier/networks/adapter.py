"""What retraining adds to a network: units that each detect one kind of message, and shift its logits.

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


def adapted(network: Any, adapter: Adapter, pooling: str) -> Any:
    """A Keras network of the `pretrained` kind with the adapter, for serving on a GPU."""
    import keras

    from saywhy.classifier.networks.builders import backbone_inputs

    backbone, inputs = network.get_layer("backbone"), network.input
    stack = [backbone.embeddings_layer_norm, *backbone.transformer_layers]
    encoder = keras.Model(backbone.input, [stack[index].output for index in (*adapter.layers, -1)])
    states = encoder(backbone_inputs(backbone, inputs))
    mean = keras.layers.GlobalAveragePooling1D(dtype="float32")
    *features, last = (mean(state, mask=inputs["padding_mask"]) for state in states)
    logits = network.get_layer("head")(states[-1][:, 0, :] if pooling == "first" else last)
    sums = keras.ops.matmul(keras.ops.concatenate(features, -1), adapter.kernel) + adapter.bias
    return keras.Model(inputs, logits + keras.ops.matmul(keras.ops.clip(sums, 0, 1), adapter.output))
