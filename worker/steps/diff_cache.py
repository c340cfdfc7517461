"""Keep the latest diffs in memory, because a push, its pull request and its merge ask for the same ones."""

import threading
import zlib
from collections import OrderedDict
from typing import NamedTuple

import msgspec

from saywhy.core.change import Change


class Diff(NamedTuple):
    change: Change
    patch_id: str


class DiffCache:
    """Holds each diff as one compressed block, and drops the least recently used. Threads may share this object."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._blocks: OrderedDict[str, bytes] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: str) -> Diff | None:
        with self._lock:
            if (block := self._blocks.get(key)) is None:
                return None
            self._blocks.move_to_end(key)
        return msgspec.msgpack.decode(zlib.decompress(block), type=Diff)

    def put(self, key: str, diff: Diff) -> None:
        block = zlib.compress(msgspec.msgpack.encode(diff), zlib.Z_BEST_SPEED)
        with self._lock:
            if key not in self._blocks and len(block) <= self._most_bytes:
                self._blocks[key] = block
                self._bytes += len(block)
            while self._bytes > self._most_bytes:
                self._bytes -= len(self._blocks.popitem(last=False)[1])
