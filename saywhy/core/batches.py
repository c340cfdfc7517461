"""Cut a stream into batches that are limited in both count and size, so that memory stays bounded."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from saywhy.core.change import Change, change_size
from saywhy.errors import SaywhyError

T = TypeVar("T")

MAX_LISTED_CHARACTERS = 50_000_000
_MOST_CHANGE_CHARACTERS = 20_000_000


def batches(
    items: Iterable[T], characters: Callable[[T], int], most_items: int = 512, most_characters: int = 1_000_000
) -> Iterator[list[T]]:
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += characters(item)
        if len(batch) == most_items or size >= most_characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def change_batches(pairs: Iterable[tuple[T, Change | None]]) -> Iterator[list[tuple[T, Change | None]]]:
    """Keep items with their changes in one batch, unless the changes together are very large."""
    return batches(pairs, lambda pair: change_size(pair[1]), sys.maxsize, _MOST_CHANGE_CHARACTERS)


def bounded_list(items: Iterable[T], characters: Callable[[T], int]) -> list[T]:
    """Collect a stream of messages that must be held all at once, or refuse it as soon as it is too large."""
    collected, size = [], 0
    for item in items:
        collected.append(item)
        size += characters(item)
        if size > MAX_LISTED_CHARACTERS:
            raise SaywhyError(f"Together these messages are over the limit of {MAX_LISTED_CHARACTERS:,} characters.")
    return collected
