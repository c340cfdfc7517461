"""The model family of pretrained encoders: any backbone that keras-nlp loads, with a dense head."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import keras
import keras_nlp
import numpy as np
from huggingface_hub import snapshot_download

from saywhy.classifier.networks.builders import build_network
from saywhy.classifier.networks.keras_model import KerasModel, restore
from saywhy.classifier.tokens import MAX_TOKENS, Tokens
from saywhy.errors import SaywhyError
from training.datasets.auxiliary import auxiliary_targets, has_auxiliary_targets
from training.export.graph import Graph
from training.export.traced_graph import traced_graph
from training.export.transformer_graph import FUSED_BACKBONES, pretrained_graph
from training.fit.checkpoints import History
from training.models import vocabulary
from training.models.job import TrainingJob, fine_tune
from training.models.pruning import with_pruned_units

_FILES = ["*.json", "vocab.txt", "model*.safetensors", "model*.weights.h5", "assets/tokenizer/*"]


def build(job: TrainingJob) -> KerasModel:
    model = _trained(job.start, job) if job.start else _untrained(job)
    return with_pruned_units(model, job.pruned_width, job.training.texts) if job.pruned_width else model


def _trained(bundle: Path, job: TrainingJob) -> KerasModel:
    model = restore(bundle, dither=np.random.default_rng(job.run.seed))
    if "backbone" not in (layer.name for layer in model.network.layers):
        raise SaywhyError(f"--start takes a pretrained encoder that `saywhy train` exported, and {bundle} is not one")
    if model.outputs != job.training.outputs:
        raise SaywhyError(f"the model in {bundle} answers {', '.join(model.outputs)}, and the labels do not")
    return model


def _untrained(job: TrainingJob) -> KerasModel:
    recipe = job.recipe
    source, tokens = _load(recipe.source)
    config = {key: value for key, value in source.get_config().items() if key not in ("name", "trainable", "dtype")}
    changes = {"dropout": recipe.inner_dropout, "max_sequence_length": tokens.max_tokens}
    config |= {key: value for key, value in changes.items() if key in config}
    kept: Any = slice(None)
    if recipe.vocabulary:
        tokens, kept = vocabulary.pruned(tokens, job.training.texts + job.unlabelled.texts, recipe.vocabulary)
        config["vocabulary_size"] = len(kept)
    architecture = {
        "kind": "pretrained",
        "backbone": type(source).__name__,
        "config": config,
        "pooling": recipe.pooling,
        "dropout": recipe.dropout,
    }
    network = build_network(architecture, len(job.training.outputs))
    for weight, pretrained in zip(network.get_layer("backbone").weights, source.weights, strict=True):
        # Only two tables differ in size: the token embeddings and the position embeddings.
        rows = kept if pretrained is source.token_embedding.embeddings else slice(weight.shape[0])
        weight.assign(pretrained.numpy()[rows])
    return KerasModel(tokens, architecture, job.training.outputs, network, recipe.source)


def train(model: KerasModel, job: TrainingJob) -> History:
    # Freezing the embeddings keeps words that training never sees close to their synonyms and translations that it does
    # see.
    model.network.get_layer("backbone").token_embedding.trainable = job.train_embeddings
    before = [(weight, weight.numpy()) for weight in model.network.trainable_weights] if job.keep else []
    history = _fine_tune(model, job)
    for weight, start in before:
        weight.assign(job.keep * start + (1 - job.keep) * weight.numpy())
    return history


def _fine_tune(model: KerasModel, job: TrainingJob) -> History:
    if not (job.training.has_marks and has_auxiliary_targets(job.training.records)):
        return fine_tune(model, job)
    training, validation = (
        replace(examples, targets=np.hstack([examples.targets, auxiliary_targets(examples.records)]))
        for examples in (job.training, job.validation)
    )
    # The auxiliary outputs shape the encoder, and are then dropped.
    head = model.network.get_layer("head")
    width = training.targets.shape[1] - len(model.outputs)
    auxiliary = keras.layers.Dense(width, kernel_initializer="zeros", dtype="float32")(head.input)
    network = keras.Model(model.network.input, keras.ops.concatenate([head.output, auxiliary], axis=-1))
    return fine_tune(replace(model, network=network), replace(job, training=training, validation=validation))


def graph(model: KerasModel, writer: Graph) -> str:
    fused = model.architecture["backbone"] in FUSED_BACKBONES
    return (pretrained_graph if fused else traced_graph)(model, writer)


def _load(source: str) -> tuple[Any, Tokens]:
    try:
        place = source
        if source.startswith("hf://"):
            place = snapshot_download(source.removeprefix("hf://"), allow_patterns=_FILES)
        backbone = keras_nlp.models.Backbone.from_preset(place)
        if not {"token_ids", "padding_mask"} <= set(backbone.input) <= {"token_ids", "padding_mask", "segment_ids"}:
            raise ValueError(f"{type(backbone).__name__} is not a text encoder")
        length = min(MAX_TOKENS, getattr(backbone, "max_sequence_length", MAX_TOKENS))
        return backbone, Tokens(_tokenizer(place), length)
    # The errors of the hubs' clients and of keras-nlp's converters have no more specific base class.
    except Exception as error:
        reason = str(error).strip().partition("\n")[0][:300] or type(error).__name__
        raise SaywhyError(f"cannot load the pretrained model {source}: {reason}") from error


def _tokenizer(place: str) -> str:
    """Return Hugging Face's `tokenizer.json`, or else a tokenizer made from a WordPiece vocabulary."""
    file = Path(place, "tokenizer.json")
    if file.is_file() and "model" in json.loads(definition := file.read_text(encoding="utf-8")):
        return definition
    if (file := Path(place, "vocab.txt")).is_file():
        settings = Path(place, "tokenizer_config.json")
        lowercase = json.loads(settings.read_bytes()).get("do_lower_case", True) if settings.is_file() else True
        pieces = file.read_text(encoding="utf-8").removesuffix("\n").split("\n")
    else:
        tokenizer = keras_nlp.tokenizers.Tokenizer.from_preset(place)
        if not isinstance(tokenizer, keras_nlp.tokenizers.WordPieceTokenizer):
            raise ValueError("it has no tokenizer.json in Hugging Face's format")
        pieces, lowercase = list(tokenizer.get_vocabulary()), tokenizer.lowercase
    return vocabulary.word_pieces(pieces, lowercase=lowercase, strip_accents=lowercase).definition
