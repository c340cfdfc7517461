"""The degradation test measures what a model loses as its training set shrinks. Each run is saved when it ends."""

import gc
import hashlib
import logging
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean, stdev
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np

from saywhy.classifier.runtime import calibrated
from saywhy.errors import SaywhyError
from saywhy.service.files import atomic_write
from training.datasets.examples import Examples
from training.datasets.splits import with_copies
from training.evaluation import metrics
from training.evaluation.report import losses

if TYPE_CHECKING:
    from training.models.job import TrainingJob

RESULTS = "degradation.json"
FORMAT = 1
MOST_VALIDATION_EXAMPLES = 1000
"""A test of learning from little data should not use a large validation set for early stopping and calibration."""

log = logging.getLogger(__name__)


class RunMetrics(msgspec.Struct):
    loss: float
    accuracy: float
    macro_f1: float


class Trial(msgspec.Struct):
    examples: int
    seed: int
    seconds: float
    outcome: RunMetrics | None
    """The result, or None if the run failed."""


class Series(msgspec.Struct):
    settings: str
    """A digest of the data and the options that its trials share."""
    trials: list[Trial] = []


class Results(msgspec.Struct):
    test: str
    """A digest of the examples that every series is scored on."""
    series: dict[str, Series] = {}
    format: int = FORMAT


class SizeMeans(NamedTuple):
    """The means over the successful runs of one size. They are None if all runs failed."""

    model: str
    examples: int
    runs: int
    failed: int
    loss: float | None = None
    accuracy: float | None = None
    deviation: float | None = None
    """The standard deviation of the accuracy."""
    macro_f1: float | None = None
    degradation: float | None = None
    """The accuracy lost, as a share of that at the largest size."""


class Study:
    """The results in one folder: any number of models, on one test set."""

    def __init__(self, folder: Path, test: Examples) -> None:
        self.path, self.test = folder / RESULTS, test
        self.digest = hashlib.sha256(repr(test.texts).encode() + test.targets.tobytes()).hexdigest()[:16]
        self._save(self._load())

    def run(self, job: "TrainingJob", settings: str, sizes: Sequence[int], runs: int, copies: int) -> None:
        """Make the runs that the folder lacks.

        They go seed by seed, so that an interrupted test has runs of every size.
        """
        name = f"{job.name}, --augment {copies}" if copies else job.name
        series = self._load().series.get(name, Series(settings))
        if series.settings != settings:
            raise SaywhyError(f"{self.path} has runs of {name} with other data or options; give another --out")
        job = replace(job, validation=job.validation.split(MOST_VALIDATION_EXAMPLES, job.run.seed)[0])
        for seed in range(job.run.seed, job.run.seed + runs):
            for size in sizes:
                if not any((trial.examples, trial.seed) == (size, seed) for trial in series.trials):
                    log.info("%s on %s examples, seed %d", name, f"{size:,}", seed)
                    series.trials.append(self._trial(job, size, seed, copies))
                    results = self._load()
                    results.series[name] = series
                    self._save(results)

    def rows(self) -> list[SizeMeans]:
        return [row for name, series in self._load().series.items() for row in summary(name, series.trials)]

    def _trial(self, job: "TrainingJob", size: int, seed: int, copies: int) -> Trial:
        from training.export.calibration import calibrate
        from training.fit.fitting import TrainingFailed
        from training.fit.trainer import train

        started = time.monotonic()
        sample = with_copies(job.training.split(size, seed)[0], copies, seed)
        try:
            model, _ = train(replace(job, training=sample, run=replace(job.run, seed=seed)))
        except TrainingFailed as failure:
            log.warning("%s", failure)
            outcome = None
        else:
            # Calibrate as an export would. Otherwise a model trained with class weights predicts the rare class too
            # often.
            calibration = calibrate(model.logits(job.validation.texts), job.validation.targets)
            outcome = self._outcome(calibrated(model.logits(self.test.texts), calibration))
        # Keras models and their traced graphs are large, and form reference cycles.
        gc.collect()
        return Trial(size, seed, round(time.monotonic() - started, 1), outcome)

    def _outcome(self, probabilities: np.typing.NDArray[np.float64]) -> RunMetrics:
        known = metrics.answerable(self.test)
        answers = metrics.answers(probabilities, self.test.outputs)
        figures = metrics.figures(metrics.truths(self.test)[known], answers[known])
        return RunMetrics(float(np.nanmean(losses(self.test, probabilities))), figures["accuracy"], figures["macro_f1"])

    def _load(self) -> Results:
        if not self.path.exists():
            return Results(self.digest)
        try:
            results = msgspec.json.decode(self.path.read_bytes(), type=Results)
        except msgspec.DecodeError as error:
            raise SaywhyError(f"{self.path} is damaged: {error}") from None
        if results.format > FORMAT:
            raise SaywhyError(f"{self.path} was written by a later version of saywhy; upgrade it")
        if results.test != self.digest:
            raise SaywhyError(f"{self.path} has runs that were scored on other examples; give another --out")
        return results

    def _save(self, results: Results) -> None:
        with atomic_write(self.path) as file:
            file.write(msgspec.json.format(msgspec.json.encode(results)))


def summary(name: str, trials: Sequence[Trial]) -> list[SizeMeans]:
    by_size = defaultdict(list)
    for trial in sorted(trials, key=lambda trial: -trial.examples):
        by_size[trial.examples].append(trial.outcome)
    rows: list[SizeMeans] = []
    for size, tried in by_size.items():
        outcomes = [outcome for outcome in tried if outcome]
        row = SizeMeans(name, size, len(tried), len(tried) - len(outcomes))
        if accuracies := [outcome.accuracy for outcome in outcomes]:
            full = rows[0].accuracy if rows else None
            row = row._replace(
                loss=mean(outcome.loss for outcome in outcomes),
                accuracy=mean(accuracies),
                deviation=stdev(accuracies) if len(accuracies) > 1 else None,
                macro_f1=mean(outcome.macro_f1 for outcome in outcomes),
                degradation=1 - mean(accuracies) / full if full else None,
            )
        rows.append(row)
    return rows
