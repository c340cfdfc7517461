"""Write a repository's queued commit statuses, as far as the installation has writes to spare."""

import logging

from saywhy.github.errors import Refused
from saywhy.github.publisher import Status
from saywhy.service.jobs import QueuedStatuses, RetryLater
from saywhy.store import statuses, writes
from worker.steps.statuses import MAX_STATUSES
from worker.steps.work import DAY, Work

log = logging.getLogger(__name__)


def handle(work: Work, payload: QueuedStatuses) -> None:
    database, repository_id = work.database, work.job.repository_id
    statuses.drop_queued_before(database, repository_id, seconds_ago=DAY)
    for count in range(MAX_STATUSES):
        if (queued := statuses.next_queued(database, repository_id)) is None:
            return
        if wait := writes.seconds_until_status(database, work.job.installation_id):
            raise RetryLater("the remaining writes are kept for checks and reviews", wait + 1, counts=False)
        if count == 0:
            work.repository.confirm_name(repository_id)
        try:
            work.publisher.status(queued.sha, Status(queued.state, queued.description))
        except Refused as error:
            log.warning("A status was refused: %s", error)
            statuses.drop_queued(database, repository_id, [queued.sha])
        else:
            statuses.mark_written(database, repository_id, queued)
    if statuses.next_queued(database, repository_id):
        work.follow_with(payload)  # any check that came in meanwhile runs first


def give_up(work: Work, payload: QueuedStatuses, reason: str) -> None:
    """Try again, since there is nowhere to report this failure.

    If that raises, the job is kept while GitHub is down.
    """
    handle(work, payload)
