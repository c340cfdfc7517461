"""Run `training.retraining`, which the service never imports, and listen to it."""

import os
import queue
import subprocess
import tempfile
import threading
from collections.abc import Generator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import IO

import msgspec

from saywhy.errors import TRAIN_EXTRA, SaywhyError
from saywhy.service.processes import python_module
from saywhy.service.retraining import PACKAGES, Event, Label, Refusal, Request

MODULE = "training.retraining"
NO_EXTRA = f"Retraining needs {TRAIN_EXTRA}"
_SILENCE_SECONDS = 0.5


def can_retrain() -> bool:
    return all(find_spec(name) for name in PACKAGES)


def read_labels(path: Path) -> list[Label]:
    """The labels of a file in any of the corpus's formats; `-` is standard input."""
    done = subprocess.run(python_module(f"{MODULE}.label_file", str(path)), stdout=subprocess.PIPE, check=False)
    events = [_decoded(line) for line in done.stdout.splitlines()]
    if done.returncode:
        raise SaywhyError(f"Reading {path} ended with status {done.returncode}.")
    return [event for event in events if isinstance(event, Label)]


def retraining(request: Request) -> Generator[Event | None]:
    """What the subprocess says, and None whenever it is silent for a moment. Closing this kills it."""
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            python_module(MODULE),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            bufsize=0,
            # It has no use for the service's secrets.
            env={name: value for name, value in os.environ.items() if not name.startswith("SAYWHY_")},
        ) as process,
    ):
        lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        talker = threading.Thread(target=_talk, args=(process, request, lines), name="retraining", daemon=True)
        talker.start()
        try:
            while True:
                try:
                    line = lines.get(timeout=_SILENCE_SECONDS)
                except queue.Empty:
                    yield None
                    continue
                if not line:
                    raise SaywhyError(_cause_of_death(process.wait(), errors))
                yield _decoded(line)
        finally:
            process.kill()
            talker.join()


def _talk(process: "subprocess.Popen[bytes]", request: Request, lines: "queue.SimpleQueue[bytes]") -> None:
    """Its input stays open: when this process dies and so closes it, the subprocess ends too."""
    assert process.stdin and process.stdout
    try:
        with suppress(BrokenPipeError):
            unsent = memoryview(msgspec.json.encode(request) + b"\n")
            while unsent:
                unsent = unsent[process.stdin.write(unsent) :]
        for line in process.stdout:
            if line.endswith(b"\n"):
                lines.put(line)
    finally:
        lines.put(b"")


def _decoded(line: bytes) -> Event:
    event: Event = msgspec.json.decode(line, type=Event)
    if isinstance(event, Refusal):
        raise SaywhyError(event.reason)
    return event


def _cause_of_death(status: int, errors: IO[bytes]) -> str:
    if status < 0:
        return f"The training process was killed by signal {-status}; it may have run out of memory."
    errors.seek(0)
    # An exception's text may quote a message, so only its name is kept.
    last = errors.read().decode(errors="replace").strip().rpartition("\n")[2].partition(":")[0]
    return f"The training process ended with status {status}" + (f" ({last})." if last.isidentifier() else ".")
