"""The active model's ONNX graph: read features from it, and write it again with another adapter.

The encoder's own weights pass through byte for byte, so no retrain rounds them again.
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

from saywhy.classifier.bundle import NETWORK, TOKENIZER, read_manifest, reading
from saywhy.classifier.networks.adapter import PREFIX, Adapter, stored_adapter
from saywhy.classifier.runtime import OnnxModel
from saywhy.errors import SaywhyError
from training.export.transformer_graph import FUSED_BACKBONES

_DEPTHS = (0, 0.5, 0.75)
"""Words show in the embeddings and phrasing in the middle; the last layers keep little but the three marks."""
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
            self._model = onnx.load(folder / NETWORK, load_external_data=False)
        graph = self._model.graph
        self.adapter = stored_adapter(
            {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer if _is_ours(tensor.name)}
        )
        self._weights = [tensor for tensor in graph.initializer if not _is_ours(tensor.name)]
        self._nodes = [node for node in graph.node if not _is_ours(node.output[0]) and node.output[0] != "logits"]
        # The embeddings end in a normalisation, and each block has two.
        self._states = [node.output[0] for node in self._nodes if node.op_type == "LayerNormalization"][::2]
        depths = np.unique([round(depth * (len(self._states) - 1)) for depth in _DEPTHS])
        self.layers: NDArray[np.int64] = self.adapter.layers if self.adapter else depths

    def read(
        self, texts: Sequence[str], report: Callable[[float], None] = lambda _: None
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        """The logits that each text has with no adapter, and its features."""
        parts = []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            report(start / len(texts))
            parts.append(self._reader.run(texts[start : start + _TEXTS_AT_ONCE]))
        table = np.concatenate(parts)
        marks = len(self.manifest.outputs)
        return table[:, :marks], table[:, marks:]

    def write(self, folder: Path, adapter: Adapter) -> None:
        """All of a bundle but its manifest."""
        nodes = [
            _node("Gemm", ["features", "kernel", "bias"], "sums"),
            _node("HardSigmoid", ["sums"], "units", alpha=1.0, beta=0.0),
            _node("MatMul", ["units", "output"], "shifts"),
            helper.make_node("Add", [self._logits, f"{PREFIX}shifts"], ["logits"]),
        ]
        weights = [numpy_helper.from_array(value, PREFIX + name) for name, value in adapter._asdict().items()]
        folder.mkdir(parents=True, exist_ok=True)
        self._save(folder, nodes, weights, len(self.manifest.outputs))

    @cached_property
    def _reader(self) -> OnnxModel:
        hidden = self.manifest.architecture["config"]["hidden_dim"]
        columns = (*self.manifest.outputs, *[""] * (hidden * len(self.layers)))
        both = helper.make_node("Concat", [self._logits, f"{PREFIX}features"], ["logits"], axis=1)
        with tempfile.TemporaryDirectory() as scratch:
            self._save(Path(scratch), [both], [], len(columns))
            return OnnxModel(Path(scratch), self.manifest._replace(outputs=columns))

    @property
    def _logits(self) -> str:
        return str(self._nodes[-1].output[0])

    def _save(self, folder: Path, nodes: list[Any], weights: list[Any], width: int) -> None:
        means = [
            helper.make_node("ReduceMean", [self._states[layer]], [f"{PREFIX}mean/{layer}"], axes=[1], keepdims=0)
            for layer in self.layers
        ]
        features = _node("Concat", [f"mean/{layer}" for layer in self.layers], "features", axis=1)
        old = self._model
        output = helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch", width])
        graph = helper.make_graph(
            [*self._nodes, *means, features, *nodes], old.graph.name, old.graph.input, [output], self._weights + weights
        )
        model = helper.make_model(
            graph, opset_imports=old.opset_import, ir_version=old.ir_version, producer_name=old.producer_name
        )
        onnx.save(model, folder / NETWORK)
        shutil.copyfile(self._folder / TOKENIZER, folder / TOKENIZER)


def _is_ours(name: str) -> bool:
    return name.startswith(PREFIX)


def _node(kind: str, inputs: list[str], output: str, **attributes: Any) -> Any:
    return helper.make_node(kind, [PREFIX + name for name in inputs], [PREFIX + output], **attributes)
