"""Write a fused graph for the BERT family and the from-scratch encoder, which use keras-nlp's `TransformerEncoder`."""

from typing import Any

import numpy as np

from saywhy.classifier.networks.keras_model import KerasModel, embedded_layers
from training.export.graph import RUNTIME_DOMAIN, Graph

FUSED_BACKBONES = ("BertBackbone", "DistilBertBackbone", "RobertaBackbone", "XLMRobertaBackbone")
_ACTIVATIONS = {
    "relu": ("Relu", ""),
    "gelu": ("Gelu", RUNTIME_DOMAIN),
    "gelu_approximate": ("FastGelu", RUNTIME_DOMAIN),
}


def pretrained_graph(model: KerasModel, graph: Graph) -> str:
    backbone = model.network.get_layer("backbone")
    x = _embedded(graph, getattr(backbone, "embeddings", backbone))
    if segments := getattr(backbone, "segment_embedding", None):
        x = graph.op("Add", x, graph.op("Gather", graph.weight(segments.embeddings), graph.constant(0)))
    states = [_normalised(graph, x, backbone.embeddings_layer_norm)]
    for block in backbone.transformer_layers:
        states.append(_block(graph, states[-1], block))
    means = [graph.op("ReduceMean", states[layer], axes=[1], keepdims=0) for layer in embedded_layers(backbone)]
    graph.more_outputs["embedding"] = graph.op("Concat", *means, axis=1), len(means) * backbone.hidden_dim
    return _head(graph, states[-1], model, model.architecture["pooling"])


def scratch_graph(model: KerasModel, graph: Graph) -> str:
    x = _embedded(graph, model.network.get_layer("embedding"))
    return _head(graph, _block(graph, x, model.network.get_layer("block")), model, "mean")


def _embedded(graph: Graph, layer: Any) -> str:
    length = graph.op("Shape", "token_ids", start=1)
    table = graph.weight(layer.position_embedding.position_embeddings)
    positions = graph.op("Slice", table, graph.constant(np.array([0])), length)
    return graph.op("Add", graph.embedding("token_ids", layer.token_embedding.embeddings), positions)


def _block(graph: Graph, x: str, block: Any) -> str:
    attention = block._self_attention_layer
    projections = (attention.query_dense, attention.key_dense, attention.value_dense)
    query, key, value = (graph.dense(x, layer.kernel, layer.bias) for layer in projections)
    mixed = graph.op("MultiHeadAttention", query, key, value, num_heads=block.num_heads, domain=RUNTIME_DOMAIN)
    output = attention.output_dense
    attended = graph.dense(mixed, output.kernel, output.bias, inputs=output.kernel.shape[0] * output.kernel.shape[1])
    x = _normalised(graph, graph.op("Add", attended, x), block._self_attention_layer_norm)

    up, down = block._feedforward_intermediate_dense, block._feedforward_output_dense
    kind, domain = _ACTIVATIONS[block.activation.__name__]
    hidden = graph.op(kind, graph.dense(x, up.kernel, up.bias), domain=domain)
    return _normalised(
        graph, graph.op("Add", graph.dense(hidden, down.kernel, down.bias), x), block._feedforward_layer_norm
    )


def _normalised(graph: Graph, x: str, norm: Any) -> str:
    return graph.op("LayerNormalization", x, graph.weight(norm.gamma), graph.weight(norm.beta), epsilon=norm.epsilon)


def _head(graph: Graph, x: str, model: KerasModel, pooling: str) -> str:
    if pooling == "first":
        x = graph.op("Slice", x, *(graph.constant(np.array([value])) for value in (0, 1, 1)))
    pooled = graph.op("ReduceMean", x, axes=[1], keepdims=0)
    head = model.network.get_layer("head")
    return graph.op("Add", graph.op("MatMul", pooled, graph.weight(head.kernel)), graph.weight(head.bias))
