"""What `serve` and `worker` make sure of before they start, so that a wrong setting is one clear line."""

import contextlib
import stat
import sys

from saywhy.errors import SaywhyError
from saywhy.service.broker import create_celery
from saywhy.service.credentials import load_credentials
from saywhy.service.settings import Settings
from saywhy.store.database import open_database


def prepare(settings: Settings) -> None:
    folder = settings.private_dir()
    # An empty folder was made for us. One that holds other things is not ours to close: there, each of
    # our own files is private.
    if not any(folder.iterdir()) and not folder.stat().st_mode & stat.S_ISVTX:
        with contextlib.suppress(PermissionError):
            folder.chmod(0o700)
    load_credentials(settings)
    create_celery(settings)
    open_database(settings).dispose()


if __name__ == "__main__":
    try:
        prepare(Settings.from_environment())
    except (SaywhyError, OSError) as error:
        sys.exit(str(error))
