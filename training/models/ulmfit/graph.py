"""Write the classifier as an ONNX graph, using ONNX's LSTM operator."""

from typing import Any

import numpy as np

from saywhy.classifier.networks.keras_model import KerasModel
from training.export.graph import Graph


def graph(model: KerasModel, g: Graph) -> str:
    def axes(*numbers: int) -> str:
        return g.constant(np.array(numbers, np.int64))

    def by_gate(matrix: Any) -> str:
        return g.op("Unsqueeze", g.op("Transpose", g.weight(matrix)), axes(0))

    encoder = model.network.encoder
    states = g.op("Transpose", g.embedding("token_ids", encoder.embedding.table), perm=[1, 0, 2])
    for lstm in encoder.lstms:
        # ONNX adds a second bias on the recurrent side.
        biases = g.op("Concat", g.weight(lstm.bias), g.constant(np.zeros(4 * lstm.units, np.float32)), axis=0)
        weights = (by_gate(lstm.kernel), by_gate(lstm.recurrent), g.op("Unsqueeze", biases, axes(0)))
        states = g.op("Squeeze", g.op("LSTM", states, *weights, hidden_size=lstm.units), axes(1))

    last = g.op("Gather", states, g.constant(np.array(-1, np.int64)), axis=0)
    pools = (g.op(reduction, states, axes=[0], keepdims=0) for reduction in ("ReduceMax", "ReduceMean"))
    pooled = g.op("Concat", last, *pools, axis=-1)
    norm, _, hidden, centre, _, _, output = model.network.head.layers
    pooled = g.op("LayerNormalization", pooled, g.weight(norm.gamma), g.weight(norm.beta), epsilon=norm.epsilon)
    pooled = g.op("Gemm", pooled, g.weight(hidden.kernel), g.weight(hidden.bias))
    ones = g.constant(np.ones(hidden.units, np.float32))
    pooled = g.op("Relu", g.op("LayerNormalization", pooled, ones, epsilon=centre.epsilon))
    return g.op("Gemm", pooled, g.weight(output.kernel), g.weight(output.bias))
