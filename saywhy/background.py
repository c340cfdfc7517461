"""Run a function in a thread. Unlike a thread of `concurrent.futures`, it can be a daemon, which never delays exit."""

from collections.abc import Callable
from threading import Thread
from typing import Generic, TypeVar

T = TypeVar("T")


class Background(Generic[T]):
    def __init__(self, work: Callable[[], T], *, daemon: bool = False) -> None:
        self._error: BaseException | None = None
        self._thread = Thread(target=self._run, args=(work,), daemon=daemon)
        self._thread.start()

    def result(self, timeout: float | None = None) -> T:
        """Wait for the function, and return its result or raise its exception."""
        self._thread.join(timeout)
        if self._thread.is_alive():
            raise TimeoutError
        if self._error:
            raise self._error
        return self._value

    def _run(self, work: Callable[[], T]) -> None:
        try:
            self._value = work()
        except BaseException as error:
            self._error = error
