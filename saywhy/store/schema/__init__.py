"""Every table. Times are epoch seconds. A change here needs a migration in `migrations/versions`.

Rows with an `installation_id` are deleted when that installation is removed. Those that also have a `repository_id`
move to the new installation when the repository is transferred, and are deleted some days after it is removed.
"""

from saywhy.store.schema.base import metadata
from saywhy.store.schema.learning import activations, labels, model_parts, models, retrains
from saywhy.store.schema.operation import cache, coordination, counters, locks, sessions, workers
from saywhy.store.schema.queue import installations, jobs, repositories, writes
from saywhy.store.schema.results import (
    checks,
    daily_counts,
    decisions,
    landed_commits,
    repository_names,
    statuses,
    tracked_messages,
    verdicts,
)

__all__ = [
    "activations",
    "cache",
    "checks",
    "coordination",
    "counters",
    "daily_counts",
    "decisions",
    "installations",
    "jobs",
    "labels",
    "landed_commits",
    "locks",
    "metadata",
    "model_parts",
    "models",
    "repositories",
    "repository_names",
    "retrains",
    "sessions",
    "statuses",
    "tracked_messages",
    "verdicts",
    "workers",
    "writes",
]
