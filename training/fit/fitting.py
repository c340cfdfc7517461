"""The training loop, with early stopping, resumable checkpoints, and smaller steps when memory runs out."""

import logging
import math
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from saywhy.classifier.tokens import padded
from saywhy.errors import SaywhyError
from training.fit.checkpoints import Checkpoint, History

CHECKPOINT_SECONDS = 180
_BATCHES_SORTED_TOGETHER = 50

log = logging.getLogger(__name__)

Batch = tuple[Any, Any]
"""Inputs (an array, or a dict of them) and targets."""


class TrainingFailed(SaywhyError):
    """The run produced no usable model."""


@dataclass(frozen=True)
class Stage:
    name: str
    epochs: int
    optimizer: Callable[[int], Any]
    """A function that makes the optimizer, given the number of steps in the whole stage."""
    loss: Any
    patience: int | None = None
    """Stop after this many epochs with no better validation loss, and keep the best. None runs them all."""


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int
    total: int
    loss: float


@dataclass(frozen=True)
class Run:
    """What all the stages of one run share."""

    seed: int = 0
    checkpoints: Path | None = None
    report: Callable[[Progress], None] = lambda progress: None


def length_buckets(rows: Sequence[Sequence[int]], targets: Any, size: int, seed: int) -> list[Batch]:
    """Return shuffled batches whose rows have similar lengths, so that little work goes into padding."""
    random = np.random.default_rng(seed)
    shuffled, span = random.permutation(len(rows)), size * _BATCHES_SORTED_TOGETHER
    order = [
        row
        for start in range(0, len(rows), span)
        for row in sorted(shuffled[start : start + span], key=lambda row: len(rows[row]))
    ]
    groups = [order[start : start + size] for start in random.permutation(range(0, len(order), size))]
    return [(padded([rows[row] for row in group]), targets[group]) for group in groups]


def warm_adamw(rate: float, weight_decay: float = 0.01) -> Callable[[int], Any]:
    """Use AdamW with clipped gradients. The rate warms up for a tenth of the steps, and then has a cosine decay."""

    def make(steps: int) -> Any:
        warm_up = max(1, steps // 10)
        schedule = keras.optimizers.schedules.CosineDecay(
            rate / warm_up, max(1, steps - warm_up), warmup_target=rate, warmup_steps=warm_up
        )
        optimizer = keras.optimizers.AdamW(schedule, weight_decay=weight_decay, global_clipnorm=1.0)
        optimizer.exclude_from_weight_decay(var_names=["bias", "gamma", "beta"])
        return optimizer

    return make


def soft_loss(balance: Any = None) -> Callable[[Any, Any], Any]:
    """Return the cross-entropy loss for logits and soft targets, which ignores NaN targets.

    If `balance` holds the training targets, the positives and the negatives of each output get equal total weight.
    """
    yes = 0.5
    if balance is not None:
        yes = np.clip(((balance >= 0.5).sum(0) + 1) / (np.isfinite(balance).sum(0) + 2), 0.05, 0.95)
    yes_weight, no_weight = np.float32(0.5 / yes), np.float32(0.5 / (1 - yes))

    def loss(targets: Any, logits: Any) -> Any:
        ops = keras.ops
        unknown = ops.isnan(targets)
        targets = ops.where(unknown, 0.0, targets)
        weights = ops.where(unknown, 0.0, ops.where(targets >= 0.5, yes_weight, no_weight))
        return ops.mean(weights * ops.binary_crossentropy(targets, logits, from_logits=True), axis=-1)

    return loss


def fit(
    network: Any, stage: Stage, batches: Callable[[int], Sequence[Batch]], validation: Sequence[Batch], run: Run
) -> History:
    """Train the trainable weights of `network`. `batches(seed)` returns an epoch, and `validation` may be empty."""
    path = run.checkpoints / f"{stage.name}.npz" if run.checkpoints else None
    state = Checkpoint()
    if path and path.exists():
        state = Checkpoint.load(path)
        log.info("%s: resuming from %s", stage.name, path)
    loop = _Loop(network, stage, run, state, path)
    while not loop.finished:
        epoch = batches(run.seed * 1000 + len(state.history.training))
        try:
            loop.run_epoch(epoch, validation)
        except Exception as error:
            if not _is_out_of_memory(error):
                raise
            loop.halve(max(len(targets) for _, targets in epoch))
    _assign(loop.variables, state.best or state.weights)
    return state.history


class _Loop(keras.callbacks.Callback):  # type: ignore[misc]
    def __init__(self, network: Any, stage: Stage, run: Run, state: Checkpoint, path: Path | None) -> None:
        super().__init__()
        self.network, self.stage, self.run, self.state, self.path = network, stage, run, state, path
        # Frozen weights are not saved, since they never change and can be most of a model. Moving averages and dropout
        # seeds do change.
        frozen = {id(weight) for weight in network.weights if not weight.trainable and weight.ndim > 1}
        self.variables = [variable for variable in network.variables if id(variable) not in frozen]
        self.optimizer: Any = None
        self.saved_at = time.monotonic()

    @property
    def finished(self) -> bool:
        losses = self.state.history.validation
        stale = len(losses) - 1 - int(np.argmin(losses)) if losses else 0
        patience = self.stage.patience
        return len(self.state.history.training) >= self.stage.epochs or bool(patience and stale >= patience)

    def run_epoch(self, epoch: Sequence[Batch], validation: Sequence[Batch]) -> None:
        state, history = self.state, self.state.history
        self.per_epoch, self.timed_at = len(epoch), time.monotonic()
        devices = self.network.distribute_strategy.num_replicas_in_sync
        if self.optimizer is None:
            self._compile()
        steps = [_cut(batch, state.parts, devices) for batch in epoch[state.batch :]]
        self.ends_batch = [part is parts[-1] for parts in steps for part in parts]
        self.weights = [1 / len(parts) for parts in steps for _ in parts]
        if steps:
            data = _dataset([part for parts in steps for part in parts])
            with warnings.catch_warnings():
                # BERT comes with a pooler, which no head here uses.
                warnings.filterwarnings("ignore", "Gradients do not exist for variables .*pooled_dense")
                self.network.fit(data, shuffle=False, verbose=0, callbacks=[self])
        self._remember()
        if validation:
            data = _dataset([part for batch in validation for part in _cut(batch, state.parts, devices)])
            history.validation.append(float(self.network.evaluate(data, verbose=0, return_dict=True)["loss"]))
            if self.stage.patience and history.validation[-1] <= min(history.validation):
                state.best = state.weights
        history.training.append(state.loss / len(epoch))
        state.batch, state.loss = 0, 0.0
        validated = f", on validation {history.validation[-1]:.4f}" if validation else ""
        log.info("%s: epoch %d, loss %.4f%s", self.stage.name, len(history.training), history.training[-1], validated)
        self._save()

    def halve(self, batch_size: int) -> None:
        if self.state.parts >= batch_size:
            raise TrainingFailed("memory ran out even with one example a step; choose a smaller model") from None
        self._remember()
        self.state.parts *= 2
        self.optimizer = None
        log.warning("memory ran out: going on with %d examples a step", math.ceil(batch_size / self.state.parts))

    def on_train_batch_end(self, batch: int, logs: dict[str, Any]) -> None:
        state = self.state
        if not math.isfinite(loss := float(logs["loss"])):
            raise TrainingFailed("the loss is no longer a number; try a lower --rate")
        # Otherwise Keras would report a running mean.
        self.network.reset_metrics()
        state.loss += loss * self.weights[batch]
        if self.ends_batch[batch]:
            state.batch += 1
            total = self.stage.epochs * self.per_epoch
            self.run.report(Progress(self.stage.name, self._batches_done, total, state.loss / state.batch))
            if self.path and time.monotonic() - self.saved_at >= CHECKPOINT_SECONDS:
                self._remember()
                self._save()

    @property
    def _batches_done(self) -> int:
        return len(self.state.history.training) * self.per_epoch + self.state.batch

    def _compile(self) -> None:
        state = self.state
        with self.network.distribute_strategy.scope():
            optimizer = self.stage.optimizer(self.stage.epochs * self.per_epoch * state.parts)
            # XLA would compile again for each sequence length.
            self.network.compile(optimizer, self.stage.loss, jit_compile=False)
            self.network.optimizer.build(self.network.trainable_variables)
        self.optimizer = self.network.optimizer
        _assign(self.variables, state.weights)
        _assign(self.optimizer.variables, state.optimizer)
        optimizer.iterations.assign(self._batches_done * state.parts)

    def _remember(self) -> None:
        self.state.weights = [variable.numpy() for variable in self.variables]
        if self.optimizer is not None and self.path:
            self.state.optimizer = [variable.numpy() for variable in self.optimizer.variables]

    def _save(self) -> None:
        now = time.monotonic()
        self.state.history.seconds += now - self.timed_at
        self.saved_at = self.timed_at = now
        if self.finished:
            self.state.optimizer = []
        if self.path:
            self.state.save(self.path)


def _assign(variables: Sequence[Any], values: Sequence[Any]) -> None:
    if values:
        for variable, value in zip(variables, values, strict=True):
            variable.assign(value)


def _cut(batch: Batch, parts: int, devices: int) -> list[Batch]:
    """Split a batch into parts. Keras needs equally many rows on each device, so a part may repeat a few rows."""
    rows = np.arange(len(batch[1]))
    spans = [np.resize(span, len(span) + -len(span) % devices) for span in np.array_split(rows, parts) if len(span)]
    return [keras.tree.map_structure(lambda array, span=span: array[span], batch) for span in spans]


def _dataset(batches: Sequence[Batch]) -> Any:
    """Return a dataset of serialised batches, since their shapes differ. `from_generator` would slow down malloc."""

    def parse(serialised: Any, like: Any) -> Any:
        return tf.ensure_shape(tf.io.parse_tensor(serialised, like.dtype), [None] * like.ndim)

    columns = keras.tree.map_structure(lambda *arrays: tf.stack(list(map(tf.io.serialize_tensor, arrays))), *batches)
    dataset = tf.data.Dataset.from_tensor_slices(columns)
    return dataset.map(lambda *batch: keras.tree.map_structure(parse, batch, batches[0])).prefetch(2)


def _is_out_of_memory(error: Exception) -> bool:
    return isinstance(error, MemoryError | tf.errors.ResourceExhaustedError)
