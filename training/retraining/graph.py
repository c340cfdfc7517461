"""Read features from the active model's ONNX graph, and write the graph again with another adapter.

The encoder's weights are copied byte for byte, so no retrain rounds them again.
"""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from saywhy.classifier.bundle import CHANGE_MODEL, NETWORK, PIECES, TOKENIZER, WEIGHTS, read_manifest, reading
from saywhy.classifier.networks.adapter import PREFIX, Adapter, stored_adapter
from saywhy.classifier.networks.keras_model import read_graph
from saywhy.classifier.runtime import OnnxModel
from saywhy.errors import SaywhyError
from training.export.graph import save_graph
from training.export.transformer_graph import FUSED_BACKBONES
from training.retraining.targets import COLUMNS

_DEPTHS = (0, 0.5, 0.75)
"""The layers that detectors read, as shares of the depth. The last layers keep too little of a message's topic."""
_TEXTS_AT_ONCE = 512


class Network:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.manifest = read_manifest(folder)
        if self.manifest.architecture.get("backbone") not in FUSED_BACKBONES:
            raise SaywhyError(
                f"{self.manifest.name} cannot be retrained, which takes a BERT, DistilBERT, RoBERTa or XLM-RoBERTa "
                "model. Train it again with `saywhy train`, or activate another."
            )
        with reading(folder / NETWORK):
            self._model = read_graph(folder)
        graph = self._model.graph
        self._weights = [tensor for tensor in graph.initializer if not _is_adapters(tensor.name)]
        self._nodes = [node for node in graph.node if not _is_adapters(node.output[0]) and node.output[0] != "logits"]
        self._logits = next(node.input[0] for node in graph.node if node.output[0] == "logits")
        # The embedding layer ends in a normalisation, and each block has two.
        self._states = [node.output[0] for node in self._nodes if node.op_type == "LayerNormalization"][::2]
        self.adapter = self._stored_adapter()

    def read(
        self, texts: Sequence[str], report: Callable[[float], None] = lambda _: None
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        """Return the logits that the texts have with no adapter, and their features."""
        parts = []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            report(start / len(texts))
            parts.append(self._reader.run(texts[start : start + _TEXTS_AT_ONCE]))
        table = np.concatenate(parts)
        marks = len(self.manifest.outputs)
        return table[:, :marks], table[:, marks:]

    def write(self, folder: Path, adapter: Adapter) -> None:
        """Write all the files of a bundle but its manifest, in the format of the active one."""
        marks = len(self.manifest.outputs)
        tensors = {**adapter._asdict(), "widths": np.array([marks, COLUMNS - marks])}
        nodes = [
            _node("Gemm", ["features", "kernel", "bias"], ["sums"]),
            _node("HardSigmoid", ["sums"], ["activations"], alpha=1.0, beta=0.0),
            _node("MatMul", ["activations", "output"], ["shifts"]),
            _node("Split", ["shifts", "widths"], ["logit_shifts", "verdict_shifts"], axis=1),
            helper.make_node("Add", [self._logits, f"{PREFIX}logit_shifts"], ["logits"]),
        ]
        outputs = [output for output in self._model.graph.output if not _is_adapters(output.name)]
        outputs.append(_output(f"{PREFIX}verdict_shifts", COLUMNS - marks))
        weights = [numpy_helper.from_array(value, PREFIX + name) for name, value in tensors.items()]
        folder.mkdir(parents=True, exist_ok=True)
        self._save(folder, nodes, weights, outputs)

    def _stored_adapter(self) -> Adapter:
        """Return the bundle's adapter with all the columns, or one with no detectors."""
        tensors = (tensor for tensor in self._model.graph.initializer if _is_adapters(tensor.name))
        if stored := stored_adapter({tensor.name: numpy_helper.to_array(tensor) for tensor in tensors}):
            return stored._replace(output=np.pad(stored.output, [(0, 0), (0, COLUMNS - stored.output.shape[1])]))
        layers = np.unique([round(depth * (len(self._states) - 1)) for depth in _DEPTHS])
        width = self.manifest.architecture["config"]["hidden_dim"] * len(layers)
        return Adapter(layers, *(np.zeros(shape, np.float32) for shape in ((width, 0), (0,), (0, COLUMNS))))

    @cached_property
    def _reader(self) -> OnnxModel:
        outputs = [
            _output(self._logits, len(self.manifest.outputs)),
            _output(f"{PREFIX}features", len(self.adapter.kernel)),
        ]
        with tempfile.TemporaryDirectory() as scratch:
            self._save(Path(scratch), [], [], outputs)
            return OnnxModel(Path(scratch), self.manifest)

    def _save(self, folder: Path, nodes: list[Any], weights: list[Any], outputs: list[Any]) -> None:
        layers, old = self.adapter.layers, self._model
        means = [
            helper.make_node("ReduceMean", [self._states[layer]], [f"{PREFIX}mean/{layer}"], axes=[1], keepdims=0)
            for layer in layers
        ]
        features = _node("Concat", [f"mean/{layer}" for layer in layers], ["features"], axis=1)
        graph = helper.make_graph(
            [*self._nodes, *means, features, *nodes], old.graph.name, old.graph.input, outputs, self._weights + weights
        )
        model = helper.make_model(
            graph, opset_imports=old.opset_import, ir_version=old.ir_version, producer_name=old.producer_name
        )
        if WEIGHTS in self.manifest.files:
            save_graph(model, folder)
        else:
            onnx.save(model, folder / NETWORK)
        for name in {TOKENIZER, PIECES, CHANGE_MODEL}.intersection(self.manifest.files):
            shutil.copyfile(self._folder / name, folder / name)


def _is_adapters(name: str) -> bool:
    return name.startswith(PREFIX)


def _node(kind: str, inputs: list[str], outputs: list[str], **attributes: Any) -> Any:
    inputs, outputs = ([PREFIX + name for name in names] for names in (inputs, outputs))
    return helper.make_node(kind, inputs, outputs, **attributes)


def _output(name: str, width: int) -> Any:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", width])
