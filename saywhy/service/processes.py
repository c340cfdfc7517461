"""Start and watch child processes. A parent imports little, so that it uses little memory."""

import contextlib
import ctypes
import logging
import os
import subprocess
import sys
import time

from saywhy.errors import SaywhyError

STOP_SECONDS = 25
"""How long a worker may take to stop. This is less than the 30 seconds that Kubernetes allows by default."""

_PARENT = "SAYWHY_PARENT_PID"
_HEALTHY_AFTER_SECONDS = 10
_LONGEST_PAUSE_SECONDS = 15

log = logging.getLogger(__name__)


def python_module(module: str, *arguments: str) -> list[str]:
    # -P keeps Python from importing a folder named `worker` or `bot` from the current directory.
    return [sys.executable, "-P", "-m", module, *arguments]


def preflight() -> None:
    """Check the settings and migrate the database, in a subprocess, so that this process imports less."""
    os.umask(0o077)
    result = subprocess.run(python_module("saywhy.cli.preflight"), stderr=subprocess.PIPE, text=True, check=False)
    if result.returncode:
        raise SaywhyError(result.stderr.strip())


def orphaned() -> bool:
    """Return whether this process was started as a `Child` and its parent has died."""
    parent = os.environ.get(_PARENT)
    return parent is not None and int(parent) != os.getppid()


def release_memory() -> None:
    """Return freed memory to the system, which glibc does not do by itself after a model load or a large job."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


class Child:
    """A Python module run as a process. It is expected to watch `orphaned`, and to stop on SIGTERM."""

    def __init__(self, module: str, *arguments: str) -> None:
        self._command = python_module(module, *arguments)
        self._process: subprocess.Popen[bytes] | None = None
        self._started_at = float("-inf")
        self._pause = 0.0

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def keep_running(self) -> None:
        """Call this about once a second. A child that keeps ending soon after its start is restarted less often."""
        if self.running or (age := time.monotonic() - self._started_at) < self._pause:
            return
        ended_early = age < self._pause + _HEALTHY_AFTER_SECONDS
        self._pause = min(self._pause + 1, _LONGEST_PAUSE_SECONDS) if ended_early else 0
        if self._process is not None:
            log.warning("Process %d has ended; starting another", self._process.pid)
        self.start()

    def start(self) -> None:
        self._started_at = time.monotonic()
        self._process = subprocess.Popen(
            self._command,
            stdin=subprocess.DEVNULL,
            # By default glibc gives each thread its own heap, and can release all free memory only from the first heap.
            env={"MALLOC_ARENA_MAX": "1", **os.environ, _PARENT: str(os.getpid())},
        )

    def ask_to_stop(self) -> None:
        if self._process is not None:
            self._process.terminate()

    def stop(self) -> None:
        if self._process is None:
            return
        self.ask_to_stop()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(STOP_SECONDS + 2)
        self._process.kill()
        self._process.wait()
