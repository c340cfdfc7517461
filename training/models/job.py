"""The input from which a model family builds and trains a model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from saywhy.classifier.networks.keras_model import KerasModel
from training.datasets.examples import Examples, without_targets
from training.fit.checkpoints import History
from training.fit.fitting import Run, Stage, fit, length_buckets, soft_loss, warm_adamw
from training.models.catalogue import Recipe


@dataclass(frozen=True)
class TrainingJob:
    name: str
    recipe: Recipe
    training: Examples
    validation: Examples
    unlabelled: Examples = field(default_factory=lambda: without_targets([], ()))
    """More text of the same kind, for a vocabulary, a language model or a teacher."""
    run: Run = field(default_factory=Run)
    patience: int = 2
    train_embeddings: bool = False
    options: Mapping[str, Any] = field(default_factory=dict)
    """Settings that only one family has."""
    start: Path | None = None
    """A bundle to continue from, in place of the recipe's pretrained weights."""
    pruned_width: int | None = None
    """How many units to keep in each feed-forward layer of a pretrained encoder."""
    keep: float = 0.0
    """The share of the starting weights in the result, which keeps a model from forgetting its earlier data."""


def fit_examples(model: KerasModel, stage: Stage, job: TrainingJob) -> History:
    """Run one stage of training on the job's labelled examples."""
    size = job.recipe.batch_size
    rows = model.tokens.encode(job.training.texts)
    validation = length_buckets(model.tokens.encode(job.validation.texts), job.validation.targets, size, 0)
    return fit(
        model.network, stage, lambda seed: length_buckets(rows, job.training.targets, size, seed), validation, job.run
    )


def fine_tune(model: KerasModel, job: TrainingJob) -> History:
    """Train a transformer in one stage, with AdamW."""
    recipe = job.recipe
    loss = soft_loss(job.training.targets if recipe.balance else None)
    return fit_examples(model, Stage("classify", recipe.epochs, warm_adamw(recipe.rate), loss, job.patience), job)
