"""Turn a trained model into a bundle. Calibration, thresholds and scores come from the exported graph."""

import importlib
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx

from saywhy.classifier.bundle import FILES, MANIFEST, TOKENIZER, Manifest, write_manifest
from saywhy.classifier.networks.keras_model import KerasModel
from saywhy.classifier.runtime import Classifier, OnnxModel, calibrated
from saywhy.errors import SaywhyError
from training.datasets.examples import Examples
from training.evaluation import metrics
from training.export.calibration import calibrate, choose_thresholds
from training.export.graph import Graph, save_graph
from training.export.traced_graph import traced_graph
from training.fit.trainer import refuse_collapse
from training.models.catalogue import FAMILIES


def check_destination(folder: Path) -> None:
    """An export replaces a bundle, and never anything else."""
    if folder.exists() and (not folder.is_dir() or {path.name for path in folder.iterdir()} - set(FILES)):
        raise SaywhyError(f"{folder} holds something other than a model bundle; give a new or an empty folder")


def export(
    model: KerasModel,
    validation: Examples,
    folder: Path,
    *,
    name: str,
    training: Mapping[str, Any] | None = None,
    quantise: bool = True,
) -> Manifest:
    """Write the bundle, unless the model has collapsed. `training` is kept in the manifest as it is."""
    check_destination(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}.", dir=folder.parent) as scratch:
        draft = Path(scratch)
        save_graph(_graph(model, quantise), draft)
        (draft / TOKENIZER).write_text(model.tokens.definition, encoding="utf-8")
        manifest = Manifest(
            model=name,
            base=model.base,
            outputs=model.outputs,
            languages=model.languages,
            max_tokens=model.tokens.max_tokens,
            architecture=model.architecture,
            calibration=[],
            thresholds={},
            scores={},
            training=dict(training or {}),
        )
        logits = Classifier(manifest, OnnxModel(draft, manifest)).logits(validation.texts)
        manifest = write_manifest(draft, _measured(manifest, logits, validation))
        # A folder is a bundle only while it has a manifest, so an export that is killed leaves no mixture.
        folder.mkdir(exist_ok=True)
        (folder / MANIFEST).unlink(missing_ok=True)
        for file in (*manifest.files, MANIFEST):
            shutil.move(draft / file, folder / file)
    return manifest


def _graph(model: KerasModel, quantise: bool) -> onnx.ModelProto:
    family = importlib.import_module(FAMILIES[model.architecture["kind"]])
    graph = Graph(model.network, quantise=quantise)
    return graph.finish(getattr(family, "graph", traced_graph)(model, graph))


def _measured(manifest: Manifest, logits: Any, validation: Examples) -> Manifest:
    refuse_collapse(logits, validation)
    calibration = calibrate(logits, validation.targets)
    probabilities = calibrated(logits, calibration)
    refuse_collapse(probabilities - 0.5, validation)

    known = metrics.answerable(validation)
    truth, answer = metrics.truths(validation)[known], metrics.answers(probabilities, manifest.outputs)[known]
    scores: dict[str, Any] = {"examples": len(validation), **_rounded(metrics.figures(truth, answer))}
    thresholds = choose_thresholds(probabilities, validation.records) if validation.has_marks else {}
    referring = metrics.has_reference(validation.records) if thresholds else np.zeros(0, bool)
    for strictness, values in thresholds.items():
        flags = metrics.flagged(probabilities, values, strictness, referring)
        good, bad = metrics.groups(validation.records, strictness, referring)
        scores[strictness] = _rounded({"false_alarms": metrics.share(flags, good), "caught": metrics.share(flags, bad)})
    return manifest._replace(calibration=calibration, thresholds=thresholds, scores={"validation": scores})


def _rounded(figures: Mapping[str, float]) -> dict[str, float]:
    return {name: round(value, 4) for name, value in figures.items()}
