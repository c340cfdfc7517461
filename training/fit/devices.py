"""Choose the precision, and spread training over the GPUs."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf

from saywhy.classifier.networks.keras_model import visible_gpus

_FIRST_GPU_WITH_BFLOAT16 = (8, 0)


@contextmanager
def prepared(precision: str = "auto", devices: list[Any] | None = None) -> Iterator[str]:
    """Set up the devices for building and training. Yield `float32`, `mixed_float16` or `mixed_bfloat16`."""
    devices = visible_gpus() if devices is None else devices
    before = keras.config.dtype_policy()
    with ExitStack() as stack:
        stack.callback(keras.config.set_dtype_policy, before)
        keras.config.set_dtype_policy(_fastest_precision() if precision == "auto" else precision)
        if len(devices) > 1:
            stack.enter_context(_data_parallel(devices).scope())
        yield keras.config.dtype_policy().name


def _data_parallel(devices: list[Any]) -> Any:
    """Distribute training with `tf.distribute` on TensorFlow, or with `keras.distribution` on JAX."""
    if keras.backend.backend() == "tensorflow":
        return tf.distribute.MirroredStrategy(devices)
    return keras.distribution.DataParallel(devices=devices)


def _fastest_precision() -> str:
    if gpus := tf.config.list_physical_devices("GPU"):
        capability = tf.config.experimental.get_device_details(gpus[0]).get("compute_capability", (0, 0))
        return "mixed_bfloat16" if capability >= _FIRST_GPU_WITH_BFLOAT16 else "mixed_float16"
    # A processor without these instructions emulates bfloat16, which is much slower than float32.
    processor = Path("/proc/cpuinfo")
    return "mixed_bfloat16" if processor.exists() and "avx512_bf16" in processor.read_text() else "float32"
