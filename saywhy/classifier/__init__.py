"""The classifier: a bundle of weights, tokenizer and thresholds, and the runtimes that serve it.

Importing this package loads nothing heavy, so a check that needs no model does not pay for one.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from saywhy.core.scoring import Scorer
from saywhy.errors import TRAIN_EXTRA, SaywhyError

if TYPE_CHECKING:
    from saywhy.classifier.runtime import Classifier

DEVICES = ("cpu", "gpu")
Use = Literal["service", "command", "one message"]
"""How long a model will be used. Less time is spent on preparing it for a short use, and the scores are the same."""


def load_classifier(bundle_dir: Path | None = None, device: str = "cpu") -> "Classifier":
    """Load any bundle, by default the shipped one: with ONNX Runtime for `cpu`, with Keras for `gpu`."""
    return _start_classifier(bundle_dir, device, "service")()


def load_scorer(bundle_dir: Path | None = None, device: str = "cpu", *, exact_scores: bool = False) -> Scorer:
    """Load a bundle that was trained on the three marks. Scores that are stored or explained must be exact."""
    scorer = start_scorer(bundle_dir, device, "service")()
    scorer.exact_scores = exact_scores
    return scorer


def start_scorer(bundle_dir: Path | None = None, device: str = "cpu", use: Use = "command") -> Callable[[], Scorer]:
    """Start `load_scorer` in the background, and return a function that waits for its result."""
    classifier = _start_classifier(bundle_dir, device, use)

    def finish() -> Scorer:
        from saywhy.classifier.runtime import MarkScorer

        return MarkScorer(classifier())

    return finish


def _start_classifier(bundle_dir: Path | None, device: str, use: Use) -> Callable[[], "Classifier"]:
    from saywhy.classifier.bundle import SHIPPED, read_manifest
    from saywhy.classifier.loading import Loading

    if device not in DEVICES:
        raise SaywhyError(f"the device is {device!r}; give one of {', '.join(DEVICES)}")
    folder = Path(bundle_dir or SHIPPED)
    manifest = read_manifest(folder)
    loading = Loading(folder, manifest, use) if device == "cpu" else None

    def finish() -> "Classifier":
        from saywhy.classifier.change_model import read_change_model
        from saywhy.classifier.runtime import Classifier, OnnxModel

        change_model = read_change_model(folder) if manifest.change_thresholds else None
        if loading:
            return Classifier(manifest, OnnxModel(folder, manifest, loading), change_model)
        try:
            from saywhy.classifier.networks.keras_model import restore_on_gpu

            return Classifier(manifest, restore_on_gpu(folder), change_model)
        except ModuleNotFoundError as error:
            raise SaywhyError(f"serving on a GPU needs {error.name}; install {TRAIN_EXTRA}") from None

    return finish
