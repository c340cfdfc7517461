"""The service's log: one JSON object a line on standard error, with no secret and no message text."""

import contextlib
import json
import logging
import re
import sys
import threading
import traceback
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from datetime import UTC, datetime
from types import MappingProxyType

from saywhy.errors import SaywhyError
from saywhy.service.jobs import RetryLater

_OWN_LOGGERS = ("saywhy", "bot", "worker")
_SECRETS = re.compile(
    r"(?<=://)[^/\s:@]*:[^\s/]*(?=@)"  # a password in a URL
    r"|\b(?:gh[a-z]_|github_pat_|eyJ)[\w.-]{16,}"  # GitHub's tokens, and any JWT
    r"|(?<=[?&])(?:token|code|state|password)=[^\s&]+"
)
_fields: ContextVar[Mapping[str, object]] = ContextVar("log_fields", default=MappingProxyType({}))


def configure_logging(level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(JsonFormatter())
    # Libraries always log at WARNING, because PyGithub and others log whole responses at lower levels.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in _OWN_LOGGERS:
        logging.getLogger(name).setLevel(level)
    # urllib3 would warn each time that it closes a connection that the pool has no room for.
    logging.getLogger("urllib3.connectionpool").setLevel(logging.ERROR)
    logging.captureWarnings(True)
    log = logging.getLogger(__name__)
    sys.excepthook = lambda _kind, error, _trace: log.critical("Uncaught error", exc_info=error)
    threading.excepthook = lambda thread: log.critical("Uncaught error", exc_info=thread.exc_value)


@contextlib.contextmanager
def log_fields(**fields: object) -> Iterator[None]:
    """Add fields to every line that this thread logs inside the block."""
    token = _fields.set({**_fields.get(), **fields})
    try:
        yield
    finally:
        _fields.reset(token)


def describe(error: BaseException) -> str:
    """Return the text of one of saywhy's own errors. Any other error may quote its input, so only its type is given."""
    if isinstance(error, SaywhyError | RetryLater):
        return _redact(str(error))
    return f"an internal error ({type(error).__name__})"


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": _redact(record.getMessage()),
            **_fields.get(),
        }
        if record.exc_info and (error := record.exc_info[1]):
            line.update(_details(error))
        return json.dumps(line, default=str)


def _details(error: BaseException) -> dict[str, object]:
    # Database drivers and kombu both use this name for an unreachable server or a full disk.
    if type(error).__name__ == "OperationalError":
        return {"error": _redact(str(error).partition("\n")[0])}
    if isinstance(error, SaywhyError | RetryLater):
        return {"error": describe(error)}
    frames = traceback.extract_tb(error.__traceback__)
    return {"error": describe(error), "stack": [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]}


def _redact(text: str) -> str:
    return _SECRETS.sub("[hidden]", text)
