"""Read a bundle's tokenizer and network in the background, while the caller goes on importing.

A commit hook is nearly all start-up. Neither read holds the GIL, so each starts before the imports that can wait.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from saywhy.classifier.bundle import NETWORK, Manifest, reading
from saywhy.classifier.tokens import read_tokens


class Loading:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        pool = ThreadPoolExecutor(2)
        self.tokens = pool.submit(read_tokens, folder, manifest.max_tokens)
        # ONNX Runtime reports its use to its maker unless this is set before it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        self.session = pool.submit(_session, onnxruntime, folder / NETWORK)
        pool.shutdown(wait=False)


def _session(onnxruntime: Any, path: Path) -> Any:
    onnxruntime.disable_telemetry_events()
    onnxruntime.set_default_logger_severity(4)
    options = onnxruntime.SessionOptions()
    # A batch to a thread is faster than many threads to a batch, and leaves no pool that a fork would break.
    options.intra_op_num_threads = 1
    # The graph was fused when it was written; the runtime's own SkipLayerNormalization is slower.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    # Plans of memory for each shape of batch, and an arena, hold tens of megabytes and save no time.
    options.enable_mem_pattern = False
    options.enable_cpu_mem_arena = False
    with reading(path):
        return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
