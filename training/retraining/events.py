"""The subprocess's side of the conversation with the service."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec

from saywhy.errors import SaywhyError
from saywhy.service.retraining import Event, Refusal


@contextmanager
def speaking() -> Iterator[Callable[[Event], None]]:
    """Keep standard output for events: what a library prints goes to standard error."""
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as stream:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

        def say(event: Event) -> None:
            stream.write(msgspec.json.encode(event) + b"\n")
            stream.flush()

        try:
            yield say
        except SaywhyError as error:
            say(Refusal(str(error)))
