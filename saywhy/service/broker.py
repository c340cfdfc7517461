"""What receiver and workers share of Celery. A message only wakes a worker: the job is in the database."""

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
from saywhy.service.settings import EMBEDDED_BROKER, Settings

CHECK_QUEUE, CHECK_TASK = "checks", "saywhy.check"
RETRAIN_QUEUE, RETRAIN_TASK = "retrain", "saywhy.retrain"

# A worker that wakes takes every job that is due, so a longer line of wake-ups would add nothing.
_ENOUGH_WAKE_UPS = 16
_RING_INTERVAL = 0.02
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
        url += "localhost"  # unused, but kombu warns without a host
        folder = str(settings.private_dir("broker"))
        options = {"data_folder_in": folder, "data_folder_out": folder, "polling_interval": 0.02}
        app.conf.update(broker_transport=f"{__name__}:FolderTransport", broker_transport_options=options)
    elif url.startswith(("redis://", "rediss://", "redis+socket://")):
        if url.startswith("rediss://") and "ssl_cert_reqs=" not in url:
            url += f"{'&' if '?' in url else '?'}ssl_cert_reqs=required"  # kombu would trust any certificate
        options = {"socket_timeout": 2, "socket_connect_timeout": 2, "socket_keepalive": True}
        app.conf.update(
            worker_disable_prefetch=True,
            broker_transport_options={**options, "global_keyprefix": "saywhy:", "health_check_interval": 10},
        )
    else:
        raise SaywhyError(_WRONG_URL)
    # Not `broker_url`, which CELERY_BROKER_URL in the environment would overrule.
    app.conf.update(broker_read_url=url, broker_write_url=url)
    try:
        app.connection_for_write()  # reads the address, and does not connect
    except (ValueError, KeyError) as error:
        raise SaywhyError(_WRONG_URL) from error
    return app


def waiting(app: Celery, queue: str) -> int:
    """How many messages no worker has taken yet. Raises when the broker cannot be reached."""
    with app.pool.acquire(block=True) as connection:
        connection.ensure_connection(max_retries=0)
        return int(connection.default_channel.queue_declare(queue).message_count)


class WorkerNotifier:
    """Wakes a worker from a thread of its own, so that a slow or absent broker delays nobody."""

    def __init__(self, app: Celery) -> None:
        self._app = app
        self._pressed = threading.Event()
        threading.Thread(target=self._run, name="notifier", daemon=True).start()

    def notify(self) -> None:
        self._pressed.set()

    def _run(self) -> None:
        working = True
        while self._pressed.wait():
            self._pressed.clear()
            try:
                if waiting(self._app, CHECK_QUEUE) < _ENOUGH_WAKE_UPS:
                    self._app.send_task(CHECK_TASK, ignore_result=True)
                working = True
            except Exception as error:
                if working:
                    log.warning("The broker cannot be reached; jobs wait in the database: %s", error)
                working = False
            time.sleep(_RING_INTERVAL if working else 1)


class _FolderChannel(filesystem.Channel):  # type: ignore[misc]
    """kombu's own writes files in place, and a worker that reads one half-written stops for good."""

    supports_fanout = False
    get_table = virtual.Channel.get_table

    def _put(self, queue: str, payload: object, **_: Any) -> None:
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4().hex}")
        draft.write_text(dumps(payload))
        draft.rename(f"{draft}.{queue}.msg")


class FolderTransport(filesystem.Transport):  # type: ignore[misc]
    Channel = _FolderChannel
