"""A classifier as a Keras network, which training produces, retraining starts from and a GPU serves."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from saywhy.classifier.bundle import NETWORK, SHIPPED, WEIGHTS, read_manifest, reading, weight_name
from saywhy.classifier.networks.adapter import stored_adapter
from saywhy.classifier.tokens import Tokens, padded, read_tokens
from saywhy.errors import SaywhyError

_BATCH = 64


@dataclass(frozen=True)
class KerasModel:
    tokens: Tokens
    architecture: dict[str, Any]
    """The settings from which `builders.build_network` builds `network` again."""
    outputs: tuple[str, ...]
    network: Any
    base: str = ""
    """The pretrained weights that the model started from."""
    languages: tuple[str, ...] = ()
    """The languages that the model was trained to read, as `languages.identify` names them."""

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self.run(texts)[:, : len(self.outputs)]

    def run(self, texts: Sequence[str]) -> NDArray[np.float32]:
        rows = self.tokens.encode(texts)
        order = sorted(range(len(rows)), key=lambda index: len(rows[index]))
        outputs = np.empty((len(rows), self.network.output_shape[-1]), np.float32)
        for start in range(0, len(rows), _BATCH):
            batch = order[start : start + _BATCH]
            answers = self.network.predict_on_batch(padded([rows[index] for index in batch]))
            # With several devices, each of them returns the outputs of the whole batch.
            outputs[batch] = answers[: len(batch)]
        return outputs


def embedded_layers(backbone: Any) -> tuple[int, ...]:
    """Return the layers whose mean tokens form a text's embedding.

    The middle one keeps the topic, and the last the marks.
    """
    depth = len(backbone.transformer_layers)
    return depth // 2, depth


def restore(bundle_dir: Path | None = None, *, dither: np.random.Generator | None = None) -> KerasModel:
    """Rebuild the Keras model of a bundle, by default the shipped one, from the weights of its ONNX graph.

    `dither` gives each int8 weight a random value among those that round to it. Without that, the next export would
    round away most of what a short training run changed.
    """
    import onnx

    from saywhy.classifier.networks.builders import build_network, serving_network

    folder = Path(bundle_dir or SHIPPED)
    manifest = read_manifest(folder)
    network = build_network(manifest.architecture, len(manifest.outputs))
    with reading(folder / NETWORK):
        graph = read_graph(folder).graph
        stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
        for index, weight in enumerate(network.weights):
            # A weight that the logits do not depend on, such as BERT's pooler, is not stored.
            if (name := weight_name(index)) in stored:
                value = stored[name]
                if dither and value.dtype == np.int8:
                    value = value + dither.random(value.shape, np.float32) - 0.5
                weight.assign((value * stored.get(f"{name}/scale", 1)).reshape(weight.shape))
        if (adapter := stored_adapter(stored)) or (manifest.change_thresholds and not dither):
            network = serving_network(network, manifest.architecture["pooling"], adapter)
    # XLA would compile again for each sequence length.
    network.jit_compile = False
    tokens = read_tokens(folder, manifest)
    return KerasModel(tokens, manifest.architecture, manifest.outputs, network, manifest.base, manifest.languages)


def read_graph(folder: Path) -> Any:
    """Load a bundle's ONNX model with its weights. Whatever file the graph names, only the bundle's own is read."""
    import onnx

    model = onnx.load(folder / NETWORK, load_external_data=False)
    external = [tensor for tensor in model.graph.initializer if onnx.external_data_helper.uses_external_data(tensor)]
    weights = (folder / WEIGHTS).read_bytes() if external else b""
    for tensor in external:
        place = onnx.external_data_helper.ExternalDataInfo(tensor)
        start = place.offset or 0
        tensor.raw_data = weights[start : start + (place.length or 0)]
        tensor.ClearField("external_data")
        tensor.ClearField("data_location")
    return model


def restore_on_gpu(bundle_dir: Path) -> KerasModel:
    import keras

    if not visible_gpus():
        raise SaywhyError(
            f"the device is gpu, but {keras.backend.backend()} finds no GPU; "
            "check the driver and the CUDA libraries, or set SAYWHY_DEVICE=cpu"
        )
    return restore(bundle_dir)


def visible_gpus() -> list[Any]:
    """Return the GPUs that Keras's backend can use, and stop TensorFlow from reserving all their memory."""
    import keras

    if keras.backend.backend() != "tensorflow":
        return [device for device in keras.distribution.list_devices() if not device.startswith("cpu")]
    import os

    import tensorflow as tf

    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
    return list(tf.config.list_logical_devices("GPU"))
