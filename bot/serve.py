"""`saywhy serve`: run gunicorn, whose master process also keeps one worker running.

The master imports neither Flask nor SQLAlchemy, which saves memory.
"""

import argparse
import logging
import os
import signal
import socket
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.glogging import Logger

from bot.web.connections import IDLE_SECONDS, ReceiverWorker
from bot.welcome import welcome
from saywhy.cli.arguments import positive, whole_number
from saywhy.errors import SaywhyError
from saywhy.service.logs import configure_logging
from saywhy.service.processes import Child, preflight
from saywhy.service.settings import Settings

THREADS = 32
# Browsers refuse wildcard addresses, so links use the loopback address instead.
_BROWSABLE = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "[::1]"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=whole_number(0, 65_535), default=8000, help="(default: %(default)s)")
    parser.add_argument("--no-worker", action="store_true", help="only receive; run `saywhy worker` apart")
    parser.add_argument("--receivers", type=positive, default=1, metavar="N", help="receiver processes (default: 1)")


def run(args: argparse.Namespace) -> int:
    settings = Settings.from_environment()
    preflight()
    listener = _listen(args.host, args.port)
    host = _BROWSABLE.get(args.host) or (f"[{args.host}]" if ":" in args.host else args.host)
    print(welcome(settings, f"http://{host}:{listener.getsockname()[1]}"), flush=True)
    configure_logging(settings.log_level)

    worker = None if args.no_worker else Child("worker.process")
    master = os.getpid()
    try:
        _Master(_Receiver(settings, listener.detach(), args.receivers), worker).run()
    finally:
        # gunicorn's forked receivers also run this block when they exit.
        if worker and os.getpid() == master:
            worker.stop()
    return 0


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise SaywhyError(f"cannot listen on {host}, port {port}: {error}. Try --port or --host.") from error


class _Receiver(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, listener: int, processes: int) -> None:
        self._settings = settings
        self._options = {
            "bind": f"fd://{listener}",
            "workers": processes,
            "worker_class": ReceiverWorker,
            "keepalive": IDLE_SECONDS,
            "threads": THREADS,
            "graceful_timeout": 10,
            "control_socket_disable": True,
            "logger_class": _Logger,
            "worker_exit": _save_counters,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from bot.app import create_app

        app = create_app(self._settings)
        service = app.extensions["saywhy"]
        service.counters.keep_saving(service.database)
        return app


def _save_counters(_master: object, receiver: Any) -> None:
    if app := getattr(receiver, "wsgi", None):
        service = app.extensions["saywhy"]
        service.counters.try_to_save(service.database)


class _Logger(Logger):  # type: ignore[misc]
    def setup(self, _config: object) -> None:
        """Send gunicorn's warnings to the JSON log."""
        self.loglevel = logging.WARNING
        self.error_log.propagate = True


class _Master(Arbiter):  # type: ignore[misc]
    # Closing the terminal stops the service, unless it runs under nohup.
    SIGNALS = tuple(number for number in Arbiter.SIGNALS if number != signal.SIGHUP)

    def __init__(self, receiver: _Receiver, worker: Child | None) -> None:
        self._worker = worker
        super().__init__(receiver)

    def manage_workers(self) -> None:
        """gunicorn calls this every second, and whenever a child ends."""
        if self._worker:
            self._worker.keep_running()
        super().manage_workers()

    def stop(self, graceful: bool = True) -> None:
        if self._worker:
            self._worker.ask_to_stop()
        super().stop(graceful)

    def handle_int(self) -> None:
        """Let running jobs finish on Ctrl-C, as on SIGTERM."""
        self.handle_term()
