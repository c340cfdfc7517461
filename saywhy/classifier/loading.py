"""Read a bundle's tokenizer and network in the background, while the caller goes on importing.

Most of a commit hook's time is start-up. Neither read holds the GIL, so both run in parallel with the imports.
"""

import os
from pathlib import Path
from typing import Any

from saywhy.background import Background
from saywhy.classifier import Use
from saywhy.classifier.bundle import NETWORK, WEIGHTS, Manifest, reading
from saywhy.classifier.tokens import read_tokens


class Loading:
    def __init__(self, folder: Path, manifest: Manifest, use: Use = "service") -> None:
        self.tokens = Background(lambda: read_tokens(folder, manifest))
        # ONNX Runtime sends telemetry unless this is set before it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        with reading(folder / NETWORK):  # A failed import must not stop a hook that only advises.
            import onnxruntime

        self.session = Background(lambda: _session(onnxruntime, folder, manifest, use))


def _session(onnxruntime: Any, folder: Path, manifest: Manifest, use: Use) -> Any:
    onnxruntime.disable_telemetry_events()
    onnxruntime.set_default_logger_severity(4)
    options = onnxruntime.SessionOptions()
    # One thread for each batch is faster than several, and leaves no thread pool that a fork would break.
    options.intra_op_num_threads = 1
    # The graph was fused when it was written; the runtime's own SkipLayerNormalization is slower.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    # Memory patterns save no time here. An arena saves a little, but never releases memory.
    options.enable_mem_pattern = False
    options.enable_cpu_mem_arena = use == "command"
    if use == "one message":  # these two steps take longer than they would save on one message
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.add_session_config_entry("session.disable_prepacking", "1")
    # The runtime normally memory-maps the weights. A service copies them instead, because it must survive the file
    # being overwritten. A symbolic link is copied too, because the runtime refuses to follow it.
    if WEIGHTS in manifest.files and (use == "service" or (folder / WEIGHTS).is_symlink()):
        with reading(folder / WEIGHTS):
            weights = (folder / WEIGHTS).read_bytes()
        options.add_external_initializers_from_files_in_memory([WEIGHTS], [weights], [len(weights)])
    with reading(folder):
        return onnxruntime.InferenceSession(folder / NETWORK, options, providers=["CPUExecutionProvider"])
