"""The settings that only ULMFiT has."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from saywhy.cli.arguments import whole_number


class Size(NamedTuple):
    vocabulary: int
    embedding: int
    hidden: int
    pretrain_epochs: int
    batch_size: int
    """The number of windows in a batch of the language model."""
    window: int
    """The number of tokens that the language model reads at a time."""


SIZES = {
    "small": Size(vocabulary=6000, embedding=64, hidden=128, pretrain_epochs=2, batch_size=32, window=40),
    "paper": Size(vocabulary=60_000, embedding=400, hidden=1152, pretrain_epochs=20, batch_size=128, window=70),
}


class Options(NamedTuple):
    size: str = "small"
    pretrain_epochs: int | None = None
    adapt_epochs: int = 7
    language_model: Path | None = None
    save_language_models: Path | None = None

    @classmethod
    def among(cls, given: Mapping[str, Any]) -> "Options":
        return cls(**{name: given[name] for name in cls._fields if given.get(name) is not None})


def configure(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--size", choices=SIZES, help="small (the default) suits a CPU; paper needs a GPU")
    group.add_argument(
        "--pretrain-epochs",
        type=whole_number(),
        metavar="N",
        help="on --unlabelled (small: 2, paper: 20); 0 skips the stage",
    )
    group.add_argument(
        "--adapt-epochs",
        type=whole_number(),
        metavar="N",
        help="of all layers on the training text (7); 0 skips the stage",
    )
    group.add_argument("--language-model", type=Path, metavar="FILE", help="start from this, and do not pretrain")
    group.add_argument(
        "--save-language-models", type=Path, metavar="DIR", help="keep pretrained.npz and adapted.npz there"
    )
