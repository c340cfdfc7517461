"""The Celery settings of receivers and workers. A message only wakes a worker, since the job is in the database."""

import logging
import threading
import time
import uuid
from pathlib import Path
from typing import Any

from celery import Celery
from kombu.transport import filesystem, virtual
from kombu.utils.json import dumps

from saywhy.errors import SaywhyError
from saywhy.service.files import atomic_write
from saywhy.service.settings import EMBEDDED_BROKER, Settings

CHECK_QUEUE, CHECK_TASK = "checks", "saywhy.check"
RETRAIN_QUEUE, RETRAIN_TASK = "retrain", "saywhy.retrain"

# A worker that wakes takes every job that is due, so more waiting messages than this would add nothing.
_ENOUGH_WAKE_UPS = 16
_NOTIFY_INTERVAL_SECONDS = 0.02
_WRONG_URL = "SAYWHY_BROKER_URL must be redis://HOST:PORT/0 or rediss://HOST:PORT/0, or be left unset"

log = logging.getLogger(__name__)


def create_celery(settings: Settings) -> Celery:
    app = Celery("saywhy", set_as_current=False, fixups=[])
    app.conf.update(
        task_default_queue=CHECK_QUEUE,
        task_routes={RETRAIN_TASK: {"queue": RETRAIN_QUEUE}},
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_timeout=2,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_channel_error_retry=True,
        worker_enable_remote_control=False,
        worker_redirect_stdouts=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )
    url = settings.broker_url
    if url == EMBEDDED_BROKER:
        url += "localhost"  # The host is unused, but kombu warns without one.
        folder = str(settings.private_dir("broker"))
        options = {"data_folder_in": folder, "data_folder_out": folder, "polling_interval": 0.02}
        app.conf.update(broker_transport=f"{__name__}:FolderTransport", broker_transport_options=options)
    elif url.startswith(("redis://", "rediss://", "redis+socket://")):
        if url.startswith("rediss://") and "ssl_cert_reqs=" not in url:
            url += f"{'&' if '?' in url else '?'}ssl_cert_reqs=required"  # By default, kombu trusts any certificate.
        options = {"socket_timeout": 2, "socket_connect_timeout": 2, "socket_keepalive": True}
        app.conf.update(
            worker_disable_prefetch=True,
            broker_transport_options={**options, "global_keyprefix": "saywhy:", "health_check_interval": 10},
        )
    else:
        raise SaywhyError(_WRONG_URL)
    # `broker_url` is not used, because CELERY_BROKER_URL in the environment would override it.
    app.conf.update(broker_read_url=url, broker_write_url=url)
    try:
        app.connection_for_write()  # This validates the address without connecting.
    except (ValueError, KeyError) as error:
        raise SaywhyError(_WRONG_URL) from error
    return app


def waiting(app: Celery, queue: str) -> int:
    """Count the messages that no worker has taken yet. This raises when the broker cannot be reached."""
    with app.pool.acquire(block=True) as connection:
        connection.ensure_connection(max_retries=0)
        return int(connection.default_channel.queue_declare(queue).message_count)


class WorkerNotifier:
    """Wakes a worker from a background thread, so that a slow or absent broker does not delay the caller."""

    def __init__(self, app: Celery) -> None:
        self._app = app
        self._requested = threading.Event()
        threading.Thread(target=self._run, name="notifier", daemon=True).start()

    def notify(self) -> None:
        self._requested.set()

    def _run(self) -> None:
        is_reachable = True
        while self._requested.wait():
            self._requested.clear()
            try:
                if waiting(self._app, CHECK_QUEUE) < _ENOUGH_WAKE_UPS:
                    self._app.send_task(CHECK_TASK, ignore_result=True)
                is_reachable = True
            except Exception as error:
                if is_reachable:
                    log.warning("The broker cannot be reached; jobs wait in the database: %s", error)
                is_reachable = False
            time.sleep(_NOTIFY_INTERVAL_SECONDS if is_reachable else 1)


class _FolderChannel(filesystem.Channel):  # type: ignore[misc]
    """Write each message and then rename it. kombu writes in place, and a half-written file stops a worker."""

    supports_fanout = False
    get_table = virtual.Channel.get_table

    def _put(self, queue: str, payload: object, **_: Any) -> None:
        path = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4().hex}.{queue}.msg")
        with atomic_write(path, sync=False) as file:
            file.write(dumps(payload).encode())


class FolderTransport(filesystem.Transport):  # type: ignore[misc]
    Channel = _FolderChannel
