"""What a handler is given with its job."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import Engine

from saywhy.core.scoring import Scorer
from saywhy.service.jobs import Job
from saywhy.service.settings import Settings


@dataclass(frozen=True)
class JobContext:
    settings: Settings
    database: Engine
    scorer: Callable[[], Scorer]
    """Returns the active model, which is loaded once and shared by the worker's threads."""
    enqueue: Callable[[Job], object]
    """Stores a job in the database before it returns."""
    guard: Callable[[], None]
    """Call this before each write. It raises LeaseLost if another worker has the job."""
    check_deadline: Callable[[], None]
    """Raises RetryLater once the job's time is over or the worker is stopping. Every request to GitHub calls it."""
    is_short_of_time: Callable[[], bool]
    """Returns whether half of the job's time is gone. From then on, skip optional work."""
