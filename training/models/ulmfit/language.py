"""A language model's tokenizer and weights, which can be saved between stages and moved to another vocabulary."""

import json
import zipfile
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from saywhy.classifier.tokens import Tokens
from saywhy.errors import SaywhyError
from saywhy.service.files import atomic_write

FORMAT = 1


class Language(NamedTuple):
    tokens: Tokens
    table: NDArray[np.float32]
    """The embedding, which is also the decoder."""
    bias: NDArray[np.float32]
    lstms: list[NDArray[np.float32]]
    """The kernel, the recurrent kernel and the bias of each layer."""

    @property
    def widths(self) -> tuple[int, int]:
        """Return the widths of the embedding and of the hidden layers."""
        return self.table.shape[1], self.lstms[1].shape[0]

    def with_vocabulary(self, tokens: Tokens) -> "Language":
        """Return the same model with another vocabulary.

        Known words keep their rows, and new ones start at the mean.
        """
        known, wanted = _ids(self.tokens), _ids(tokens)
        rows = [known.get(piece, -1) for piece in sorted(wanted, key=wanted.__getitem__)]
        table, bias = (np.concatenate([old, old.mean(0, keepdims=True)])[rows] for old in (self.table, self.bias))
        return Language(tokens, table, bias, self.lstms)

    def save(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as stream:
                np.savez(stream, self.table, self.bias, *self.lstms, format=FORMAT, tokenizer=self.tokens.definition)
        except OSError as error:
            raise SaywhyError(f"cannot write {path}: {error.strerror}") from None

    @classmethod
    def load(cls, path: Path) -> "Language":
        try:
            with np.load(path) as stored:
                if stored["format"] > FORMAT:
                    raise SaywhyError(f"{path} was saved by a later version of saywhy; upgrade it")
                table, bias, *lstms = (stored[name] for name in stored.files if name.startswith("arr_"))
                return cls(Tokens(str(stored["tokenizer"])), table, bias, lstms)
        except OSError as error:
            raise SaywhyError(f"cannot read {path}: {error.strerror}") from None
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile):
            raise SaywhyError(f"{path} is not a file that --save-language-models wrote") from None


def _ids(tokens: Tokens) -> dict[str, int]:
    return dict(json.loads(tokens.definition)["model"]["vocab"])


def token_rows(tokens: Tokens, texts: Sequence[str]) -> list[NDArray[np.int32]]:
    chunks = (tokens.whole(texts[start : start + 10_000]) for start in range(0, len(texts), 10_000))
    return [np.array(row, np.int32) for row in chain.from_iterable(chunks)]


def windows(rows: Sequence[NDArray[np.int32]], window: int, batch_size: int, seed: int) -> list[tuple[Any, Any]]:
    """Return batches for next-token prediction. The texts are joined in random order and cut up, with no padding."""
    random = np.random.default_rng(seed)
    stream = np.concatenate([rows[row] for row in random.permutation(len(rows))])
    window = min(window, len(stream) - 1)
    cut = random.permutation(np.lib.stride_tricks.sliding_window_view(stream, window + 1)[::window])
    batches = [cut[start : start + batch_size] for start in range(0, len(cut), batch_size)]
    return [
        ({"token_ids": batch[:, :-1], "padding_mask": np.broadcast_to(np.int32(1), batch[:, 1:].shape)}, batch[:, 1:])
        for batch in batches
    ]
