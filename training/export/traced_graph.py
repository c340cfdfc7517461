"""Export any Keras network by tracing it with tf2onnx. The result is slower than a fused graph."""

import logging
from typing import Any

from saywhy.classifier.networks.keras_model import KerasModel
from saywhy.errors import SaywhyError
from training.export.graph import OPSET, Graph

_SMALLEST_QUANTISED = 4096


def traced_graph(model: KerasModel, graph: Graph) -> str:
    """Trace the weights as inputs, so that the converter cannot merge or rename what `restore` needs."""
    import keras
    import tensorflow as tf
    from keras.src.export.tf2onnx_lib import patch_tf2onnx
    from onnx import numpy_helper
    from tf2onnx import convert

    weights = model.network.weights

    def logits(token_ids: Any, *values: Any) -> Any:
        inputs = {"token_ids": tf.cast(token_ids, "int32"), "padding_mask": tf.ones_like(token_ids, "int32")}
        with keras.StatelessScope(list(zip(weights, values, strict=True))):
            return model.network(inputs, training=False)

    inputs = [tf.TensorSpec(weight.shape, weight.dtype, f"input_{index}") for index, weight in enumerate(weights)]
    signature = [tf.TensorSpec([None, None], "int64", "token_ids"), *inputs]
    patch_tf2onnx()
    logging.getLogger("tf2onnx").setLevel(logging.CRITICAL)
    traced = convert.from_function(tf.function(logits, autograph=False), signature, opset=OPSET)[0].graph

    names = {tensor.name: graph.constant(numpy_helper.to_array(tensor)) for tensor in traced.initializer}
    used = {name for node in traced.node for name in node.input}
    for spec, weight in zip(inputs, weights, strict=True):
        if spec.name in used:
            large = weight.ndim > 1 and spec.shape.num_elements() >= _SMALLEST_QUANTISED
            names[spec.name] = graph.dequantised(weight) if large else graph.weight(weight)
    for node in traced.node:
        _check_convertible(node)
    # Add aliases instead of renaming, because a loop's body may refer to these names too.
    graph.nodes += [_alias(ours, theirs) for theirs, ours in names.items()]
    graph.nodes += traced.node
    return str(traced.output[0].name)


def _alias(source: str, name: str) -> Any:
    from onnx import helper

    return helper.make_node("Identity", [source], [name])


def _check_convertible(node: Any) -> None:
    from onnx import defs

    if not defs.has(node.op_type):
        raise SaywhyError(f"this network cannot be exported: ONNX has no operation {node.op_type}")
