"""Make an encoder faster by pruning units from its feed-forward layers, which do two thirds of its computation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from saywhy.classifier.networks.builders import backbone_inputs, build_network
from saywhy.classifier.networks.keras_model import KerasModel
from saywhy.errors import SaywhyError
from training.export.transformer_graph import FUSED_BACKBONES
from training.fit.fitting import length_buckets

_SAMPLE_SIZE = 1500
_BATCH = 50
_DAMPING = 1e-3


def with_pruned_units(model: KerasModel, width: int, texts: Sequence[str]) -> KerasModel:
    """Return the model with `width` units in each feed-forward layer, keeping those that matter most on `texts`."""
    config = model.architecture["config"]
    if model.architecture["backbone"] not in FUSED_BACKBONES:
        raise SaywhyError("--narrow takes a BERT, DistilBERT, RoBERTa or XLM-RoBERTa model")
    if width > config["intermediate_dim"]:
        raise SaywhyError(f"--narrow is {width}, and the model has only {config['intermediate_dim']} units a layer")
    changed: dict[int, NDArray[Any]] = {}
    for block, moments in _moments(model, texts[:: max(1, len(texts) // _SAMPLE_SIZE)]):
        up, down = block._feedforward_intermediate_dense, block._feedforward_output_dense
        kept, weights = prune_units(moments, np.vstack([down.kernel.numpy(), down.bias.numpy()]), width)
        changed |= {id(up.kernel): up.kernel.numpy()[:, kept], id(up.bias): up.bias.numpy()[kept]}
        changed |= {id(down.kernel): weights[:-1], id(down.bias): weights[-1]}
    architecture = model.architecture | {"config": config | {"intermediate_dim": width}}
    network = build_network(architecture, len(model.outputs))
    network.set_weights([changed.get(id(weight), weight.numpy()) for weight in model.network.weights])
    return replace(model, architecture=architecture, network=network)


def prune_units(moments: NDArray[Any], weights: NDArray[Any], width: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the units to keep and their new weights. The last row and column are the bias, which is always kept.

    This is Hassibi and Stork's Optimal Brain Surgeon: drop the units whose removal adds least to the squared error of
    the output, and refit the rest by least squares.
    """
    inverse = np.linalg.inv(moments + _DAMPING * np.diag(moments).mean() * np.eye(len(moments)))
    units = np.arange(len(moments))
    while (spare := len(units) - 1 - width) > 0:
        cost = (weights**2).sum(axis=1) / np.diag(inverse)
        # Drop only a few at a time, so that two units that duplicate each other are not both dropped.
        gone = np.argsort(cost[:-1])[: min(spare, 1 + len(units) // 50)]
        stay = np.setdiff1d(np.arange(len(units)), gone)
        shares = np.linalg.solve(inverse[np.ix_(gone, gone)], inverse[np.ix_(gone, stay)]).T
        weights = weights[stay] - shares @ weights[gone]
        inverse = inverse[np.ix_(stay, stay)] - shares @ inverse[np.ix_(gone, stay)]
        units = units[stay]
    return units[:-1], weights.astype(np.float32)


def _moments(model: KerasModel, texts: Sequence[str]) -> Iterator[tuple[Any, NDArray[Any]]]:
    """Yield each block with the second moments of its units and a constant, summed over the tokens."""
    backbone = model.network.get_layer("backbone")
    embed = keras.Model(backbone.input, backbone.embeddings_layer_norm.output)
    batches = [inputs for inputs, _ in length_buckets(model.tokens.encode(texts), np.zeros(len(texts)), _BATCH, 0)]
    masks = [batch["padding_mask"] > 0 for batch in batches]
    states = [embed(backbone_inputs(backbone, keras.tree.map_structure(keras.ops.array, batch))) for batch in batches]
    for block in backbone.transformer_layers:
        up, down = block._feedforward_intermediate_dense, block._feedforward_output_dense
        moments = np.zeros((up.units + 1, up.units + 1))
        for index, (x, mask) in enumerate(zip(states, masks, strict=True)):
            x = block._self_attention_layer_norm(x + block._self_attention_layer(x, x, attention_mask=mask[:, None]))
            hidden = up(x)
            states[index] = block._feedforward_layer_norm(x + down(hidden))
            rows = np.pad(np.array(keras.ops.cast(hidden, "float32"))[mask], ((0, 0), (0, 1)), constant_values=1)
            moments += rows.T @ rows
        yield block, moments
