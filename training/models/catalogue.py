"""The models that `saywhy train` knows by name, and their default training settings."""

import difflib
from pathlib import Path
from typing import NamedTuple

from saywhy.errors import SaywhyError

DEFAULT_MODEL = "saywhy"
CHANGE_MODEL = "change"
FAMILIES = {
    "pretrained": "training.models.pretrained",
    "transformer-encoder": "training.models.scratch",
    "ulmfit": "training.models.ulmfit.family",
}
"""For each kind of network, the module that builds and trains it; see `trainer.Family`."""


class Encoder(NamedTuple):
    """The published configuration of a pretrained encoder."""

    backbone: str
    layers: int
    heads: int
    width: int


class Recipe(NamedTuple):
    kind: str
    """A key of `FAMILIES`, or `change`."""
    summary: str
    source: str = ""
    """Where keras-nlp finds the pretrained weights."""
    rate: float = 4e-5
    epochs: int = 3
    batch_size: int = 32
    dropout: float = 0.3
    """The dropout before the head."""
    inner_dropout: float = 0.1
    """The dropout inside a pretrained encoder."""
    pooling: str = "first"
    balance: bool = True
    sharp: bool = False
    """Whether the clearest marks get the targets 0 and 1, which ranks confident scores better than smoothing."""
    quantise: bool = True
    vocabulary: int | None = None
    encoder: Encoder | None = None


_SIZES = {
    "tiny": (2, 2, 128),
    "small": (4, 8, 512),
    "medium": (8, 8, 512),
    "distil": (6, 12, 768),
    "base": (12, 12, 768),
    "large": (24, 16, 1024),
}
# Each row has the name in keras-nlp, the backbone, the size, the source of the weights and the peak learning rate.
# Deeper encoders get lower rates, because they collapse to one answer when trained too fast or with no warm-up.
_PRESETS = (
    ("bert_tiny_en_uncased", "Bert", "tiny", "hf://google/bert_uncased_L-2_H-128_A-2", 5e-4),
    ("bert_tiny_en_uncased_sst2", "Bert", "tiny", "bert_tiny_en_uncased_sst2", 5e-4),
    ("bert_small_en_uncased", "Bert", "small", "hf://google/bert_uncased_L-4_H-512_A-8", 1e-4),
    ("bert_medium_en_uncased", "Bert", "medium", "hf://google/bert_uncased_L-8_H-512_A-8", 8e-5),
    ("bert_base_en_uncased", "Bert", "base", "hf://google-bert/bert-base-uncased", 7e-5),
    ("bert_base_en", "Bert", "base", "hf://google-bert/bert-base-cased", 7e-5),
    ("bert_base_multi", "Bert", "base", "hf://google-bert/bert-base-multilingual-cased", 6e-5),
    ("bert_large_en_uncased", "Bert", "large", "hf://google-bert/bert-large-uncased", 2e-5),
    ("bert_large_en", "Bert", "large", "hf://google-bert/bert-large-cased", 2e-5),
    ("roberta_base_en", "Roberta", "base", "hf://FacebookAI/roberta-base", 5e-5),
    ("roberta_large_en", "Roberta", "large", "hf://FacebookAI/roberta-large", 1e-5),
    ("distil_bert_base_en_uncased", "DistilBert", "distil", "hf://distilbert/distilbert-base-uncased", 1e-4),
    ("distil_bert_base_en", "DistilBert", "distil", "hf://distilbert/distilbert-base-cased", 1e-4),
    ("distil_bert_base_multi", "DistilBert", "distil",
     "hf://distilbert/distilbert-base-multilingual-cased", 1e-4),
    ("xlm_roberta_base_multi", "XLMRoberta", "base", "hf://FacebookAI/xlm-roberta-base", 5e-5),
    ("xlm_roberta_large_multi", "XLMRoberta", "large", "hf://FacebookAI/xlm-roberta-large", 1e-5),
)  # fmt: skip


def _preset(backbone: str, size: str, source: str, rate: float) -> Recipe:
    encoder = Encoder(f"{backbone}Backbone", *_SIZES[size])
    return Recipe(
        "pretrained",
        f"{backbone}, {encoder.layers} layers, {encoder.heads} heads, {encoder.width} wide",
        source,
        rate,
        batch_size=16 if size == "large" else 32,
        pooling="mean" if backbone == "XLMRoberta" else "first",
        encoder=encoder,
    )


MODELS = {
    DEFAULT_MODEL: Recipe(
        "pretrained",
        "multilingual MiniLM, 12 layers: the shipped model's encoder",
        "hf://sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        rate=1.2e-4,
        epochs=2,
        batch_size=48,
        dropout=0.1,
        inner_dropout=0.0,
        pooling="mean",
        balance=False,
        vocabulary=40_000,
    ),
    CHANGE_MODEL: Recipe(
        "change",
        "the change model, on top of the encoder that --start names: the shipped model's last stage",
        rate=2e-3,
        epochs=8,
        batch_size=256,
    ),
    "teacher-english": Recipe(
        "pretrained",
        "RoBERTa, 12 layers: the shipped model's teacher",
        "hf://FacebookAI/roberta-base",
        rate=5e-5,
        epochs=1,
        dropout=0.1,
        inner_dropout=0.0,
        pooling="mean",
        balance=False,
        sharp=True,
        quantise=False,
    ),
    "transformer-encoder": Recipe(
        "transformer-encoder", "one encoder block, from scratch", rate=1e-3, epochs=6, vocabulary=20_000
    ),
    "ulmfit": Recipe("ulmfit", "an AWD-LSTM, in three stages", rate=0.05, epochs=1, batch_size=64, balance=False),
    **{preset[0]: _preset(*preset[1:]) for preset in _PRESETS},
}


def recipe_for(name: str) -> Recipe:
    """Return the recipe for a listed model, or for any encoder at an `hf://` address or in a folder."""
    if name in MODELS:
        return MODELS[name]
    if name.startswith("hf://") or Path(name).is_dir():
        return Recipe("pretrained", "a pretrained encoder", name, rate=5e-5, dropout=0.1, pooling="mean")
    nearest = "".join(f" (did you mean {match}?)" for match in difflib.get_close_matches(name, MODELS, n=1))
    raise SaywhyError(
        f"no model is called {name!r}{nearest}; give a name from `saywhy train --list`, hf://OWNER/NAME or a folder"
    )
