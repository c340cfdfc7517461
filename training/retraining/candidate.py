"""From a request to a candidate bundle, and the decision on it."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from saywhy.classifier import load_classifier
from saywhy.classifier.bundle import Manifest, write_manifest
from saywhy.classifier.languages import identify
from saywhy.errors import SaywhyError
from saywhy.service.retraining import LEAST_LABELS, Label, Outcome, Progress, Request
from training.corpus.records import Record
from training.retraining import gate, messages, targets
from training.retraining.adapter_trainer import AdapterTrainer, Seen, see
from training.retraining.detectors import ALIKE, LEAST_IN_A_CONVENTION
from training.retraining.graph import Network
from training.retraining.targets import Array

_ANCHOR_EVERY = 5
"""One in so many of the messages to rehearse is kept back, to set the thresholds on."""


def retrain(request: Request, report: Callable[[Progress], None]) -> Outcome:
    def stage(name: str, start: float, end: float) -> Callable[[float], None]:
        return lambda done: report(Progress(name, round(start + (end - start) * done, 3)))

    active, out = Path(request.active), Path(request.out)
    network = Network(active)
    manifest = network.manifest
    labels = _readable(request.corrections, manifest)
    labelled = see(network, list(labels), stage("Reading the labels", 0.05, 0.15))
    signs = targets.signs_of(list(labels.values()), labelled.logits)
    demands = targets.demands_of(signs, manifest.thresholds)
    is_wrong = demands.is_wrong(labelled.logits)
    is_held = targets.held_out(list(labels), is_wrong)
    if not is_wrong[~is_held].any():
        agreed = f"{(~is_wrong).sum()} of the {len(labels)} labelled messages"
        return Outcome(False, f"There is nothing to learn: the active model already agrees on {agreed}.")

    records = messages.regression_records()
    tested = see(network, messages.texts_of(record.message for record in records))
    written, others = _to_rehearse(network, request.judged, {*labels, *tested.texts}, stage("Rehearsing", 0.2, 0.6))
    is_anchor = np.arange(len(others.texts)) % _ANCHOR_EVERY == 0
    tutor = AdapterTrainer(network, written, others.take(~is_anchor), labelled.take(~is_held), demands.take(~is_held))
    tutor.teach(stage("Learning", 0.6, 0.9))

    stage("Testing the candidate", 0.9, 1)(0)
    anchors = others.take(is_anchor & (tutor.likeness(others) < ALIKE))
    thresholds = gate.recalibrated(manifest.thresholds, anchors.logits, tutor.logits(anchors))
    training = {"retrained_from": manifest.name, "labels": int((~is_held).sum()), "conventions": tutor.conventions}
    network.write(out, tutor.adapter)
    write_manifest(out, manifest._replace(model=request.name, thresholds=thresholds, scores={}, training=training))

    exam = labelled.take(is_held), signs[is_held], tested, records, tutor.likeness(tested)
    outcome = gate.decide(_figures(active, *exam), _figures(out, *exam))
    if not outcome.passed and not tutor.conventions:
        outcome.reason += (
            f" The labels show no convention, which takes {LEAST_IN_A_CONVENTION} or more similar messages "
            "labelled alike, and is surer with sixty."
        )
    return outcome


def _readable(corrections: Sequence[Label], manifest: Manifest) -> dict[str, dict[str, bool]]:
    """Marks by the text that the model reads, so that no twin of a held-out message is learnt."""
    labels: dict[str, dict[str, bool]] = {}
    for text, label in zip(messages.texts_of(label.message for label in corrections), corrections, strict=True):
        if text and identify(text) in manifest.languages:
            labels.setdefault(text, {}).update(label.marks)
    if len(labels) < LEAST_LABELS:
        raise SaywhyError(
            f"Too few labels: a retrain needs {LEAST_LABELS} labelled messages, and only {len(labels)} of the "
            f"{len(corrections)} differ from each other and are in a language that the model reads."
        )
    return labels


def _to_rehearse(
    network: Network, judged: Sequence[str], barred: set[str], report: Callable[[float], None]
) -> tuple[Seen, Seen]:
    """The written messages, and those with the judged ones."""
    written = [text for text in dict.fromkeys(messages.rehearsal_texts()) if text not in barred]
    texts = [text for text in dict.fromkeys(written + messages.texts_of(judged)) if text not in barred]
    seen = see(network, texts, report)
    return seen.take(np.arange(len(written))), seen


def _figures(
    bundle: Path, held: Seen, signs: Array, tested: Seen, records: Sequence[Record], likeness: Array
) -> gate.Figures:
    """Of the bundle as it would be served."""
    classifier = load_classifier(bundle)
    thresholds = classifier.manifest.thresholds
    logits = targets.logit(classifier.probabilities([*held.texts, *tested.texts]))
    is_wrong = targets.demands_of(signs, thresholds).is_wrong(logits[: len(signs)])
    return gate.figures(~is_wrong, logits[len(signs) :], records, likeness, thresholds["balanced"])
