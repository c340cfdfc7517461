"""Exchange JSON with one of our modules in a subprocess, which keeps its imports and its memory to itself.

The parent writes one line, its request. Each line from the child is a pair: `reply` and a value, or `error` and a text.
"""

import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import IO, Any

import msgspec

from saywhy.errors import SaywhyError
from saywhy.service.processes import python_module

_SILENCE_SECONDS = 0.5


def replies(
    module: str, *arguments: str, request: object = None, kind: Any = Any, env: Mapping[str, str] | None = None
) -> Generator[Any | None]:
    """Yield each reply as a `kind`, and None whenever the child is silent for a moment. Closing this kills the child.

    Without a request, the child reads this process's standard input. Its error, or its death, is a `SaywhyError`.
    """
    stdin = None if request is None else subprocess.PIPE
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            python_module(module, *arguments), stdin=stdin, stdout=subprocess.PIPE, stderr=errors, env=env
        ) as process,
    ):
        lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        thread = threading.Thread(target=_exchange, args=(process, request, lines), name=module, daemon=True)
        thread.start()
        try:
            while True:
                try:
                    line = lines.get(timeout=_SILENCE_SECONDS)
                except queue.Empty:
                    yield None
                    continue
                if not line:
                    break
                tag, value = json.loads(line)
                if tag == "error":
                    raise SaywhyError(value)
                yield msgspec.convert(value, kind)
            if status := process.wait():
                raise SaywhyError(_cause_of_death(status, errors))
        finally:
            process.kill()
            thread.join()


def read_request(kind: Any = Any) -> Any:
    """In the child, read the request. From then on the child ends as soon as its parent does."""
    request = msgspec.convert(json.loads(sys.stdin.buffer.readline()), kind)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    return request


@contextmanager
def replying() -> Iterator[Callable[[object], None]]:
    """In the child, give a function that sends a reply. Whatever else is printed goes to standard error."""
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as stream:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

        def send(value: object, tag: str = "reply") -> None:
            stream.write(_line([tag, value]))
            stream.flush()

        try:
            yield send
        except SaywhyError as error:
            send(str(error), "error")


def _line(value: object) -> bytes:
    return json.dumps(msgspec.to_builtins(value)).encode() + b"\n"


def _exchange(process: "subprocess.Popen[bytes]", request: object, lines: "queue.SimpleQueue[bytes]") -> None:
    """Send the request and read the replies. The child's input stays open, so that it sees when this process ends."""
    assert process.stdout
    try:
        if process.stdin:
            with suppress(BrokenPipeError):
                unsent = memoryview(_line(request))
                while unsent:
                    unsent = unsent[os.write(process.stdin.fileno(), unsent) :]
        for line in process.stdout:
            if line.endswith(b"\n"):
                lines.put(line)
    finally:
        lines.put(b"")


def _end_with_parent() -> None:
    # `sys.stdin.read` is avoided, because a thread that holds its lock would abort the interpreter's shutdown.
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _cause_of_death(status: int, errors: IO[bytes]) -> str:
    if status < 0:
        return f"The subprocess was killed by signal {-status}; it may have run out of memory."
    errors.seek(0)
    # An exception's text may quote a message, so only its name is kept.
    last = errors.read().decode(errors="replace").strip().rpartition("\n")[2].partition(":")[0]
    return f"The subprocess ended with status {status}" + (f" ({last})." if last.isidentifier() else ".")
