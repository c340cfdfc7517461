"""Turn a trained model into a bundle. Calibration, thresholds and scores come from the exported graph."""

import importlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import onnx

from saywhy.classifier.bundle import PIECES, TOKENIZER, Manifest, write_manifest
from saywhy.classifier.networks.keras_model import KerasModel
from saywhy.classifier.runtime import Classifier, MarkScorer, OnnxModel, calibrated
from training.datasets.examples import Examples
from training.evaluation import metrics
from training.evaluation.report import flagging
from training.export.bundle_folder import drafted_bundle
from training.export.calibration import calibrate, choose_thresholds
from training.export.graph import Graph, save_graph
from training.export.pieces import sentencepiece_model
from training.export.traced_graph import traced_graph
from training.fit.trainer import refuse_collapse
from training.models.catalogue import FAMILIES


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
    with drafted_bundle(folder) as draft:
        save_graph(_graph(model, quantise), draft)
        (draft / TOKENIZER).write_text(model.tokens.definition, encoding="utf-8")
        if pieces := sentencepiece_model(model.tokens.definition):
            (draft / PIECES).write_bytes(pieces)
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
            has_pieces=bool(pieces),
        )
        model_on_cpu = OnnxModel(draft, manifest)
        manifest = _calibrated(manifest, Classifier(manifest, model_on_cpu).logits(validation.texts), validation)
        if manifest.thresholds:
            rates = flagging(MarkScorer(Classifier(manifest, model_on_cpu)), validation.records)
            for strictness, rate in rates.items():
                shares = {"false_alarms": rate.false_alarms, "caught": rate.caught}
                manifest.scores["validation"][strictness] = {name: x.value if x else 0.0 for name, x in shares.items()}
        return write_manifest(draft, manifest)


def _graph(model: KerasModel, quantise: bool) -> onnx.ModelProto:
    family = importlib.import_module(FAMILIES[model.architecture["kind"]])
    graph = Graph(model.network, quantise=quantise)
    return graph.finish(getattr(family, "graph", traced_graph)(model, graph))


def _calibrated(manifest: Manifest, logits: Any, validation: Examples) -> Manifest:
    refuse_collapse(logits, validation)
    calibration = calibrate(logits, validation.targets)
    probabilities = calibrated(logits, calibration)
    refuse_collapse(probabilities - 0.5, validation)

    known = metrics.answerable(validation)
    truth, answer = metrics.truths(validation)[known], metrics.answers(probabilities, manifest.outputs)[known]
    scores: dict[str, Any] = {"examples": len(validation), **_rounded(metrics.figures(truth, answer))}
    thresholds = choose_thresholds(probabilities, validation.records) if validation.has_marks else {}
    return manifest._replace(calibration=calibration, thresholds=thresholds, scores={"validation": scores})


def _rounded(figures: Mapping[str, float]) -> dict[str, float]:
    return {name: round(value, 4) for name, value in figures.items()}
