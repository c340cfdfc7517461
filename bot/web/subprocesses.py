"""Run a page's heavy work in a subprocess, so that the receiver keeps neither its imports nor its memory."""

import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

from saywhy.errors import SaywhyError
from saywhy.service.logs import describe
from saywhy.service.settings import Settings
from saywhy.service.subprocesses import read_request, replies, replying

SECONDS = 90


def run_in_subprocess(module: str, settings: Settings, **question: str) -> Any:
    """Run a module that calls `answer_parent`. Its `SaywhyError` is raised here."""
    deadline = time.monotonic() + SECONDS
    with closing(replies(module, request=[dict(settings.environment), question])) as waiting:
        for reply in waiting:
            if reply:
                return reply["answer"]
            if time.monotonic() > deadline:
                raise SaywhyError(f"there was no answer in {SECONDS} seconds")
    raise SaywhyError("the subprocess ended without an answer")


def answer_parent(work: Callable[..., object]) -> None:
    """In the subprocess, read the question, call `work` with it and send the answer."""
    environment, question = read_request()
    with replying() as reply:
        try:
            answer = work(Settings.from_environment(environment), **question)
        except Exception as error:
            raise SaywhyError(describe(error)) from None
        reply({"answer": answer})
