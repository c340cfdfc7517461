"""Run a page's heavy work in a subprocess, so that the receiver keeps neither its imports nor its memory.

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
    """Run a module that calls `answer_parent`. Its `SaywhyError` is raised here."""
    asked = json.dumps([dict(settings.environment), question])
    try:
        process = subprocess.run(python_module(module), input=asked, capture_output=True, text=True, timeout=SECONDS)
    except subprocess.TimeoutExpired:
        raise SaywhyError(f"there was no answer in {SECONDS} seconds") from None
    if process.returncode:
        log.error("%s ended with status %d", module, process.returncode)
        raise SaywhyError("the process that does this work died; the machine may be short of memory")
    reply = json.loads(process.stdout)
    if "problem" in reply:
        raise SaywhyError(reply["problem"])
    return reply["answer"]


def answer_parent(work: Callable[..., object]) -> None:
    """In the subprocess, read the question, call `work` with it and print the answer."""
    environment, question = json.load(sys.stdin)
    try:
        reply = {"answer": work(Settings.from_environment(environment), **question)}
    except Exception as error:
        reply = {"problem": describe(error)}
    print(json.dumps(reply))
