"""Train the change model and the padding detector on the embeddings of an encoder that stays as it is."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from saywhy.classifier.change_features import VERSION, Bags
from saywhy.classifier.change_model import ChangeModel
from saywhy.classifier.networks.change import change_network, padding_network, screen_network
from saywhy.core.message import parse
from saywhy.core.model_input import model_input
from saywhy.core.padding import body_sentences, with_body
from training.corpus.records import Record
from training.datasets.padding import PADDED, copies_with_sentences
from training.datasets.pairs import WORD_TARGETS, Kind, Labelled, Pairs, pairs_of
from training.fit.fitting import Batch, Run, Stage, fit, soft_loss, warm_adamw
from training.models.catalogue import Recipe
from training.models.word_scores import FOLDS, fit_word_scores

Array = NDArray[Any]
Encode = Callable[[Sequence[str]], tuple[Array, Array]]
"""Gives the encoder's scores and its embeddings."""

_WEIGHT_DECAY = 0.1
_MEMBERS = {"verdict": 4, "without_diff": 1, "mismatch": 1, "screen": 1, "padding": 1}
"""How many networks, each from another seed, are averaged."""
_COMMITS_FOR_A_PADDED_COPY = 6


def train_change_model(
    commits: Sequence[Labelled], sentences: Sequence[Record], encode: Encode, recipe: Recipe, run: Run
) -> dict[str, Array]:
    """Return the weights that `classifier.change_model.ChangeModel` serves."""
    weights = {"version": np.array([VERSION])}

    def standardised(name: str, values: Array) -> Array:
        """Standardise values. The first values that are given under a name set its mean and deviation."""
        mean = weights.setdefault(f"{name}/mean", values.mean(axis=0))
        scaled: Array = (values - mean) / weights.setdefault(f"{name}/deviation", values.std(axis=0) + np.float32(0.01))
        return scaled

    text_scores, embeddings = encode([commit.text for commit in commits])
    embeddings = standardised("embedding", embeddings)
    pairs = pairs_of(commits, sentences, run.seed)
    tables, word_scores = _word_models(pairs, _folds(commits)[pairs.commits])
    weights |= tables
    features = standardised("features", np.hstack([pairs.counts, *word_scores]))

    def inputs(rows: Array) -> tuple[Array, Array]:
        return embeddings[pairs.commits[rows]], features[rows]

    for name, targets in (
        ("verdict", _only(pairs, pairs.targets[:, :-1], Kind.OWN_DIFF)),
        ("without_diff", _only(pairs, pairs.targets[:, :-1], Kind.NO_DIFF)),
        ("mismatch", _only(pairs, pairs.targets[:, -1:], Kind.OWN_DIFF, Kind.WRONG_DIFF)),
    ):
        widths = embeddings.shape[1], features.shape[1], targets.shape[1]
        build = partial(change_network, *widths, recipe.dropout, compares=name == "mismatch")
        weights |= _ensemble(name, build, inputs, targets, recipe, run)

    # The first stage learns to predict what the encoder and these networks would say. Padding must not change that.
    own = inputs(np.flatnonzero(pairs.kinds == Kind.OWN_DIFF))
    in_full = ChangeModel(weights).probabilities(*own, np.ones(len(commits), bool))
    answers = _only(pairs, np.hstack([text_scores, in_full[:, :2]])[pairs.commits], Kind.OWN_DIFF, Kind.PADDED)
    targets = np.hstack([answers, pairs.targets[:, -1:]], dtype=np.float32)
    build = partial(screen_network, features.shape[1], targets.shape[1], recipe.dropout)
    weights |= _ensemble("screen", build, features.__getitem__, targets, recipe, run)

    texts, is_padded = _padding_examples([commit.record for commit in commits], sentences, run.seed)
    padded = standardised("embedding", encode(texts)[1])
    build = partial(padding_network, padded.shape[1], recipe.dropout)
    return weights | _ensemble("padding", build, padded.__getitem__, is_padded, recipe, run)


def _word_models(pairs: Pairs, folds: Array) -> tuple[dict[str, Array], list[Array]]:
    """Return the table of each linear model, and its scores for each pair."""
    targets = _only(pairs, pairs.targets[:, WORD_TARGETS], Kind.OWN_DIFF, Kind.WRONG_DIFF, Kind.PADDED)
    tables, scores = zip(*(fit_word_scores(matrix, targets, folds) for matrix in pairs.bags), strict=True)
    return dict(zip(Bags._fields, tables, strict=True)), list(scores)


def _only(pairs: Pairs, targets: Array, *kinds: Kind) -> Array:
    return np.where(np.isin(pairs.kinds, kinds)[:, None], targets, np.nan)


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
