"""Write an ONNX graph from the weights of a Keras network.

By default, large weights are stored as int8, and activations are quantised with a scale for each token. ONNX Runtime's
own dynamic quantisation uses one scale for the batch, which would let one message change another's scores.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from saywhy.classifier.bundle import NETWORK, WEIGHTS, weight_name

OPSET = 17
RUNTIME_DOMAIN = "com.microsoft"
_IR_VERSION = 9
_INT8_MAX = 127
# Processors with AVX2 and no VNNI add two products of an activation and a weight in 16 bits. With weights no larger
# than this, the sum cannot overflow, so every processor gives the same answer.
_KERNEL_MAX = 64
_LEAST_MAPPED_BYTES, _ALIGNMENT = 16_384, 64


class Graph:
    """An ONNX graph under construction.

    Its input, `token_ids`, is int64 of shape [batch, length], and is never padded.
    """

    def __init__(self, network: Any, *, quantise: bool = True) -> None:
        self._quantise = quantise
        self._indices = {id(weight): index for index, weight in enumerate(network.weights)}
        self._width = network.output_shape[-1]
        self.nodes: list[onnx.NodeProto] = []
        self.more_outputs: dict[str, tuple[str, int]] = {}
        """The node and the width of each output that follows the logits, by name."""
        self._tensors: dict[str, onnx.TensorProto] = {}
        self._constants: dict[tuple[Any, ...], str] = {}
        self._quantised: dict[str, tuple[str, str]] = {}

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        """Add a node, and return the name of its output."""
        output = f"node/{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, value: Any) -> str:
        array = np.asarray(value)
        key = (array.dtype, array.shape, array.tobytes())
        return self._store(self._constants.setdefault(key, f"constant/{len(self._constants)}"), array)

    def weight(self, variable: Any, shape: tuple[int, ...] | None = None) -> str:
        """Add a weight in float32."""
        return self._store(self._name(variable), variable.numpy().reshape(shape or variable.shape))

    def dequantised(self, variable: Any) -> str:
        """Add a weight that is stored as int8, and becomes float32 when the graph is loaded."""
        if not self._quantise:
            return self.weight(variable)
        values, scales = self._int8(variable, variable.numpy(), axis=-1)
        return self.op("Mul", self.op("Cast", values, to=TensorProto.FLOAT), scales)

    def embedding(self, ids: str, table: Any) -> str:
        if not self._quantise:
            return self.op("Gather", self.weight(table), ids)
        values, scales = self._int8(table, table.numpy(), axis=1)
        rows = self.op("Cast", self.op("Gather", values, ids), to=TensorProto.FLOAT)
        return self.op("Mul", rows, self.op("Gather", scales, ids))

    def dense(self, x: str, kernel: Any, bias: Any = None, *, inputs: int | None = None) -> str:
        """Add `x @ kernel + bias`. `inputs` gives the width of `x` where it differs from the kernel's first axis."""
        shape = (inputs or kernel.shape[0], -1)
        if self._quantise:
            product = self._int8_product(x, kernel, shape)
        else:
            product = self.op("MatMul", x, self.weight(kernel, shape))
        return product if bias is None else self.op("Add", product, self.weight(bias, (-1,)))

    def _int8_product(self, x: str, kernel: Any, shape: tuple[int, int]) -> str:
        values, scales = self._int8(kernel, kernel.numpy().reshape(shape), axis=0, largest=_KERNEL_MAX)
        step, zero = self.constant(np.float32(1 / _INT8_MAX)), self.constant(np.uint8(128))
        if x not in self._quantised:
            largest = self.op("ReduceMax", self.op("Abs", x), axes=[-1])
            largest = self.op("Max", largest, self.constant(np.float32(1e-12)))
            self._quantised[x] = self.op("QuantizeLinear", self.op("Div", x, largest), step, zero), largest
        quantised, largest = self._quantised[x]
        product = self.op("MatMulIntegerToFloat", quantised, values, step, scales, zero, domain=RUNTIME_DOMAIN)
        return self.op("Mul", product, largest)

    def finish(self, logits: str) -> onnx.ModelProto:
        outputs = {"logits": (logits, self._width), **self.more_outputs}
        graph = helper.make_graph(
            [*self.nodes, *(helper.make_node("Identity", [node], [name]) for name, (node, _) in outputs.items())],
            "saywhy",
            [helper.make_tensor_value_info("token_ids", TensorProto.INT64, ["batch", "length"])],
            [
                helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", width])
                for name, (_, width) in outputs.items()
            ],
            list(self._tensors.values()),
        )
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION, producer_name="saywhy")

    def _int8(self, variable: Any, values: Any, axis: int, largest: int = _INT8_MAX) -> tuple[str, str]:
        scales = np.maximum(np.abs(values).max(axis, keepdims=axis != 0), 1e-12) / np.float32(largest)
        name = self._name(variable)
        return self._store(name, np.rint(values / scales).astype(np.int8)), self._store(f"{name}/scale", scales)

    def _name(self, variable: Any) -> str:
        return weight_name(self._indices[id(variable)])

    def _store(self, name: str, array: Any) -> str:
        self._tensors[name] = numpy_helper.from_array(array, name)
        return name


def save_graph(model: onnx.ModelProto, folder: Path) -> None:
    """Write the graph, and its large tensors to a file of their own, which ONNX Runtime maps into memory."""
    # ONNX would append to the file, and would write none for a network that has only small tensors.
    with (folder / WEIGHTS).open("wb") as file:
        for tensor in model.graph.initializer:
            if len(tensor.raw_data) >= _LEAST_MAPPED_BYTES:
                file.write(bytes(-file.tell() % _ALIGNMENT))
                onnx.external_data_helper.set_external_data(tensor, WEIGHTS, file.tell(), len(tensor.raw_data))
                file.write(tensor.raw_data)
                tensor.ClearField("raw_data")
    (folder / NETWORK).write_bytes(model.SerializeToString())
