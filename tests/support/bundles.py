"""A real bundle of a few hundred bytes, whose answer to every message is chosen."""

import json

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from saywhy.classifier.bundle import FORMAT, SHIPPED, TOKENIZER, read_manifest, write_manifest
from training.export.graph import save_graph

_TOKENIZER = {"version": "1.0", "model": {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"}}


def tiny_bundle(folder, logit=9.0):
    """Named after its folder. With a high logit it passes everything."""
    graph = helper.make_graph(
        [
            helper.make_node("Gather", ["table", "token_ids"], ["rows"]),
            helper.make_node("ReduceMean", ["rows"], ["logits"], axes=[1], keepdims=0),
        ],
        "tiny",
        [helper.make_tensor_value_info("token_ids", TensorProto.INT64, ["batch", "length"])],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch", 3])],
        [numpy_helper.from_array(np.full((1, 3), logit, np.float32), "table")],
    )
    folder.mkdir(parents=True)
    save_graph(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9), folder)
    (folder / TOKENIZER).write_text(json.dumps(_TOKENIZER))
    changes = {"model": folder.name, "architecture": {"kind": "tiny"}, "format": FORMAT, "change_thresholds": None}
    changes["has_pieces"] = False
    write_manifest(folder, read_manifest(SHIPPED)._replace(**changes))
    return folder
