"""Train a candidate bundle from a request, and put it through the gate."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from saywhy.classifier import load_scorer
from saywhy.classifier.bundle import write_manifest
from saywhy.core.assessor import CachingScorer
from saywhy.service.retraining import Outcome, Request, RetrainProgress
from training.retraining import gate, messages
from training.retraining.adapter_trainer import AdapterTrainer, Encoded, encode
from training.retraining.detectors import LEAST_IN_A_CONVENTION, SAME_KIND
from training.retraining.examples import examples_of
from training.retraining.graph import Network
from training.retraining.targets import TEXT, held_out

_KEPT_BACK_EVERY = 5
"""One in this many of the messages to rehearse is kept back, to set the thresholds on."""


def retrain(request: Request, report: Callable[[RetrainProgress], None]) -> Outcome:
    def stage(name: str, start: float, end: float) -> Callable[[float], None]:
        return lambda done: report(RetrainProgress(name, round(start + (end - start) * done, 3)))

    out, network = Path(request.out), Network(Path(request.active))
    manifest, active = network.manifest, CachingScorer(load_scorer(Path(request.active)))
    stage("Reading the labels", 0.02, 0.1)(0)
    examples = examples_of(request.corrections, active, manifest)
    is_right = examples.are_followed_by(active)
    is_held = held_out(examples.texts, ~is_right)
    if is_right[~is_held].all():
        agreed = f"{is_right.sum()} of the {len(is_right)} labelled messages"
        return Outcome(False, f"There is nothing to learn: the active model already agrees on {agreed}.")

    learnt, held = examples.take(~is_held), examples.take(is_held)
    labelled = encode(network, learnt.texts, stage("Reading the labels", 0.1, 0.2), learnt.change_logits)
    records = messages.regression_records()
    tested = encode(network, messages.texts_of(record.message for record in records))
    excluded = {*examples.texts, *tested.texts}
    written, others = _to_rehearse(network, request.judged, excluded, stage("Rehearsing", 0.25, 0.6))
    is_kept_back = np.arange(len(others.texts)) % _KEPT_BACK_EVERY == 0
    trainer = AdapterTrainer(network, written, others.take(~is_kept_back), labelled, learnt.targets)
    trainer.fit(stage("Learning", 0.6, 0.9))

    stage("Testing the candidate", 0.9, 1)(0)
    unrelated = others.take(is_kept_back & (trainer.similarity(others) < SAME_KIND))
    thresholds = gate.recalibrated(manifest.thresholds, unrelated.logits[:, TEXT], trainer.logits(unrelated)[:, TEXT])
    training = {"retrained_from": manifest.name, "labels": len(learnt.texts), "conventions": trainer.conventions}
    network.write(out, trainer.adapter)
    renamed = manifest._replace(model=request.name, scores={}, training=training)
    write_manifest(out, renamed._replace(thresholds=thresholds, has_verdict_shifts=True))

    # The gate tests the candidate as it would be served, from its files.
    before, after = (
        gate.figures(scorer, held.are_followed_by(scorer), records, trainer.similarity(tested))
        for scorer in (active, CachingScorer(load_scorer(out)))
    )
    outcome = gate.decide(before, after)
    if not outcome.passed and not trainer.conventions:
        outcome.reason += (
            f" The labels show no convention, which takes {LEAST_IN_A_CONVENTION} or more similar messages "
            "labelled alike, and is surer with sixty."
        )
    return outcome


def _to_rehearse(
    network: Network, judged: Sequence[str], excluded: set[str], report: Callable[[float], None]
) -> tuple[Encoded, Encoded]:
    """Return the written messages alone, and together with the judged ones."""
    written = [text for text in dict.fromkeys(messages.rehearsal_texts()) if text not in excluded]
    texts = [text for text in dict.fromkeys(written + messages.texts_of(judged)) if text not in excluded]
    encoded = encode(network, texts, report)
    return encoded.take(np.arange(len(written))), encoded
