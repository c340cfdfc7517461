"""One job's access to GitHub, the cache and the repository's shared state."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import msgspec

from saywhy.errors import SaywhyError
from saywhy.github.app import configured_app
from saywhy.github.client import Client
from saywhy.github.errors import Refused
from saywhy.github.payloads import Pull
from saywhy.github.publisher import Publisher
from saywhy.github.repository import Repository
from saywhy.service.jobs import Job, LeaseLost, Payload, RetryLater
from saywhy.store import cache, locks, writes
from saywhy.store.coordination import SharedState
from worker.context import JobContext

T = TypeVar("T")

HOUR = 3600
DAY = 24 * HOUR
MAX_WRITES = 25
"""No attempt at a job may send more writes to GitHub than this."""
_LOCK_WAIT_SECONDS = 2


class Work:
    def __init__(self, job: Job, context: JobContext) -> None:
        if (app := configured_app(context.settings)) is None:
            raise SaywhyError("the worker has no App credentials: set SAYWHY_APP_ID and SAYWHY_PRIVATE_KEY_FILE")
        self.app = app
        self.job = job
        self.context = context
        self.database = context.database
        self.state = SharedState(context.database, job.installation_id, job.repository_id)
        self.repository = Repository(self._client(), job.repository)
        self.publisher = Publisher(app, self.repository, self.before_write)
        self._writes = 0

    def before_write(self) -> None:
        """Raise if the job may not write now. Otherwise count the write towards the job's and GitHub's limits."""
        self.context.guard()
        if self._writes >= MAX_WRITES:
            raise Refused(f"the job reached its limit of {MAX_WRITES} writes")
        self._writes += 1
        writes.record(self.database, self.job.installation_id, is_status=self.job.kind == "statuses")

    @contextmanager
    def locked(self, kind: str, name: str | int, reason: str) -> Iterator[None]:
        """Hold one of the repository's locks, or put the job back for that reason if another job holds it."""
        key = f"{kind}:{self.job.repository_id}:{name}"
        # After this time, the job can have no write in progress.
        longest = self.context.settings.job_seconds + self.repository.client.timeout
        if not locks.acquire(self.database, key, self.job.subject, longest):
            raise RetryLater(reason, _LOCK_WAIT_SECONDS, counts=False)
        is_ours = True
        try:
            yield
        except LeaseLost:
            is_ours = False  # the worker that has the job now holds the lock too
            raise
        finally:
            if is_ours:
                locks.release(self.database, key)

    def pull(self, number: int) -> Pull:
        return self.repository.pull(number, self.job.repository_id)

    def repository_for_this_thread(self) -> Repository:
        """Return a `Repository` with its own client, because threads must not share one."""
        return Repository(self._client(), self.repository.name)

    def with_organisation(self) -> list[Repository]:
        """Return the repository, and then the one that holds its owner's defaults."""
        names = dict.fromkeys([self.repository.name, f"{self.repository.owner}/.github"])
        return [Repository(self.repository.client, name) for name in names]

    def follow_with(self, payload: Payload) -> None:
        self.context.enqueue(self.job.then(payload))

    def recall(self, key: str, kind: type[T]) -> T | None:
        text = cache.get(self.database, self.job.installation_id, key)
        try:
            return None if text is None else msgspec.json.decode(text, type=kind)
        except msgspec.ValidationError:  # Another version of saywhy wrote this entry.
            return None

    def remember(self, key: str, value: object, seconds: float) -> None:
        cache.put(self.database, self.job.installation_id, key, msgspec.json.encode(value).decode(), seconds)

    def forget(self, key: str) -> None:
        cache.drop(self.database, self.job.installation_id, key)

    def cached(self, key: str, kind: type[T], seconds: float, fetch: Callable[[], T]) -> T:
        if (value := self.recall(key, kind)) is None:
            value = fetch()
            self.remember(key, value, seconds)
        return value

    def _client(self) -> Client:
        return self.app.installation(self.job.installation_id).with_deadline(self.context.check_deadline)
