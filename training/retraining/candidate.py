"""From a request to a candidate bundle, and the decision on it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from saywhy.classifier import load_classifier
from saywhy.classifier.adapter import Adapter
from saywhy.classifier.bundle import Manifest, write_manifest
from saywhy.classifier.languages import identify
from saywhy.errors import SaywhyError
from saywhy.retraining import LEAST_LABELS, Label, Outcome, Progress, Request
from training.corpus.records import Record
from training.retraining import gate, lessons, messages
from training.retraining.graph import Network
from training.retraining.learning import UNITS, Lesson, learn
from training.retraining.lessons import Array

MOST_UNITS = 8 * UNITS
MOST_EXEMPT = 0.05
"""Of the written messages, the share whose answers a convention may change."""
_MOST_EXEMPT_OF_JUDGED = 0.5
_MARGIN, _LONE_MARGIN = 3.0, 1.0
"""How far past its line a logit is taught to go."""
_ANCHOR_EVERY = 5


class Seen(NamedTuple):
    """Messages as the active model sees them."""

    features: Array
    logits: Array
    """Calibrated."""

    def take(self, rows: Array) -> "Seen":
        return Seen(self.features[rows], self.logits[rows])

    def joined(self, other: "Seen") -> "Seen":
        return Seen(np.vstack([self.features, other.features]), np.vstack([self.logits, other.logits]))


def retrain(request: Request, report: Callable[[Progress], None]) -> Outcome:
    def stage(name: str, start: float, end: float) -> Callable[[float], None]:
        return lambda done: report(Progress(name, round(start + (end - start) * done, 3)))

    network = Network(Path(request.active))
    manifest = network.manifest
    labels = _readable(request.corrections, manifest)
    records = messages.regression_records()
    tested_texts = messages.texts_of(record.message for record in records)
    unrehearsed = {*labels, *tested_texts}
    groups = [
        list(labels),
        tested_texts,
        *(
            [text for text in dict.fromkeys(texts) if text not in unrehearsed]
            for texts in (messages.rehearsal_texts(), messages.texts_of(request.judged))
        ),
    ]
    labelled, tested, written, judged = _see(network, groups, stage("Reading the messages", 0.1, 0.6))

    signs = lessons.signs_of(list(labels.values()), labelled.logits)
    demands = lessons.demands_of(signs, manifest.thresholds)
    is_wrong = demands.unmet(labelled.logits).any(axis=1)
    is_held = lessons.held_out(list(labels), is_wrong)
    if not is_wrong[~is_held].any():
        agreed = f"{(~is_wrong).sum()} of the {len(labels)} labelled messages"
        return Outcome(False, f"There is nothing to learn: the active model already agrees on {agreed}.")

    tutor = _Tutor(network, written, labelled.take(~is_held), demands.take(~is_held))
    unmoved = tutor.unlike(written, MOST_EXEMPT).joined(tutor.unlike(judged, _MOST_EXEMPT_OF_JUDGED))
    is_anchor = np.arange(len(unmoved.logits)) % _ANCHOR_EVERY == 0
    adapter = tutor.teach(unmoved.take(~is_anchor), stage("Learning", 0.6, 0.9))

    stage("Testing the candidate", 0.9, 1)(0)
    anchors = tutor.unlike(unmoved.take(is_anchor), 1 - 1 / _ANCHOR_EVERY)
    thresholds = gate.recalibrated(manifest.thresholds, anchors.logits, tutor.logits_with(adapter, anchors))
    training = {"retrained_from": manifest.name, "labels": int((~is_held).sum()), "rehearsed": int((~is_anchor).sum())}
    out = Path(request.out)
    network.write(out, adapter)
    write_manifest(out, manifest._replace(model=request.name, thresholds=thresholds, scores={}, training=training))

    is_tested = ~tutor.is_like(tested, MOST_EXEMPT)
    held_texts = [text for text, held in zip(labels, is_held, strict=True) if held]
    records = [record for record, kept in zip(records, is_tested, strict=True) if kept]
    before, after = (_figures(folder, held_texts, signs[is_held], records) for folder in (Path(request.active), out))
    return gate.decide(before, after, len(held_texts))


class _Tutor:
    """Knows the corrections that may be learnt from, and which messages are like them."""

    def __init__(self, network: Network, written: Seen, labelled: Seen, demands: lessons.Demands) -> None:
        self._network, self._labelled, self._demands = network, labelled, demands
        self._mean, self._spread = written.features.mean(axis=0), written.features.std(axis=0) + 1e-6
        self._slopes = np.array(network.manifest.calibration, np.float32)[:, 0]
        is_wrong = demands.unmet(labelled.logits).any(axis=1)
        is_conventional = lessons.in_a_convention(self._standard(labelled), demands.signs, is_wrong)
        self._is_moved = is_wrong | is_conventional
        self._is_conventional = is_conventional[self._is_moved]
        self._moved = labelled.take(self._is_moved)

    def is_like(self, seen: Seen, most: float) -> Array:
        return lessons.meant_to_change(self._closeness(seen), most)

    def unlike(self, seen: Seen, most: float) -> Seen:
        """Rehearsing the old answers on a convention's own kind would teach its opposite."""
        return seen.take(~self.is_like(seen, most)) if len(seen.logits) else seen

    def teach(self, rehearsed: Seen, report: Callable[[float], None]) -> Adapter:
        """The active model's adapter, with new units."""
        moved, kept = self._moved, self._labelled.take(~self._is_moved).joined(rehearsed)
        kept = kept.take(np.argsort(-self._closeness(kept)))
        old = self._most_used_units(moved.joined(kept))
        signs, lines = self._demands.take(self._is_moved)
        goals = lines + signs * np.where(self._is_conventional, _MARGIN, _LONE_MARGIN)[:, None]
        directions = np.where(signs * (moved.logits - goals) < 0, signs, 0)
        lesson = Lesson(
            self._standard(moved),
            np.where(directions, goals, moved.logits) - self.logits_with(old, moved),
            directions,
            self._is_conventional,
            self._standard(kept),
            kept.logits - self.logits_with(old, kept),
        )
        kernel, bias, output = learn(lesson, report)
        # In the graph, the units take raw features and add to raw logits.
        kernel = kernel / self._spread[:, None]
        return Adapter(
            old.layers,
            np.hstack([old.kernel, kernel]),
            np.hstack([old.bias, bias - self._mean @ kernel]),
            np.vstack([old.output, output / self._slopes]),
        )

    def logits_with(self, adapter: Adapter, seen: Seen) -> Array:
        active = self._network.adapter
        shifts = adapter.shifts(seen.features) - (active.shifts(seen.features) if active else 0)
        logits: Array = seen.logits + shifts * self._slopes
        return logits

    def _most_used_units(self, seen: Seen) -> Adapter:
        """Room for the new units, so that a model retrained every week does not grow for ever."""
        width, marks = seen.features.shape[1], seen.logits.shape[1]
        empty = (np.zeros(shape, np.float32) for shape in ((width, 0), (0,), (0, marks)))
        old = self._network.adapter or Adapter(self._network.layers, *empty)
        use = old.activations(seen.features).max(axis=0) * np.abs(old.output).max(axis=1)
        units = np.argsort(-use)[: MOST_UNITS - UNITS]
        return Adapter(old.layers, old.kernel[:, units], old.bias[units], old.output[units])

    def _closeness(self, seen: Seen) -> Array:
        return lessons.closeness(self._standard(seen), self._standard(self._moved), self._is_conventional)

    def _standard(self, seen: Seen) -> Array:
        features: Array = (seen.features - self._mean) / self._spread
        return features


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


def _see(network: Network, groups: Sequence[Sequence[str]], report: Callable[[float], None]) -> list[Seen]:
    logits, features = network.read([text for group in groups for text in group], report)
    if network.adapter:
        logits = logits + network.adapter.shifts(features)
    ends = np.cumsum([len(group) for group in groups])[:-1]
    logits = _calibrated(logits, network.manifest)
    return [Seen(*pair) for pair in zip(np.split(features, ends), np.split(logits, ends), strict=True)]


def _figures(bundle: Path, held_texts: list[str], signs: Array, records: Sequence[Record]) -> gate.Figures:
    """Of the bundle as it would be served."""
    classifier = load_classifier(bundle)
    thresholds = classifier.manifest.thresholds
    texts = held_texts + messages.texts_of(record.message for record in records)
    held, tested = np.split(_calibrated(classifier.logits(texts), classifier.manifest), [len(held_texts)])
    return gate.figures(lessons.demands_of(signs, thresholds).unmet(held), tested, records, thresholds["balanced"])


def _calibrated(logits: Array, manifest: Manifest) -> Array:
    slopes, offsets = np.array(manifest.calibration, np.float32).T
    calibrated: Array = logits * slopes + offsets
    return calibrated
