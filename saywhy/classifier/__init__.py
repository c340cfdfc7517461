"""The classifier: a bundle of weights, tokenizer and thresholds, and the runtimes that serve it.

Importing this package loads nothing heavy, so a check that needs no model does not pay for one.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from saywhy.errors import TRAIN_EXTRA, SaywhyError
from saywhy.scoring import Scorer

if TYPE_CHECKING:
    from saywhy.classifier.runtime import Classifier

DEVICES = ("cpu", "gpu")


def load_classifier(bundle_dir: Path | None = None, device: str = "cpu") -> "Classifier":
    """Load any bundle, by default the shipped one: with ONNX Runtime for `cpu`, with Keras for `gpu`."""
    from saywhy.classifier.bundle import SHIPPED, read_manifest
    from saywhy.classifier.runtime import Classifier, OnnxModel

    if device not in DEVICES:
        raise SaywhyError(f"the device is {device!r}; give one of {', '.join(DEVICES)}")
    folder = Path(bundle_dir or SHIPPED)
    manifest = read_manifest(folder)
    if device == "cpu":
        return Classifier(manifest, OnnxModel(folder, manifest))
    try:
        from saywhy.classifier.keras_model import restore_on_gpu

        return Classifier(manifest, restore_on_gpu(folder))
    except ModuleNotFoundError as error:
        raise SaywhyError(f"serving on a GPU needs {error.name}; install {TRAIN_EXTRA}") from None


def load_scorer(bundle_dir: Path | None = None, device: str = "cpu") -> Scorer:
    """Load a bundle that was trained on the three marks."""
    from saywhy.classifier.runtime import MarkScorer

    return MarkScorer(load_classifier(bundle_dir, device))
