"""Work that a page has done in a process of its own, which takes its imports and its memory away with it.

The question goes to the process's standard input and the answer comes from its standard output, both as JSON.
"""

import json
import logging
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from saywhy.errors import SaywhyError
from saywhy.service.logs import describe
from saywhy.service.processes import python_module
from saywhy.service.settings import Settings

SECONDS = 90

log = logging.getLogger(__name__)


def run_in_subprocess(module: str, settings: Settings, **question: str) -> Any:
    """Run a module that calls `do_errand`. Its `SaywhyError` is raised here."""
    asked = json.dumps([dict(settings.environment), question])
    try:
        process = subprocess.run(python_module(module), input=asked, capture_output=True, text=True, timeout=SECONDS)
    except subprocess.TimeoutExpired:
        raise SaywhyError(f"there was no answer in {SECONDS} seconds") from None
    if process.returncode:
        log.error("%s ended with status %d", module, process.returncode)
        raise SaywhyError("the process that was to do it died; the machine may be short of memory")
    reply = json.loads(process.stdout)
    if "problem" in reply:
        raise SaywhyError(reply["problem"])
    return reply["answer"]


def do_errand(work: Callable[..., object]) -> None:
    environment, question = json.load(sys.stdin)
    try:
        reply = {"answer": work(Settings.from_environment(environment), **question)}
    except Exception as error:
        reply = {"problem": describe(error)}
    print(json.dumps(reply))
