"""What every benchmark is given: a folder, the sizes, messages, and functions that time a process."""

import itertools
import os
import re
import statistics
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import messages
from benchmarks.histories import History

SAYWHY = str(Path(sysconfig.get_path("scripts")) / "saywhy")
_QUICK_SHARE = 50


class TimedCommand(NamedTuple):
    arguments: Sequence[str | Path]
    prints: str
    """A regular expression that the output must match, so that a command that gave up early does not count as fast."""
    cwd: Path | None = None


class TimedRun(NamedTuple):
    seconds: float
    megabytes: float
    """The peak resident memory of its largest process."""


class Bench:
    def __init__(self, folder: Path, quick: bool, clone: Path | None) -> None:
        self.folder, self.quick, self._clone = folder, quick, clone
        self._messages = messages.from_clone(clone) if clone else messages.made_up()

    def size(self, full: int, quick: int | None = None) -> int:
        return (quick or max(1, full // _QUICK_SHARE)) if self.quick else full

    def messages(self, count: int) -> list[str]:
        """Return messages that no earlier call has returned."""
        return list(itertools.islice(self._messages, count))

    def repository(self, texts: Sequence[str]) -> Path:
        return messages.write_repository(self.new_folder(), texts)

    def history(self, commits: int) -> History:
        """Return a copy of the clone, whatever its length. Without a clone, make up this many commits."""
        if self._clone:
            return History(self._clone).copy(self.new_folder())
        return History(self.repository(self.messages(commits)))

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def run(self, command: TimedCommand, cwd: Path | None = None) -> TimedRun:
        """Time a whole process, from before its start until it has ended."""
        cwd = command.cwd or cwd or self.folder
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            process = subprocess.Popen(
                command.arguments, cwd=cwd, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
            try:
                _, status, usage = os.wait4(process.pid, 0)
                seconds = time.perf_counter() - start
            finally:
                process.kill()
            output.seek(max(0, output.seek(0, os.SEEK_END) - 4000))
            tail = output.read().decode(errors="replace")
        # Empty output counts as success only with exit status 0, because a crash can print nothing too.
        if not re.search(command.prints, tail) or (status and not tail) or os.WIFSIGNALED(status):
            line = " ".join(map(str, command.arguments))
            raise RuntimeError(f"`{line}` ended with {os.waitstatus_to_exitcode(status)} and printed: {tail[-1000:]}")
        return TimedRun(seconds, usage.ru_maxrss * 1024 / 1e6)

    def race(self, rounds: int, *commands: TimedCommand, cwd: Path | None = None) -> list[float]:
        """Return the median seconds of each command.

        The commands take turns, so that other load affects them equally.
        """
        turns = [[self.run(command, cwd).seconds for command in commands] for _ in range(self.size(rounds, 1))]
        return [statistics.median(times) for times in zip(*turns, strict=True)]
