"""What a handler is given, beside its job."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import Engine

from saywhy.core.scoring import Scorer
from saywhy.service.jobs import Job
from saywhy.service.settings import Settings


@dataclass(frozen=True)
class Context:
    settings: Settings
    database: Engine
    scorer: Callable[[], Scorer]
    """The active model, loaded once and shared by the worker's threads."""
    enqueue: Callable[[Job], object]
    """Durable by the time it returns."""
    guard: Callable[[], None]
    """Call before each write to GitHub. Raises LeaseLost, or RetryLater when the worker is stopping."""
