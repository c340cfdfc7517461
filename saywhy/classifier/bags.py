"""Bags of hashed words, which the linear parts of the change model read."""

from collections.abc import Iterable
from zlib import crc32

BUCKETS = 50_000
"""Words are hashed to ids below this number."""
_BAG_SIZE = 96

Bag = list[int]


def bag_of(field: str, words: Iterable[str]) -> Bag:
    """Return at most `_BAG_SIZE` ids. Keeping the lowest is a sample that does not depend on the words' order."""
    start = crc32(field.encode())
    return sorted({crc32(word.encode("utf-8", "replace"), start) % BUCKETS for word in words})[:_BAG_SIZE]
