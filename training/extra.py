"""Check for the `train` extra, which a plain install lacks, and import it."""

import importlib
import logging
import os
from importlib.util import find_spec

from saywhy.errors import TRAIN_EXTRA, SaywhyError

_PACKAGES = ("tensorflow", "keras_nlp", "sklearn", "onnx", "huggingface_hub")


def require_extra(*packages: str) -> None:
    """Raise an error that says what to install if a package is missing. By default, check all that training needs."""
    if missing := [name for name in packages or _PACKAGES if not find_spec(name)]:
        raise SaywhyError(f"this needs {', '.join(missing)}; install {TRAIN_EXTRA}")


def import_training_stack() -> None:
    """Import TensorFlow and keras-nlp with their logging reduced."""
    require_extra()
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    importlib.import_module("keras_nlp")
    logging.getLogger("tensorflow").setLevel(logging.ERROR)
