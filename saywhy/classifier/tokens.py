"""Turn texts into token ids, in the same way for training and for serving."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from saywhy.classifier.bundle import PIECES, TOKENIZER, Manifest, reading

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_TOKENS = 128
_HEAD_SHARE = 5 / 8
_ONE_AT_A_TIME = Lock()


class Tokens:
    """The text of a `tokenizer.json`, with the length that its network reads."""

    def __init__(self, definition: str, max_tokens: int = MAX_TOKENS) -> None:
        from tokenizers import Tokenizer, set_max_threads  # The shipped model is served without this import.

        # Encoding is fast on one thread, and each parallel encoding would keep megabytes of memory for good.
        set_max_threads(1)
        self.definition, self.max_tokens = definition, max_tokens
        self._encoder: Any = Tokenizer.from_str(definition).compile()

    @property
    def size(self) -> int:
        return int(self._encoder.get_vocab_size())

    def whole(self, texts: Sequence[str]) -> list[list[int]]:
        """Return every token of each text."""
        with _ONE_AT_A_TIME:
            return self._ids([text.encode(errors="replace").decode() for text in texts])

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """Return at least one token for each text.

        A long text keeps its start and its end, where reasons usually are.
        """
        head = int(self.max_tokens * _HEAD_SHARE)
        tail = self.max_tokens - head
        return [ids[:head] + ids[-tail:] if len(ids) > self.max_tokens else ids or [0] for ids in self.whole(texts)]

    def _ids(self, texts: list[str]) -> list[list[int]]:
        encoded = self._encoder.encode_batch(texts, encode_special_tokens=True, padding=None, truncation=None)
        return [encoding.ids for encoding in encoded]


class Pieces(Tokens):
    """A bundle's vocabulary in SentencePiece, which takes a fraction of the time and memory to load."""

    def __init__(self, folder: Path, max_tokens: int) -> None:
        from sentencepiece import SentencePieceProcessor

        self._folder, self.max_tokens = folder, max_tokens
        self._encoder = SentencePieceProcessor(model_proto=(folder / PIECES).read_bytes(), add_bos=True, add_eos=True)

    @cached_property
    def definition(self) -> str:  # type: ignore[override]
        return (self._folder / TOKENIZER).read_text(encoding="utf-8")

    @property
    def size(self) -> int:
        return len(self._encoder)

    def _ids(self, texts: list[str]) -> list[list[int]]:
        return list(map(self._encoder.encode, texts))


def read_tokens(folder: Path, manifest: Manifest) -> Tokens:
    if manifest.has_pieces:
        with reading(folder / PIECES):
            return Pieces(folder, manifest.max_tokens)
    with reading(folder / TOKENIZER):
        return Tokens((folder / TOKENIZER).read_text(encoding="utf-8"), manifest.max_tokens)


def padded(rows: Sequence[Sequence[int]]) -> dict[str, "NDArray[np.int32]"]:
    """Return the input of a Keras network: ids padded on the right, and a mask that is 1 on real tokens."""
    import numpy as np  # This import is late so that a tokenizer can load while NumPy is being imported.

    token_ids = np.zeros((len(rows), max(map(len, rows))), np.int32)
    padding_mask = np.zeros_like(token_ids)
    for index, row in enumerate(rows):
        token_ids[index, : len(row)] = row
        padding_mask[index, : len(row)] = 1
    return {"token_ids": token_ids, "padding_mask": padding_mask}
