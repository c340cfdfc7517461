"""Progress on standard error: a live line on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from saywhy.render.terminal import escape_terminal

_LOG_EVERY_SECONDS = 30


class Meter:
    def __init__(self, progress: Progress, total: int | None) -> None:
        self._progress = progress
        self._task = progress.add_task("", total=total)
        self._logged = time.monotonic()

    def show(self, done: int, text: str) -> None:
        self._progress.update(self._task, completed=done, description=escape_terminal(text))
        if self._progress.disable and time.monotonic() - self._logged >= _LOG_EVERY_SECONDS:
            self._logged = time.monotonic()
            say(text)


def say(text: str) -> None:
    print(escape_terminal(text), file=sys.stderr)


@contextmanager
def meter(total: int | None = None, live: bool = True) -> Iterator[Meter]:
    progress = Progress(
        BarColumn(bar_width=20) if total else SpinnerColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        disable=not (live and sys.stderr.isatty()),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
    with progress:
        yield Meter(progress, total)
