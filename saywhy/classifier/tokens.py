"""Turn texts into token ids, in the same way for training and for serving."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from tokenizers import Tokenizer, set_max_threads

from saywhy.classifier.bundle import TOKENIZER, reading

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_TOKENS = 128
_HEAD_SHARE = 5 / 8

# Encoding is fast on one thread, and each parallel encoding would keep megabytes of memory for good.
set_max_threads(1)
_ONE_AT_A_TIME = Lock()


class Tokens:
    """A `tokenizer.json`, as text or as a file, with the length that its network reads."""

    def __init__(self, source: str | Path, max_tokens: int = MAX_TOKENS) -> None:
        self.max_tokens = max_tokens
        if isinstance(source, str):
            self._json, self._compiled = source.encode(), Tokenizer.from_str(source).compile()
        else:
            self._json, self._compiled = source.read_bytes(), Tokenizer.from_file(source).compile()

    @property
    def definition(self) -> str:
        """Return the text of `tokenizer.json`. Only training needs it, so the commit hook never decodes it."""
        return self._json.decode()

    @property
    def size(self) -> int:
        return int(self._compiled.get_vocab_size())

    def whole(self, texts: Sequence[str]) -> list[list[int]]:
        """Return every token of each text."""
        encodable = [text.encode(errors="replace").decode() for text in texts]
        with _ONE_AT_A_TIME:
            encoded = self._compiled.encode_batch(encodable, encode_special_tokens=True, padding=None, truncation=None)
        return [encoding.ids for encoding in encoded]

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """Return at least one token for each text.

        A long text keeps its start and its end, where reasons usually are.
        """
        head = int(self.max_tokens * _HEAD_SHARE)
        tail = self.max_tokens - head
        return [ids[:head] + ids[-tail:] if len(ids) > self.max_tokens else ids or [0] for ids in self.whole(texts)]


def read_tokens(folder: Path, max_tokens: int) -> Tokens:
    with reading(folder / TOKENIZER):
        return Tokens(folder / TOKENIZER, max_tokens)


def padded(rows: Sequence[Sequence[int]]) -> dict[str, "NDArray[np.int32]"]:
    """Return the input of a Keras network: ids padded on the right, and a mask that is 1 on real tokens."""
    import numpy as np  # This import is late so that a tokenizer can load while NumPy is being imported.

    token_ids = np.zeros((len(rows), max(map(len, rows))), np.int32)
    padding_mask = np.zeros_like(token_ids)
    for index, row in enumerate(rows):
        token_ids[index, : len(row)] = row
        padding_mask[index, : len(row)] = 1
    return {"token_ids": token_ids, "padding_mask": padding_mask}
