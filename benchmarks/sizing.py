"""What a load needs, calculated from the measured cost of one job and from GitHub's rate limits."""

import math
from typing import NamedTuple

from benchmarks.results import figure, table
from worker.commands.worker import CONCURRENCY

LOADS = (100, 10_000, 1_000_000)
JOBS_A_PULL_REQUEST = 4
PEAK = 3
"""The busiest hour, as a multiple of the mean one."""
RETENTION_DAYS = 90
REQUESTS_AN_HOUR = 5000
"""GitHub's primary limit, for the smallest installation."""
WRITES_AN_HOUR = 500
"""Its secondary limit on creating content, if check runs count towards that."""


class JobCost(NamedTuple):
    """Of one pull request of five commits."""

    cpu_seconds: float
    """In the receiver and the workers."""
    seconds: float
    """For which it holds a worker's thread."""
    requests: float
    writes: float
    stored_bytes: float
    """A later job for the same pull request replaces them."""


def needs(cost: JobCost, pull_requests_a_day: int) -> dict[str, float]:
    an_hour = PEAK * JOBS_A_PULL_REQUEST * pull_requests_a_day / 24
    a_second = an_hour / 3600
    share_of_a_limit = max(cost.requests / REQUESTS_AN_HOUR, cost.writes / WRITES_AN_HOUR)
    return {
        "pull requests a day": pull_requests_a_day,
        "jobs an hour at the peak": an_hour,
        "cores": math.ceil(a_second * cost.cpu_seconds),
        f"workers of {CONCURRENCY} threads": math.ceil(a_second * cost.seconds / CONCURRENCY),
        "GitHub requests an hour": an_hour * cost.requests,
        "installations, at least": math.ceil(an_hour * share_of_a_limit),
        f"database after {RETENTION_DAYS} days, GB": RETENTION_DAYS * pull_requests_a_day * cost.stored_bytes / 1e9,
    }


def sizing_text(cost: JobCost) -> str:
    lines = [needs(cost, load) for load in LOADS]
    return (
        f"Calculated, not measured. The measured job takes {figure(1000 * cost.cpu_seconds)} ms of CPU, holds a thread "
        f"for {figure(cost.seconds)} s,\nmakes {figure(cost.requests)} requests, of which {figure(cost.writes)} write, "
        f"and stores {figure(cost.stored_bytes / 1000)} kB.\n\n"
        + table(list(lines[0]), ([figure(value) for value in line.values()] for line in lines))
    )
