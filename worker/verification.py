"""Ask GitHub whether an installation is suspended and which repositories it has, after a webhook said that changed."""

import logging

from sqlalchemy import Engine

from saywhy.github import registration
from saywhy.github.app import App, configured_app
from saywhy.github.errors import GitHubError, InstallationGone, NotFound, RateLimited, Refused, Unavailable
from saywhy.service.jobs import Job
from saywhy.service.logs import log_fields
from saywhy.service.settings import Settings
from saywhy.store import installations, locks, repositories

RETRY_SECONDS = 60
REFUSED_RETRY_SECONDS = 3600
_LOCK, _LOCK_SECONDS = "verification", 120

log = logging.getLogger(__name__)


def verify_due(settings: Settings, database: Engine, worker_name: str) -> None:
    """Call this every few seconds. Only one worker at a time asks GitHub."""
    due_installations = installations.due_for_verification(database)
    due_repositories = repositories.due_for_verification(database)
    if not (due_installations or due_repositories) or (app := configured_app(settings)) is None:
        return
    if not locks.acquire(database, _LOCK, worker_name, _LOCK_SECONDS):
        return
    try:
        for installation_id in due_installations:
            with log_fields(installation=installation_id):
                _verify_installation(app, database, installation_id)
        for installation_id, repository_ids in due_repositories.items():
            with log_fields(installation=installation_id):
                _verify_repositories(app, database, installation_id, repository_ids)
    finally:
        locks.release(database, _LOCK)


def follow_transfer(app: App, database: Engine, job: Job) -> None:
    """Before a job runs, move its repository's rows to the job's installation if GitHub says that it is there now."""
    if not repositories.register(database, job.installation_id, job.repository_id):
        return
    try:
        is_present = job.repository_id in registration.repository_ids(app, job.installation_id)
    except (Refused, Unavailable):
        is_present = False
    if is_present:
        repositories.confirm_present(database, job.installation_id, job.repository_id)
    else:
        repositories.request_verification(database, job.installation_id, [job.repository_id], RETRY_SECONDS)


def _verify_installation(app: App, database: Engine, installation_id: int) -> None:
    try:
        is_suspended = registration.installation(app, installation_id).suspended_at is not None
    except NotFound:
        is_suspended = False  # its jobs run, find that it was uninstalled, and are dropped
    except GitHubError as error:
        log.warning("Could not read the installation's state: %s", error)
        installations.request_verification(database, installation_id, _retry_delay(error))
        return
    if is_suspended:
        installations.suspend(database, installation_id)
    else:
        installations.unsuspend(database, installation_id)


def _verify_repositories(app: App, database: Engine, installation_id: int, repository_ids: list[int]) -> None:
    """Verify an installation's repositories.

    Only a complete list that lacks one confirms its removal, never an error.
    """
    try:
        present = registration.repository_ids(app, installation_id)
    except GitHubError as error:
        log.warning("Could not list the installation's repositories: %s", error)
        repositories.request_verification(database, installation_id, repository_ids, _retry_delay(error))
        return
    for repository_id in repository_ids:
        confirm = repositories.confirm_present if repository_id in present else repositories.confirm_absent
        confirm(database, installation_id, repository_id)


def _retry_delay(error: GitHubError) -> float:
    if isinstance(error, RateLimited):
        return max(error.seconds, RETRY_SECONDS)
    return REFUSED_RETRY_SECONDS if isinstance(error, Refused | InstallationGone) else RETRY_SECONDS
