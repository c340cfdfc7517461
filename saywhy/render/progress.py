"""Progress on standard error: a live bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from saywhy.render.terminal import escape_terminal

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")

_LOG_EVERY_SECONDS = 30
_MANY_ITEMS = 200


class Meter:
    def __init__(self, bar: "Progress | None", total: float | None) -> None:
        self._bar = bar
        self._task = bar.add_task("", total=total) if bar else None
        self._logged = time.monotonic()

    def show(self, done: float, text: str, *, total: float | None = None, is_new_stage: bool = False) -> None:
        """Show the progress. A log gets a line for each new stage, and otherwise one line every 30 seconds."""
        if self._bar and self._task is not None:
            self._bar.update(self._task, completed=done, total=total, description=escape_terminal(text))
        elif is_new_stage or time.monotonic() - self._logged >= _LOG_EVERY_SECONDS:
            self._logged = time.monotonic()
            say(text)


def say(text: str) -> None:
    print(escape_terminal(text), file=sys.stderr)


@contextmanager
def meter(total: float | None = None, live: bool = True) -> Iterator[Meter]:
    """Show a progress bar. Anything that is printed to the terminal meanwhile appears above it."""
    if not (live and sys.stderr.isatty()):
        yield Meter(None, total)
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    with Progress(
        BarColumn(bar_width=20),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        refresh_per_second=4,
    ) as bar:
        yield Meter(bar, total)


def tracked(items: Iterable[T], total: int | None, noun: str) -> Iterator[T]:
    """Pass the items on, and count them on a terminal if they are many."""
    if not (total and total >= _MANY_ITEMS and sys.stderr.isatty()):
        yield from items
        return
    with meter(total) as progress:
        progress.show(0, f"Reading {total:,} {noun}")
        for done, item in enumerate(items):
            progress.show(done, f"Reading {done:,} of {total:,} {noun}")
            yield item
