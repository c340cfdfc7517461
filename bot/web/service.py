"""What the routes of one receiver process share."""

import queue
import threading
from concurrent.futures import Future
from typing import cast

from flask import current_app

from saywhy.service.broker import WorkerNotifier, create_celery
from saywhy.service.jobs import Job
from saywhy.service.settings import Settings
from saywhy.store import jobs
from saywhy.store.counters import Counters
from saywhy.store.database import connect

# GitHub gives up on a delivery after ten seconds, so a later answer is useless.
RECORD_SECONDS = 9


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = connect(settings)
        self.celery = create_celery(settings)
        self.notifier = WorkerNotifier(self.celery)
        self.counters = Counters()
        self._unrecorded: queue.SimpleQueue[tuple[Job, Future[None]]] = queue.SimpleQueue()
        threading.Thread(target=self._record, name="recorder", daemon=True).start()

    def enqueue(self, job: Job) -> None:
        """Return once the job is on disk. Raise SQLAlchemyError or TimeoutError if it may not have been stored."""
        recorded: Future[None] = Future()
        self._unrecorded.put((job, recorded))
        recorded.result(RECORD_SECONDS)

    def _record(self) -> None:
        """Store deliveries that arrive together in one transaction, so that they wait for the disk only once."""
        while True:
            batch = [self._unrecorded.get()]
            while not self._unrecorded.empty():
                batch.append(self._unrecorded.get())
            try:
                jobs.enqueue(self.database, *(job for job, _ in batch))
            except Exception as error:
                for _, recorded in batch:
                    recorded.set_exception(error)
            else:
                self.notifier.notify()
                for _, recorded in batch:
                    recorded.set_result(None)


def service() -> Service:
    """Return the service of the app that is answering this request."""
    return cast(Service, current_app.extensions["saywhy"])
