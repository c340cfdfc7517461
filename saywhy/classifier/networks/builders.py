"""The Keras networks, built from plain settings that a bundle's manifest can hold.

Every network takes `token_ids` and `padding_mask`, and gives one float32 logit for each output.
"""

import importlib
from collections.abc import Iterable, Mapping
from typing import Any

import keras
import keras_nlp

from saywhy.classifier.networks.adapter import Adapter
from saywhy.classifier.networks.keras_model import embedded_layers
from saywhy.errors import SaywhyError

# A manifest names one of these kinds and never a module, so a bundle cannot choose code to run.
_BUILDERS = {
    "pretrained": ("saywhy.classifier.networks.builders", "pretrained_network"),
    "transformer-encoder": ("saywhy.classifier.networks.builders", "transformer_encoder"),
    "ulmfit": ("saywhy.classifier.networks.ulmfit", "build_network"),
}


def build_network(architecture: Mapping[str, Any], outputs: int) -> Any:
    """Build an untrained network. `architecture` is its `kind` and the arguments of that kind's builder."""
    settings = dict(architecture)
    if (kind := settings.pop("kind")) not in _BUILDERS:
        raise SaywhyError(f"this version of saywhy has no network of the kind {kind!r}; upgrade it")
    module, function = _BUILDERS[kind]
    return getattr(importlib.import_module(module), function)(outputs, **settings)


def pretrained_network(outputs: int, backbone: str, config: Mapping[str, Any], pooling: str, dropout: float) -> Any:
    """Build a keras-nlp backbone with a dense head on its `first` token, or on the `mean` of its tokens."""
    encoder = getattr(keras_nlp.models, backbone)(**config, name="backbone")
    inputs = _inputs()
    encoded = encoder(backbone_inputs(encoder, inputs))
    sequence = encoded["sequence_output"] if isinstance(encoded, dict) else encoded
    pooled = sequence[:, 0, :] if pooling == "first" else _mean(sequence, inputs["padding_mask"])
    return keras.Model(inputs, _head(pooled, outputs, dropout))


def backbone_inputs(backbone: Any, inputs: Mapping[str, Any]) -> dict[str, Any]:
    """Convert the two inputs for a backbone. BERT also needs segment ids, and every text is one segment."""
    given = {**inputs, "segment_ids": keras.ops.zeros_like(inputs["token_ids"])}
    return {name: given[name] for name in backbone.input}


def serving_network(network: Any, pooling: str, adapter: Adapter | None) -> Any:
    """Extend a `pretrained` network to give what its ONNX graph gives: logits, embedding and verdict shifts."""
    backbone, inputs = network.get_layer("backbone"), network.input
    stack = [backbone.embeddings_layer_norm, *backbone.transformer_layers]
    encoder = keras.Model(backbone.input, [layer.output for layer in stack])
    states = encoder(backbone_inputs(backbone, inputs))

    def means(layers: Iterable[int]) -> Any:
        return keras.ops.concatenate([_mean(states[layer], inputs["padding_mask"]) for layer in layers], -1)

    logits = network.get_layer("head")(states[-1][:, 0, :] if pooling == "first" else means([-1]))
    rest = [means(embedded_layers(backbone))]
    if adapter:
        sums = keras.ops.matmul(means(adapter.layers), adapter.kernel) + adapter.bias
        shifts, marks = keras.ops.matmul(keras.ops.clip(sums, 0, 1), adapter.output), logits.shape[-1]
        logits += shifts[:, :marks]
        if adapter.output.shape[1] > marks:
            rest.append(shifts[:, marks:])
    return keras.Model(inputs, keras.ops.concatenate([logits, *rest], -1))


def transformer_encoder(
    outputs: int, vocabulary_size: int, max_tokens: int, width: int, heads: int, hidden: int, dropout: float
) -> Any:
    """Build the network that is trained from scratch: embedding, dropout, one encoder block and average pooling."""
    inputs = _inputs()
    embedding = keras_nlp.layers.TokenAndPositionEmbedding(vocabulary_size, max_tokens, width, name="embedding")
    block = keras_nlp.layers.TransformerEncoder(hidden, heads, activation="relu", name="block")
    embedded = keras.layers.Dropout(dropout)(embedding(inputs["token_ids"]))
    sequence = block(embedded, padding_mask=inputs["padding_mask"])
    return keras.Model(inputs, _head(_mean(sequence, inputs["padding_mask"]), outputs, dropout))


def _inputs() -> dict[str, Any]:
    return {name: keras.Input((None,), dtype="int32", name=name) for name in ("token_ids", "padding_mask")}


def _mean(sequence: Any, mask: Any) -> Any:
    return keras.layers.GlobalAveragePooling1D(dtype="float32")(sequence, mask=mask)


def _head(pooled: Any, outputs: int, dropout: float) -> Any:
    dropped = keras.layers.Dropout(dropout, dtype="float32")(pooled)
    # A head that starts near zero keeps the first gradients from damaging the pretrained encoder.
    start = keras.initializers.TruncatedNormal(stddev=0.02)
    return keras.layers.Dense(outputs, kernel_initializer=start, dtype="float32", name="head")(dropped)
