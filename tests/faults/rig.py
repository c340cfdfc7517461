"""A deployment with its own servers and stand-in, and the ways to break it."""

import contextlib
import math
import os
import random
import signal
import time

from tests.support.services import PostgreSQL, Redis
from tests.support.services.deployment import Deployment, children_of
from tests.support.standin import StandIn

COLUMNS = ("one-machine", "scaled-out")


class Rig:
    def __init__(self, folder, column, *, fault_seconds, hang_seconds, **settings):
        self._folder, self._scaled, self._settings = folder, column == "scaled-out", settings
        self._seconds, self._hang_seconds = fault_seconds, hang_seconds
        self._random = random.Random(0)

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            self.hub = stack.enter_context(StandIn())
            # The script compresses hours of traffic into minutes, and brings on rate limits by itself.
            self.hub.faults.reads_per_hour = self.hub.faults.writes_per_minute = math.inf
            self.hub.faults.writes_per_hour = math.inf
            settings = {**self.hub.environment(self._folder), "SAYWHY_LOG_LEVEL": "debug", **self._settings}
            if self._scaled:
                self.redis, self.postgresql = stack.enter_context(Redis()), stack.enter_context(PostgreSQL())
                settings.update(SAYWHY_BROKER_URL=self.redis.url, SAYWHY_DATABASE_URL=self.postgresql.new_database())
            self.saywhy = stack.enter_context(Deployment(self._folder, settings, workers=2 * self._scaled))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error):
        return self._stack.__exit__(*error)

    @property
    def faults(self):
        everywhere = [self.server_errors, self.lost_answers, self.time_outs, self.expired_tokens, self.rate_limits]
        everywhere += [self.kill_a_worker, self.kill_the_receiver, self.kill_serve_whole]
        scaled = [self.kill_a_worker_whole, self.restart_redis, self.empty_redis, self.restart_postgresql]
        return everywhere + scaled * self._scaled

    def server_errors(self):
        for status in (500, 502, 503):
            self.hub.fail(status, share=0.15)
        self._for_a_while()

    def lost_answers(self):
        self.hub.fail(502, "^(POST|PUT|PATCH) /repos", share=0.5, applied=True)
        self._for_a_while()

    def time_outs(self):
        self.hub.fail("hang", "^GET /repos", seconds=self._hang_seconds)
        self.hub.fail("hang", "^POST .*/(reviews|check-runs)", applied=True, seconds=self._hang_seconds)
        self._for_a_while()

    def expired_tokens(self):
        with self.hub.lock:
            self.hub.expire_tokens()

    def rate_limits(self):
        for kind in ("primary", "secondary"):
            self.hub.fail(kind, "/repos/", times=3, seconds=self._seconds)
        self._for_a_while()

    def kill_a_worker(self):
        """The process that runs jobs. Its parent must start another."""
        self._kill(self._random.choice(self.saywhy.wait(self.saywhy.worker_pids, "a worker")))

    def kill_the_worker_of(self, delivery):
        starts = [line for line in self.saywhy.log() if line["message"] == "Job started"]
        self._kill([line["pid"] for line in starts if line["delivery"] == delivery.guid][-1])

    def kill_the_receiver(self):
        def receivers():
            return [pid for pid, line in children_of(self.saywhy.server.pid).items() if " serve " in line]

        self._kill(self.saywhy.wait(receivers, "a receiver")[0])

    def kill_serve_whole(self):
        self.saywhy.kill(self.saywhy.server)
        self.saywhy.start_server()
        self.saywhy.wait_for_workers(0)

    def kill_a_worker_whole(self):
        self.saywhy.kill(self.saywhy.workers.pop(0))
        self.saywhy.workers.append(replacement := self.saywhy.start_worker())
        self.saywhy.wait(lambda: "worker.process" in str(children_of(replacement.pid)), "the new worker")

    def restart_redis(self):
        self._restart(self.redis)

    def empty_redis(self):
        self.redis.empty()

    def restart_postgresql(self):
        self._restart(self.postgresql)

    def _restart(self, server):
        server.crash()
        time.sleep(self._seconds)
        server.start()

    def _for_a_while(self):
        time.sleep(self._seconds)
        with self.hub.lock:
            self.hub.faults.clear()

    def _kill(self, pid):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
