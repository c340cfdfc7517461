"""Cut a stream into batches that are limited in both count and size, so that memory stays bounded."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from saywhy.errors import SaywhyError

T = TypeVar("T")

MAX_LISTED_CHARACTERS = 50_000_000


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


def bounded_list(items: Iterable[T], characters: Callable[[T], int]) -> list[T]:
    """Collect a stream of messages that must be held all at once, or refuse it as soon as it is too large."""
    collected, size = [], 0
    for item in items:
        collected.append(item)
        size += characters(item)
        if size > MAX_LISTED_CHARACTERS:
            raise SaywhyError(f"Together these messages are over the limit of {MAX_LISTED_CHARACTERS:,} characters.")
    return collected
