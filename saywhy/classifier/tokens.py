"""Texts to token ids, the same way in training and in serving."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from saywhy.classifier.bundle import TOKENIZER, reading

MAX_TOKENS = 128
_HEAD_SHARE = 5 / 8


class Tokens:
    """A `tokenizer.json`, with the length that its network reads."""

    def __init__(self, definition: str, max_tokens: int = MAX_TOKENS) -> None:
        self.definition = definition
        self.max_tokens = max_tokens
        self._compiled = Tokenizer.from_str(definition).compile()

    @property
    def size(self) -> int:
        return int(self._compiled.get_vocab_size())

    def whole(self, texts: Sequence[str]) -> list[list[int]]:
        """Every token of each text."""
        encodable = [text.encode(errors="replace").decode() for text in texts]
        encodings = self._compiled.encode_batch(encodable, encode_special_tokens=True, padding=None, truncation=None)
        return [encoding.ids for encoding in encodings]

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """At least one token for each text, and of a long one the head and the tail, where reasons stand."""
        head = int(self.max_tokens * _HEAD_SHARE)
        tail = self.max_tokens - head
        return [ids[:head] + ids[-tail:] if len(ids) > self.max_tokens else ids or [0] for ids in self.whole(texts)]


def read_tokens(folder: Path, max_tokens: int) -> Tokens:
    with reading(folder / TOKENIZER):
        return Tokens((folder / TOKENIZER).read_text(encoding="utf-8"), max_tokens)


def padded(rows: Sequence[Sequence[int]]) -> dict[str, NDArray[np.int32]]:
    """The input of every Keras network here: ids padded on the right, and a mask that is 1 on real tokens."""
    token_ids = np.zeros((len(rows), max(map(len, rows))), np.int32)
    padding_mask = np.zeros_like(token_ids)
    for index, row in enumerate(rows):
        token_ids[index, : len(row)] = row
        padding_mask[index, : len(row)] = 1
    return {"token_ids": token_ids, "padding_mask": padding_mask}
