"""Train the change model and the padding detector on the embeddings of an encoder that stays as it is."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from saywhy.classifier.change_features import VERSION
from saywhy.classifier.networks.change import change_network, padding_network
from saywhy.core.message import parse
from saywhy.core.model_input import model_input
from saywhy.core.padding import body_sentences, with_body
from training.corpus.records import Record
from training.datasets.padding import PADDED, copies_with_sentences
from training.datasets.pairs import Labelled, pairs_of
from training.fit.fitting import Batch, Run, Stage, fit, soft_loss, warm_adamw
from training.models.catalogue import Recipe
from training.models.word_scores import FOLDS, fit_word_scores

Array = NDArray[Any]
Embed = Callable[[Sequence[str]], Array]

_WEIGHT_DECAY = 0.1
_MEMBERS = {"verdict": 4, "without_diff": 1, "mismatch": 1, "padding": 1}
"""How many networks, each from another seed, are averaged."""
_COMMITS_FOR_A_PADDED_COPY = 6


def train_change_model(
    commits: Sequence[Labelled], sentences: Sequence[Record], embed: Embed, recipe: Recipe, run: Run
) -> dict[str, Array]:
    """Return the weights that `classifier.change_model.ChangeModel` serves."""
    weights = {"version": np.array([VERSION])}

    def standardised(name: str, values: Array) -> Array:
        """Standardise values. The first values that are given under a name set its mean and deviation."""
        mean = weights.setdefault(f"{name}/mean", values.mean(axis=0))
        scaled: Array = (values - mean) / weights.setdefault(f"{name}/deviation", values.std(axis=0) + np.float32(0.01))
        return scaled

    embeddings = standardised("embedding", embed([commit.text for commit in commits]))
    pairs = pairs_of(commits, run.seed)
    folds = _folds(commits)[pairs.commits]
    has_diff = np.array([[each.has_diff] for each in pairs.features])
    beside, alone = np.where(has_diff, pairs.targets, np.nan), np.where(has_diff, np.nan, pairs.targets)
    columns = [np.array([each.counts for each in pairs.features], np.float32)]
    for name, bags in (("message_words", attrgetter("message_bags")), ("diff_words", attrgetter("diff_bags"))):
        weights[name], scores = fit_word_scores(list(map(bags, pairs.features)), beside, folds)
        columns.append(scores)
    features = standardised("features", np.hstack(columns))

    def inputs(rows: Array) -> tuple[Array, Array]:
        return embeddings[pairs.commits[rows]], features[rows]

    for name, targets in (("verdict", beside[:, :-1]), ("without_diff", alone[:, :-1]), ("mismatch", beside[:, -1:])):
        widths = embeddings.shape[1], features.shape[1], targets.shape[1]
        build = partial(change_network, *widths, recipe.dropout, compares=name == "mismatch")
        weights |= _ensemble(name, build, inputs, targets, recipe, run)

    texts, is_padded = _padding_examples([commit.record for commit in commits], sentences, run.seed)
    padded = standardised("embedding", embed(texts))
    build = partial(padding_network, padded.shape[1], recipe.dropout)
    return weights | _ensemble("padding", build, padded.__getitem__, is_padded, recipe, run)


def _ensemble(
    name: str, build: Callable[[], Any], inputs: Callable[[Array], Any], targets: Array, recipe: Recipe, run: Run
) -> dict[str, Array]:
    """Train the members on the rows that have a target, and stack the weights of their dense layers."""
    known = np.flatnonzero(np.isfinite(targets).any(axis=1))

    def batches(seed: int) -> list[Batch]:
        parts = np.array_split(np.random.default_rng(seed).permutation(known), -(-len(known) // recipe.batch_size))
        return [(inputs(rows), targets[rows]) for rows in parts]

    stacks = defaultdict(list)
    for member in range(_MEMBERS[name]):
        seed = run.seed * 10 + member
        keras.utils.set_random_seed(seed)
        network = build()
        stage = Stage(f"{name} {member + 1}", recipe.epochs, warm_adamw(recipe.rate, _WEIGHT_DECAY), soft_loss())
        fit(network, stage, batches, [], replace(run, seed=seed))
        for layer in network.layers:
            for weight in layer.weights:
                stacks[f"{name}/{layer.name}/{weight.name}"].append(weight.numpy())
    return {key: np.stack(stack) for key, stack in stacks.items()}


def _folds(commits: Sequence[Labelled]) -> Array:
    """Keep each repository in one fold, unless there are too few of them."""
    names, numbers = np.unique([commit.record.repo or "" for commit in commits], return_inverse=True)
    return (numbers if len(names) >= FOLDS else np.arange(len(commits))) % FOLDS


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
