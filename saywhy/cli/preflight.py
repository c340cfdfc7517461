"""The checks that `serve` and `worker` run before they start, so that a fault is reported at once and in one line."""

import contextlib
import stat
import sys

from saywhy.classifier.bundle import SHIPPED, verify
from saywhy.errors import SaywhyError
from saywhy.service.broker import create_celery
from saywhy.service.credentials import load_credentials
from saywhy.service.llm import reworder_from_environment
from saywhy.service.settings import Settings
from saywhy.store.database import open_database
from saywhy.store.integrity import verify_database


def prepare(settings: Settings) -> None:
    folder = settings.private_dir()
    # A folder that already holds files may be shared, so its mode stays. Each of our files in it is private.
    if not any(folder.iterdir()) and not folder.stat().st_mode & stat.S_ISVTX:
        with contextlib.suppress(PermissionError):
            folder.chmod(0o700)
    load_credentials(settings)
    create_celery(settings)
    reworder_from_environment()
    verify(SHIPPED)
    database = open_database(settings)
    verify_database(database)
    database.dispose()


if __name__ == "__main__":
    try:
        prepare(Settings.from_environment())
    except (SaywhyError, OSError) as error:
        sys.exit(str(error))
