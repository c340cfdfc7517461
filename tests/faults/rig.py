"""A deployment with its own servers and stand-in, and the ways to break it."""

import contextlib
import os
import random
import signal
import time

from sqlalchemy import select, update

from saywhy.store import schema
from tests.support.services import PostgreSQL, Redis
from tests.support.services.deployment import Deployment, children_of
from tests.support.standin import StandIn

COLUMNS = ("one-machine", "scaled-out")


class Rig:
    def __init__(
        self, folder, column, *, fault_seconds, hang_seconds, throttled_writes=0, skip_waits=False, **settings
    ):
        self._folder, self._scaled, self._settings = folder, column == "scaled-out", settings
        self._seconds, self._hang_seconds = fault_seconds, hang_seconds
        self._throttled_writes = throttled_writes  # each one pauses its installation for 20 seconds
        self._skip_waits = skip_waits
        self._random = random.Random(0)
        self.minutes_skipped = 0

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            self.hub = stack.enter_context(StandIn())
            settings = {**self.hub.environment(self._folder), "SAYWHY_LOG_LEVEL": "debug", **self._settings}
            if self._scaled:
                self.redis, self.postgresql = stack.enter_context(Redis()), stack.enter_context(PostgreSQL())
                settings.update(SAYWHY_BROKER_URL=self.redis.url, SAYWHY_DATABASE_URL=self.postgresql.new_database())
            self.saywhy = stack.enter_context(Deployment(self._folder, settings, workers=2 if self._scaled else 0))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error):
        return self._stack.__exit__(*error)

    @property
    def faults(self):
        everywhere = [self.server_errors, self.lost_answers, self.time_outs, self.expired_tokens, self.rate_limits]
        everywhere += [self.kill_a_worker, self.kill_the_receiver, self.kill_serve_whole]
        scaled = [self.kill_a_worker_whole, self.restart_redis, self.empty_redis, self.restart_postgresql]
        return everywhere + scaled if self._scaled else everywhere

    def is_settled(self):
        """Whether all jobs have ended. While only statuses wait for spare writes, each call skips a minute."""
        if self._skip_waits:
            self.saywhy.skip_waits_for_heads()
        jobs, writes = schema.jobs, schema.writes
        with self.saywhy.database.begin() as connection:
            unfinished = connection.execute(select(jobs).where(jobs.c.due_at.is_not(None))).all()
            if unfinished and all(map(_waits_for_spare_writes, unfinished)):
                with self.hub.lock:
                    self.hub.faults.pass_time(60)
                connection.execute(update(writes).values(sent_at=writes.c.sent_at - 60))
                connection.execute(update(jobs).filter_by(state="queued").values(due_at=jobs.c.due_at - 60))
                self.minutes_skipped += 1
        return not unfinished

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
        self.hub.fail("too quickly", "^POST .*/reviews", times=self._throttled_writes)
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


def _waits_for_spare_writes(job):
    return job.state == "queued" and job.due_at > time.time() and "remaining writes are kept" in (job.error or "")
