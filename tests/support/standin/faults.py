"""Things that go wrong between us and GitHub, on request, and GitHub's own rate limits."""

import math
import random
import re
import time
from collections import defaultdict, deque
from dataclasses import dataclass

from tests.support.standin.replies import failure


@dataclass
class Fault:
    what: int | str
    """An HTTP status, or "hang", "too quickly", "primary" or "secondary"."""
    match: str
    """Searched for in "METHOD /path"."""
    times: float
    share: float
    applied: bool
    """The request takes effect, and only its answer is lost."""
    seconds: float


class Faults:
    def __init__(self):
        self.planned = []
        self.reads_per_hour = 5000
        self.writes_per_minute = 80
        self.writes_per_hour = 500
        self._random = random.Random(0)
        self._limited = {}  # caller -> (which limit, until when)
        self._hour = {}  # caller -> [requests, when the count resets]
        self._writes = defaultdict(deque)

    def draw(self, line, caller):
        """The fault that this request meets. A rate limit then holds for all of the caller's requests."""
        for fault in self.planned:
            if fault.times > 0 and re.search(fault.match, line) and self._random.random() < fault.share:
                fault.times -= 1
                if fault.what not in ("primary", "secondary"):
                    return fault
                self._limited[caller] = (fault.what, time.time() + fault.seconds)
                break
        return None

    def clear(self):
        self.planned.clear()
        self._limited.clear()

    def pass_time(self, seconds):
        """Make all counted requests that much older."""
        for caller, writes in self._writes.items():
            self._writes[caller] = deque(moment - seconds for moment in writes)
        for hour in self._hour.values():
            hour[1] -= seconds

    def refusal(self, caller, is_write):
        """Count a request against the caller's limits; past one, the answer to give."""
        now = time.time()
        hour = self._hour.get(caller)
        if hour is None or hour[1] <= now:
            hour = self._hour[caller] = [0, now + 3600]
        writes = self._writes[caller]
        while writes and writes[0] < now - 3600:
            writes.popleft()
        limit, until = self._limited.get(caller, (None, 0))
        if until <= now and hour[0] >= self.reads_per_hour:
            limit, until = "primary", hour[1]
        elif until <= now and is_write:
            windows = ((self.writes_per_minute, 60), (self.writes_per_hour, 3600))
            ends = [writes[-most] + seconds for most, seconds in windows if len(writes) >= most]
            limit, until = "secondary", max(ends, default=0)
        if until <= now:
            hour[0] += 1
            if is_write:
                writes.append(now)
            return None
        if limit == "primary":
            headers = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": math.ceil(until)}
            return failure(403, "API rate limit exceeded for installation.", headers)
        headers = {"retry-after": math.ceil(until - now)}
        return failure(429, "You have exceeded a secondary rate limit.", headers)

    def headers(self, caller):
        used, reset = self._hour.get(caller, (0, time.time() + 3600))
        remaining = min(self.reads_per_hour - used, 10**9)
        limit = min(self.reads_per_hour, 10**9)
        return {"x-ratelimit-limit": limit, "x-ratelimit-remaining": remaining, "x-ratelimit-reset": math.ceil(reset)}
