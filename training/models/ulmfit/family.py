"""Run ULMFiT's three stages with the shared training loop."""

import logging
import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import keras
import numpy as np

from saywhy.classifier.networks.builders import build_network
from saywhy.classifier.networks.keras_model import KerasModel
from saywhy.classifier.networks.ulmfit import Shape
from saywhy.classifier.tokens import Tokens
from saywhy.errors import SaywhyError
from training.fit.checkpoints import History
from training.fit.fitting import Stage, fit, soft_loss
from training.models import vocabulary
from training.models.job import TrainingJob, fit_examples
from training.models.ulmfit import schedule
from training.models.ulmfit.graph import graph
from training.models.ulmfit.language import Language, token_rows, windows
from training.models.ulmfit.options import SIZES, Options
from training.models.ulmfit.pretraining_network import LanguageModel

__all__ = ["build", "graph", "train"]

LANGUAGE_DROPOUT_SCALE = 0.5
_MOST_VALIDATION_TEXTS = 1000

log = logging.getLogger(__name__)


def build(job: TrainingJob) -> KerasModel:
    options = Options.among(job.options)
    size = SIZES[options.size]
    saved = Language.load(options.language_model) if options.language_model else None
    if not saved and len(job.unlabelled) < 2 and options.pretrain_epochs != 0:
        raise SaywhyError(
            "ulmfit pretrains on text: give --unlabelled FILE or --language-model FILE, or --pretrain-epochs 0"
        )
    if options.adapt_epochs:
        tokens = _vocabulary(job.training.texts, job)
    else:
        tokens = saved.tokens if saved else _vocabulary(job.unlabelled.texts or job.training.texts, job)
    embedding, hidden = saved.widths if saved else (size.embedding, size.hidden)
    shape = Shape(tokens.size, embedding, hidden)
    architecture = {"kind": "ulmfit", "dropout_scale": job.recipe.dropout, **shape._asdict()}
    network = build_network(architecture, len(job.training.outputs))
    return KerasModel(tokens, architecture, job.training.outputs, network)


def train(model: KerasModel, job: TrainingJob) -> History:
    options = Options.among(job.options)
    language = _pretrained(job, options)
    if options.adapt_epochs:
        phases = schedule.adaptation(options.adapt_epochs)
        held_out = job.validation.texts[:_MOST_VALIDATION_TEXTS]
        language = _learn(model.tokens, language, job.training.texts, held_out, phases, job)
        if options.save_language_models:
            language.save(options.save_language_models / "adapted.npz")
    if language:
        _load_encoder(model.network.encoder, language)

    loss = soft_loss(job.training.targets if job.recipe.balance else None)
    history = History()
    for phase in schedule.unfreezing(job.recipe.rate, job.recipe.epochs):
        part = fit_examples(model, _stage(model.network, phase, loss, job.patience), job)
        history = History(
            history.training + part.training, history.validation + part.validation, history.seconds + part.seconds
        )
    return history


def _vocabulary(texts: Sequence[str], job: TrainingJob) -> Tokens:
    return vocabulary.from_texts(texts, job.recipe.vocabulary or SIZES[Options.among(job.options).size].vocabulary)


def _pretrained(job: TrainingJob, options: Options) -> Language | None:
    if options.language_model:
        return Language.load(options.language_model)
    if options.pretrain_epochs == 0:
        return None
    phases = schedule.pretraining(options.pretrain_epochs or SIZES[options.size].pretrain_epochs)
    texts = job.unlabelled.take(np.random.default_rng(job.run.seed).permutation(len(job.unlabelled))).texts
    tenth = math.ceil(len(texts) / 10)
    language = _learn(_vocabulary(job.unlabelled.texts, job), None, texts[tenth:], texts[:tenth], phases, job)
    if options.save_language_models:
        language.save(options.save_language_models / "pretrained.npz")
    return language


def _learn(
    tokens: Tokens,
    start: Language | None,
    texts: Sequence[str],
    held_out: Sequence[str],
    phases: Sequence[schedule.Phase],
    job: TrainingJob,
) -> Language:
    """Train a language model for `tokens`, from `start` or from random weights."""
    size = SIZES[Options.among(job.options).size]
    widths = start.widths if start else (size.embedding, size.hidden)
    network = LanguageModel(Shape(tokens.size, *widths), LANGUAGE_DROPOUT_SCALE)
    if start:
        start = start.with_vocabulary(tokens)
        _load_encoder(network.encoder, start)
        network.bias.assign(start.bias)
    batches = partial(windows, token_rows(tokens, texts), size.window, size.batch_size)
    validation = windows(token_rows(tokens, held_out), size.window, size.batch_size, 0)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    for phase in phases:
        history = fit(network, _stage(network, phase, loss), batches, validation, job.run)
        log.info("%s: perplexity %.1f on held-out text", phase.name, math.exp(history.validation[-1]))
    table, *lstms = (weight.numpy() for weight in network.encoder.weights)
    return Language(tokens, table, network.bias.numpy(), lstms)


def _load_encoder(encoder: Any, language: Language) -> None:
    encoder.set_weights([language.table, *language.lstms])


def _stage(network: Any, phase: schedule.Phase, loss: Any, patience: int | None = None) -> Stage:
    """Freeze the layers that this phase does not train, and return its `Stage`."""
    groups = network.layer_groups()
    for group, rate in zip(groups, phase.rates(len(groups)), strict=True):
        for variable in group:
            variable.trainable = rate > 0
    return Stage(phase.name, phase.epochs, partial(schedule.OneCycleAdamW, phase, groups), loss, patience)
