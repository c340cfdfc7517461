"""Turn corrections into adapter units, one for each convention that they show."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from saywhy.classifier.networks.adapter import Adapter
from training.retraining import detectors, messages
from training.retraining.graph import Network
from training.retraining.targets import WHY, Array, Demands

MOST_UNITS = 256
_MOST_TRIALS = 40
_CLOSER = 0.05
_STRAY = 0.3
"""The likeness from which a message joins a group that is labelled as it is."""
_GENTLER = 2
_MARGIN = 2.0
"""How far past its line a logit is moved."""
_COVERED = 0.9
"""The share of a convention's examples that its shift moves that far."""


class Seen(NamedTuple):
    """Messages as the active model sees them."""

    texts: Array
    features: Array
    logits: Array
    """Calibrated."""

    def take(self, rows: Array) -> "Seen":
        return Seen(*(column[rows] for column in self))


def see(network: Network, texts: Sequence[str], report: Callable[[float], None] = lambda _: None) -> Seen:
    logits, features = network.read(texts, report)
    if network.adapter:
        logits = logits + network.adapter.shifts(features)
    slopes, offsets = np.array(network.manifest.calibration, np.float32).T
    return Seen(np.array(texts, object), features, logits * slopes + offsets)


class AdapterTrainer:
    """Starts from the active model's adapter. `rehearsed` messages are to keep their answers."""

    def __init__(self, network: Network, written: Seen, rehearsed: Seen, labelled: Seen, demands: Demands) -> None:
        self._network, self._labelled, self._demands = network, labelled, demands
        self._slopes = np.array(network.manifest.calibration, np.float32)[:, 0]
        self._mean, self._spread = written.features.mean(axis=0), written.features.std(axis=0) + 1e-6
        self._ordinary = list(written.texts)
        self._likeness = detectors.Likeness(self._standard(written))
        self._examples, self._rehearsed = self._standard(labelled), self._standard(rehearsed)
        self._directions: list[Array] = []
        self.adapter = self._with_room()
        self._logits = self.logits(labelled)

    @property
    def conventions(self) -> int:
        return len(self._directions)

    def logits(self, seen: Seen) -> Array:
        """The candidate's, calibrated."""
        active = self._network.adapter
        shifts = self.adapter.shifts(seen.features) - (active.shifts(seen.features) if active else 0)
        logits: Array = seen.logits + shifts * self._slopes
        return logits

    def likeness(self, seen: Seen) -> Array:
        """To the nearest of the conventions learnt."""
        directions = np.reshape(self._directions, (-1, len(self._mean)))
        nearest: Array = (self._standard(seen) @ directions.T).max(axis=1, initial=0)
        return nearest

    def teach(self, report: Callable[[float], None]) -> None:
        """Close-knit groups with many mistakes are tried first. One too mixed to learn is split into closer ones."""
        labellings = np.unique(self._demands.signs, axis=0, return_inverse=True)[1].ravel()
        groups = [
            self._with_strays(group, labellings == labelling)
            for labelling in np.unique(labellings)
            for group in detectors.kinds(self._examples, np.flatnonzero(labellings == labelling))
        ]
        for trial in range(_MOST_TRIALS):
            is_wrong = self._demands.is_wrong(self._logits)
            groups.sort(key=lambda rows: float(is_wrong[rows].sum()) * detectors.cohesion(self._examples[rows]) ** 2)
            if not groups or not is_wrong[groups[-1]].any():
                return
            report(trial / _MOST_TRIALS)
            if not self._teach_convention(rows := groups.pop()):
                groups += detectors.kinds(self._examples, rows, detectors.cohesion(self._examples[rows]) + _CLOSER)

    def _with_strays(self, rows: Array, labelled_alike: Array) -> Array:
        """Grouping leaves out a convention's oddest wordings, which are those that widen it."""
        is_near = self._examples @ self._likeness.direction(self._examples[rows]) >= _STRAY
        return np.union1d(rows, np.flatnonzero(labelled_alike & is_near))

    def _teach_convention(self, rows: Array) -> bool:
        examples, contradicts = self._examples[rows], self._contradict(rows)
        direction = self._likeness.direction(examples)
        decoys = self._standard(see(self._network, messages.decoys(list(self._labelled.texts[rows]), self._ordinary)))
        if np.median(decoys @ direction) >= detectors.DECOYS_ALIKE:
            return False
        unrelated = np.delete(self._examples, [*rows, *np.flatnonzero(contradicts)], axis=0)
        others = np.vstack([self._rehearsed, unrelated])
        # Rehearsing the old answers on messages of the convention's own kind would teach its opposite.
        others = others[others @ direction < detectors.ALIKE]
        detector = detectors.detector_of(examples, others, decoys, self._examples[contradicts], self._likeness.basis)
        if detector:
            self._add(detector, rows)
            self._directions.append(direction)
        return detector is not None

    def _contradict(self, rows: Array) -> Array:
        """Which labelled messages have the opposite label on a mark that these need changed."""
        needed = self._demands.unmet(self._logits)[rows].any(axis=0) * self._demands.signs[rows[0]]
        opposed: Array = (self._demands.signs * needed < 0).any(axis=1)
        return opposed

    def _add(self, detector: detectors.Detector, rows: Array) -> None:
        demands = self._demands.take(rows)
        shortfall = demands.shortfall(self._logits[rows], _MARGIN)
        # A convention that the model mostly knows has its few mistakes in the tail.
        worst = np.where(demands.unmet(self._logits[rows]), shortfall, 0).max(axis=0)
        shift = demands.signs[0] * np.maximum(np.quantile(shortfall, _COVERED, axis=0), worst * _COVERED) * (worst > 0)
        if shift[WHY] > 0:
            # A near miss then gets the little that `balanced` asks for, and is not said to give a reason.
            detector = detectors.Detector(detector.weights / _GENTLER, detector.bias / _GENTLER)
        self._logits = self._logits + detector.answers(self._examples)[:, None] * shift
        # In the graph, a unit takes raw features and adds to raw logits.
        weights, old = detector.weights / self._spread, self.adapter
        self.adapter = Adapter(
            old.layers,
            np.column_stack([old.kernel, weights]).astype(np.float32),
            np.append(old.bias, detector.bias - self._mean @ weights).astype(np.float32),
            np.vstack([old.output, shift / self._slopes]).astype(np.float32),
        )

    def _with_room(self) -> Adapter:
        """So that weekly retraining does not grow a model for ever, the units that serve fewest labels go."""
        width, marks = len(self._mean), len(self._slopes)
        empty = (np.zeros(shape, np.float32) for shape in ((width, 0), (0,), (0, marks)))
        old = self._network.adapter or Adapter(self._network.layers, *empty)
        served = old.activations(self._labelled.features).sum(axis=0)
        kept = np.argsort(-served, kind="stable")[: MOST_UNITS - _MOST_TRIALS]
        return Adapter(old.layers, old.kernel[:, kept], old.bias[kept], old.output[kept])

    def _standard(self, seen: Seen) -> Array:
        features: Array = (seen.features - self._mean) / self._spread
        return features
