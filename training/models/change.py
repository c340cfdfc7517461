"""Train the change model and the padding detector on the embeddings of an encoder that stays as it is."""

import random
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from saywhy.classifier.change_features import VERSION
from saywhy.classifier.networks.change import NO_WORD, change_network, padding_network
from saywhy.core.message import parse
from saywhy.core.model_input import model_input
from saywhy.core.padding import body_sentences, with_body
from training.corpus.records import Record
from training.datasets.padding import PADDED, copies_with_sentences
from training.datasets.pairs import Labelled, Pairs, pairs_of
from training.fit.fitting import Batch, Run, Stage, fit, soft_loss, warm_adamw
from training.models.catalogue import Recipe

Array = NDArray[Any]
Embed = Callable[[Sequence[str]], Array]

_WEIGHT_DECAY = 0.1
_COMMITS_FOR_A_PADDED_COPY = 8
_PADDING_EPOCHS, _PADDING_RATE = 8, 1e-3


def train_change_model(
    commits: Sequence[Labelled], sentences: Sequence[Record], embed: Embed, recipe: Recipe, run: Run
) -> dict[str, Array]:
    """Return the weights that `classifier.change_model.ChangeModel` serves."""
    keras.utils.set_random_seed(run.seed)
    embeddings = embed([commit.text for commit in commits])
    # Each epoch pairs the messages with other wrong diffs.
    pairs = lru_cache(1)(lambda seed: pairs_of(commits, seed))
    first = pairs(run.seed * 1000)
    scales = {"embedding": _scale(embeddings), "counts": _scale(first.counts)}
    embeddings = _standardised(embeddings, scales["embedding"])

    def batches(seed: int) -> list[Batch]:
        epoch = pairs(seed)
        epoch = epoch._replace(counts=_standardised(epoch.counts, scales["counts"]))
        return [_batch(epoch, embeddings, rows) for rows in _shuffled(len(epoch.commits), recipe.batch_size, seed)]

    network = change_network(embeddings.shape[1], first.counts.shape[1], dropout=recipe.dropout)
    fit(network, Stage("change", recipe.epochs, warm_adamw(recipe.rate, _WEIGHT_DECAY), soft_loss()), batches, [], run)

    texts, is_padded = _padding_examples([commit.record for commit in commits], sentences, run.seed)
    detector = _padding_detector(_standardised(embed(texts), scales["embedding"]), is_padded, recipe.batch_size, run)

    weights = {"features": np.array([VERSION]), **_word_vectors(network)}
    for name, (mean, deviation) in scales.items():
        weights |= {f"{name}/mean": mean, f"{name}/deviation": deviation}
    for layer in (*network.layers, *detector.layers):
        if isinstance(layer, keras.layers.Dense):
            weights |= {f"{layer.name}/kernel": layer.kernel.numpy(), f"{layer.name}/bias": layer.bias.numpy()}
    return weights


def _batch(pairs: Pairs, embeddings: Array, rows: Array) -> Batch:
    inputs = {"embedding": embeddings[pairs.commits[rows]], "counts": pairs.counts[rows], "words": pairs.words[rows]}
    return inputs, pairs.targets[rows]


def _padding_examples(records: Sequence[Record], sentences: Sequence[Record], seed: int) -> tuple[list[str], Array]:
    """Return texts and whether each has padding: real messages, copies with a sentence added, and single sentences."""
    count = len(records) // _COMMITS_FOR_A_PADDED_COPY
    examples = {model_input(parse(record.message)): False for record in records}
    copies = copies_with_sentences(records, sentences, count, seed)
    examples |= {model_input(parse(copy.message)): copy.extra.get(PADDED, False) for copy in copies}
    # The judge searches a body by reading each of its sentences alone.
    draw, explained = random.Random(seed), [parse(record.message) for record in records if record.why in (2, 3)]
    long = [(message, parts) for message in explained if len(parts := body_sentences(message)) > 1]
    for message, parts in draw.sample(long, min(len(long), count // 4)):
        examples[with_body(message, [draw.choice(parts)])] = False
    return list(examples), np.array(list(examples.values()), np.float32)[:, None]


def _padding_detector(embeddings: Array, targets: Array, batch_size: int, run: Run) -> Any:
    def batches(seed: int) -> list[Batch]:
        return [(embeddings[rows], targets[rows]) for rows in _shuffled(len(targets), batch_size, seed)]

    network = padding_network(embeddings.shape[1])
    fit(network, Stage("padding", _PADDING_EPOCHS, warm_adamw(_PADDING_RATE), soft_loss()), batches, [], run)
    return network


def _word_vectors(network: Any) -> dict[str, Array]:
    """Return the table of word vectors as int8, with a scale for each column."""
    table = network.get_layer("vectors").embeddings.numpy()[:NO_WORD]
    scale = np.abs(table).max(axis=0) / np.float32(127)
    return {"words": np.rint(table / scale).astype(np.int8), "words/scale": scale}


def _shuffled(count: int, batch_size: int, seed: int) -> list[Array]:
    return np.array_split(np.random.default_rng(seed).permutation(count), -(-count // batch_size))


def _scale(values: Array) -> tuple[Array, Array]:
    return values.mean(axis=0), values.std(axis=0) + np.float32(0.01)


def _standardised(values: Array, scale: tuple[Array, Array]) -> Array:
    standardised: Array = (values - scale[0]) / scale[1]
    return standardised
