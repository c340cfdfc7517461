"""Split labelled files into training and validation examples."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from saywhy.errors import SaywhyError
from training.corpus.records import Record, read_records
from training.datasets.augment import augmented
from training.datasets.examples import Examples, to_examples
from training.evaluation import metrics


def read_examples(
    data: Sequence[str | Path],
    validation: Sequence[str | Path] = (),
    *,
    holdout: float = 0.2,
    limit: int | None = None,
    language: str | None = None,
    seed: int = 0,
) -> tuple[Examples, Examples]:
    """Return the training and the validation examples. Records whose `split` is `test` are in neither."""
    records = _read(data, language)
    training = to_examples(record for record in records if record.split in (None, "train"))
    if limit:
        training, _ = training.split(limit, seed)
    if validation:
        held = [record for record in _read(validation, language) if record.split in (None, "validation")]
    else:
        held = [record for record in records if record.split == "validation"]
    if validation or held:
        validating = to_examples(held, training.outputs)
    else:
        validating, training = training.split(round(len(training) * holdout), seed)
    for name, examples in (("training", training), ("validation", validating)):
        if len(np.unique(metrics.truths(examples)[metrics.answerable(examples)])) < 2:
            kinds = "messages that say what and why, and others" if examples.has_marks else "two classes at least"
            raise SaywhyError(f"the {len(examples)} {name} examples are too few or all alike: they need {kinds}")
    return training, validating


def with_copies(examples: Examples, copies: int, seed: int) -> Examples:
    """Return the examples together with `copies` noisy copies of each."""
    noisy = (replace(examples, texts=augmented(examples.texts, seed * 1000 + copy)) for copy in range(copies))
    return sum(noisy, examples)


def _read(paths: Sequence[str | Path], language: str | None) -> list[Record]:
    records = [record for path in paths for record in read_records(path)]
    if language and not (records := [record for record in records if record.lang == language.lower()]):
        raise SaywhyError(f"no record of {', '.join(map(str, paths))} has the `lang` {language!r}")
    return records
