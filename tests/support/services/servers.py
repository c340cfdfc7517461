import atexit
import contextlib
import functools
import itertools
import os
import pwd
import random
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg
import redis


def free_port():
    """Below the range that the system hands out, so that no connection takes it while its server restarts."""
    for port in random.SystemRandom().sample(range(12000, 32000), 50):
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError("found no free port")


def wait_until(condition, what="the condition", seconds=90):
    """The condition's first true value. The limit is long, so that a loaded machine fails no test."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what() if callable(what) else what}")
        time.sleep(0.05)
    return value


class _Server:
    """Runs inside a `with` block. After `crash`, `start` brings it back on the same port."""

    crash_signal = signal.SIGKILL

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="saywhy-test-"))
        self.port = free_port()
        self.process = None
        self.as_user = {}

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(self.command(), cwd=self.folder, stdout=log, stderr=log, **self.as_user)
        wait_until(lambda: self.process.poll() is not None or self.answers(), type(self).__name__)
        assert self.process.poll() is None, (self.folder / "log").read_text()

    def crash(self):
        self.process.send_signal(self.crash_signal)
        self.process.wait()


class Redis(_Server):
    """Keeps nothing on disk, so it comes back empty."""

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def answers(self):
        try:
            return self._call("PING")
        except redis.ConnectionError:
            return False

    def empty(self):
        self._call("FLUSHALL")

    def _call(self, command):
        with redis.Redis.from_url(self.url) as client:
            return client.execute_command(command)


class PostgreSQL(_Server):
    crash_signal = signal.SIGQUIT  # no checkpoint: the next start recovers from the log

    def __init__(self, fsync=False):
        super().__init__()
        self._fsync, self._numbers = fsync, itertools.count()
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = shutil.which("initdb") or next(reversed(debian), None)
        assert initdb, "PostgreSQL is not installed; run tests/prerequisites.sh"
        self._programs = Path(initdb).resolve().parent
        if os.getuid() == 0:  # which PostgreSQL refuses to run as
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self.as_user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        options = ["--username=saywhy", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        subprocess.run([initdb, *options, "data"], cwd=self.folder, check=True, capture_output=True, **self.as_user)

    def command(self):
        options = {"listen_addresses": "127.0.0.1", "port": self.port, "fsync": self._fsync, "max_connections": 200}
        settings = [f"--{name}={value}" for name, value in options.items()]
        return [self._programs / "postgres", "-D", "data", "--unix_socket_directories=", *settings]

    def answers(self):
        try:
            psycopg.connect(self._url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self):
        """The URL of an empty database."""
        name = f"test_{next(self._numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://saywhy@127.0.0.1:{self.port}/{name}"


@functools.cache
def shared_postgresql():
    """One server for all the tests of this process that do not crash it."""
    server = PostgreSQL().__enter__()
    atexit.register(server.__exit__)
    return server
