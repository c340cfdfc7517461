"""Train any model of the catalogue, and detect a run that collapsed to one answer."""

import importlib
from dataclasses import replace
from typing import Any, Protocol, cast

import keras

from saywhy.classifier.languages import readable_languages
from saywhy.classifier.networks.keras_model import KerasModel
from saywhy.classifier.runtime import calibrated
from training.datasets.examples import Examples
from training.evaluation import metrics
from training.fit.checkpoints import History
from training.fit.fitting import TrainingFailed
from training.models.catalogue import FAMILIES
from training.models.job import TrainingJob


class Family(Protocol):
    """A module that makes one kind of network. It may also write its own ONNX: `graph(model, Graph) -> str`."""

    def build(self, job: TrainingJob) -> KerasModel: ...

    def train(self, model: KerasModel, job: TrainingJob) -> History: ...


def train(job: TrainingJob) -> tuple[KerasModel, History]:
    family = cast(Family, importlib.import_module(FAMILIES[job.recipe.kind]))
    keras.utils.set_random_seed(job.run.seed)
    model = family.build(job)
    history = family.train(model, job)
    refuse_collapse(model.logits(job.validation.texts), job.validation)
    return replace(model, languages=tuple(sorted({*model.languages, *readable_languages(job.training.texts)}))), history


def refuse_collapse(logits: Any, validation: Examples) -> None:
    known = metrics.answerable(validation)
    probabilities = calibrated(logits, [(1.0, 0.0)] * len(validation.outputs))
    truth, answer = metrics.truths(validation)[known], metrics.answers(probabilities, validation.outputs)[known]
    if metrics.has_collapsed(truth, answer):
        figures = metrics.figures(truth, answer)
        raise TrainingFailed(
            "the run failed: the model collapsed to one answer on the validation examples "
            f"(accuracy {figures['accuracy']:.3f}, macro-F1 {figures['macro_f1']:.3f}), and is not exported. "
            "Try a lower --rate, more --epochs or more examples"
        )
