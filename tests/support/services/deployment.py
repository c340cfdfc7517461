"""saywhy as real processes on loopback: on one machine's defaults, or scaled out."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

from sqlalchemy import update

from saywhy.service.settings import Settings
from saywhy.store import jobs, schema
from saywhy.store.database import connect
from tests.support.services.servers import free_port, wait_until

ADMIN_TOKEN = "the admin token of the tests"


def is_alive(pid):
    """A process that has ended but was not yet reaped does not count."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def children_of(pid):
    """Command lines by process id."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            state, parent = (folder / "stat").read_text().rpartition(") ")[2].split()[:2]
            if int(parent) == pid and state != "Z":
                found[int(folder.name)] = (folder / "cmdline").read_text().replace("\0", " ")
    return found


class Deployment:
    """With `workers=0`, `saywhy serve` runs its own. `settings` must name a GitHub on loopback."""

    def __init__(self, folder, settings, workers=0, worker_options=()):
        assert settings["SAYWHY_GITHUB_API_URL"].startswith("http://127.0.0.1:")
        self.folder, self.port = Path(folder), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.settings = {"SAYWHY_DATA_DIR": str(self.folder / "data"), "SAYWHY_ADMIN_TOKEN": ADMIN_TOKEN, **settings}
        self.server, self.workers = None, []
        self._worker_count, self._worker_options = workers, worker_options
        self._started = []
        self._database = None

    def __enter__(self):
        try:
            self.start_server()
            self.workers = [self.start_worker() for _ in range(self._worker_count)]
            self.wait_for_workers(max(self._worker_count, 1))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for process in self._started:
            self.kill(process)
        if self._database:
            self._database.dispose()

    @property
    def database(self):
        self._database = self._database or connect(Settings.from_environment(self.settings))
        return self._database

    def start_server(self):
        options = ["--no-worker"] if self._worker_count else []
        self.server = self.start("-m", "saywhy", "serve", "--port", str(self.port), *options)

    def start_worker(self):
        """With a data folder of its own, as on another machine."""
        elsewhere = str(self.folder / f"worker-{len(self._started)}")
        return self.start("-m", "saywhy", "worker", *self._worker_options, SAYWHY_DATA_DIR=elsewhere)

    def start(self, *arguments, **settings):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("SAYWHY_")}
        with (self.folder / "stdout").open("a") as out, (self.folder / "stderr").open("a") as err:
            process = subprocess.Popen(
                [sys.executable, *arguments],
                env={**inherited, **self.settings, **settings},
                cwd=self.folder,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        self._started.append(process)
        return process

    def kill(self, process):
        """SIGKILL a process that was started here, with all its children."""
        if not getattr(process, "killed", False):
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            process.killed = True

    def worker_pids(self):
        """The processes that run jobs."""
        parents = self.workers or [self.server]
        return [pid for p in parents for pid, line in children_of(p.pid).items() if "worker.process" in line]

    def get(self, path):
        request = urllib.request.Request(self.url + path, headers={"Authorization": f"Bearer {ADMIN_TOKEN}"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30) as response:
            return response.read().decode()

    def wait_for_workers(self, count):
        def ready():
            assert self.server.poll() is None, self.log_text()
            with contextlib.suppress(OSError):
                return json.loads(self.get("/readyz"))["workers"] >= count

        self.wait(ready, "the service to start")

    def wait(self, condition, what):
        return wait_until(condition, lambda: f"{what}. The log ends:\n{self.log_text()[-6000:]}")

    def deliver(self, *deliveries, skip_waits=False):
        """Send webhooks, and wait until their jobs have ended."""
        assert [delivery.send(f"{self.url}/webhook") for delivery in deliveries] == [202] * len(deliveries)

        def ended():
            if skip_waits:
                self.skip_waits_for_heads()
            return self.is_idle()

        self.wait(ended, "the jobs to end")

    def skip_waits_for_heads(self):
        """After a late delivery, a job waits 15 seconds in all for GitHub to show the head that it named."""
        job, now = schema.jobs.c, time.time()
        waiting = (job.state == "queued", job.due_at > now, job.error.contains("does not show the head"))
        with self.database.begin() as connection:
            connection.execute(update(schema.jobs).where(*waiting).values(due_at=now))

    def is_idle(self):
        backlog = jobs.backlog(self.database)
        return not (backlog.queued or backlog.running)

    def log_text(self):
        return (self.folder / "stderr").read_text()

    def log(self):
        return [json.loads(line) for line in self.log_text().split("\n")[:-1]]
