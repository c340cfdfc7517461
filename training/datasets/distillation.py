"""Distillation: use the probabilities of trained bundles, the teachers, as targets for a smaller model."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from saywhy.classifier.bundle import read_manifest
from saywhy.classifier.networks.keras_model import restore
from saywhy.classifier.runtime import Classifier
from saywhy.errors import SaywhyError
from saywhy.service.files import atomic_write
from training.datasets.examples import Examples

_LABEL_SHARE = 0.5
"""The label's share of a target that has both a label and a teacher's answer."""

log = logging.getLogger(__name__)


def with_teacher_targets(examples: Examples, teachers: Sequence[Path], store: Path) -> Examples:
    """Return the examples with the teachers' mean answer mixed into their targets.

    Examples with no target are dropped, and so are those of a split other than `train`. The answers are cached in the
    folder `store`, so that a resumed run does not compute them again.
    """
    for teacher in teachers:
        if (outputs := read_manifest(teacher).outputs) != examples.outputs:
            raise SaywhyError(
                f"the teacher in {teacher} answers {', '.join(outputs)}, and the labels {', '.join(examples.outputs)}"
            )
    examples = examples.take(row for row, record in enumerate(examples.records) if record.split in (None, "train"))
    answers = np.ma.masked_invalid([_answers(teacher, examples, store) for teacher in teachers]).mean(axis=0)
    both = np.ma.stack([np.ma.masked_invalid(examples.targets), answers])
    targets = np.ma.filled(np.ma.average(both, 0, [_LABEL_SHARE, 1 - _LABEL_SHARE]), np.nan).astype(np.float32)
    known = np.flatnonzero(np.isfinite(targets).any(axis=1))
    if unread := len(examples) - len(known):
        log.warning("%s unlabelled texts are left out: no teacher was trained on their `lang`", f"{unread:,}")
    return replace(examples, targets=targets).take(known)


def _answers(teacher: Path, examples: Examples, store: Path) -> NDArray[np.float64]:
    """Return a teacher's probabilities. If it was trained on one language, records in other languages get NaN."""
    manifest = read_manifest(teacher)
    language = manifest.training.get("language")
    rows = [row for row, record in enumerate(examples.records) if language in (None, record.lang)]
    texts = [examples.texts[row] for row in rows]
    kept = store / f"{manifest.checksum[:16]}-{hashlib.sha256(repr(texts).encode()).hexdigest()[:16]}.npy"
    if not kept.exists():
        log.info("%s is reading %s texts", manifest.name, f"{len(texts):,}")
        store.mkdir(parents=True, exist_ok=True)
        # A teacher runs in Keras, because it is too large to be fast without the run's GPU and precision.
        probabilities = Classifier(manifest, restore(teacher)).probabilities(texts)
        with atomic_write(kept) as file:
            np.save(file, probabilities)
    answers = np.full(examples.targets.shape, np.nan)
    answers[rows] = np.load(kept)
    return answers
