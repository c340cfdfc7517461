"""Read a bundle's tokenizer and network in the background, while the caller goes on importing.

A commit hook is nearly all start-up. Neither read holds the GIL, so each starts before the imports that can wait.
"""

import os
from pathlib import Path
from typing import Any

from saywhy.background import Background
from saywhy.classifier import Use
from saywhy.classifier.bundle import NETWORK, Manifest, reading
from saywhy.classifier.mapping import graph_without_weights
from saywhy.classifier.tokens import read_tokens


class Loading:
    def __init__(self, folder: Path, manifest: Manifest, use: Use = "service") -> None:
        self.tokens = Background(lambda: read_tokens(folder, manifest.max_tokens))
        # ONNX Runtime reports its use to its maker unless this is set before it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        with reading(folder / NETWORK):  # a runtime that will not load must not stop a hook that only advises
            import onnxruntime

        self.session = Background(lambda: _session(onnxruntime, folder / NETWORK, use))


def _session(onnxruntime: Any, path: Path, use: Use) -> Any:
    onnxruntime.disable_telemetry_events()
    onnxruntime.set_default_logger_severity(4)
    options = onnxruntime.SessionOptions()
    # A batch to a thread is faster than many threads to a batch, and leaves no pool that a fork would break.
    options.intra_op_num_threads = 1
    # The graph was fused when it was written; the runtime's own SkipLayerNormalization is slower.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    # Plans of memory for each shape of batch save no time. An arena saves a twentieth, and keeps what it has taken.
    options.enable_mem_pattern = False
    options.enable_cpu_mem_arena = use == "command"
    if use == "one message":  # which would spend longer on these than it gains by them
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.add_session_config_entry("session.disable_prepacking", "1")
    with reading(path):
        graph: str | bytes = str(path)
        if use != "service":  # which must outlast a file that is overwritten
            file = path.resolve()  # the runtime follows no link out of the folder that it is given
            options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(file.parent))
            graph = graph_without_weights(file)
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
