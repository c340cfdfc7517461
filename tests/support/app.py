"""The App in one process: the receiver's reader, the job store, the runner and the handlers, on the stand-in."""

import dataclasses

import pytest
from sqlalchemy import select, update

from bot.webhook.events import read_event
from bot.webhook.routes import record_change
from saywhy.core.file_kinds import routine_kinds
from saywhy.core.scoring import STRICTNESSES, ChangeThresholds, Scorer, Thresholds
from saywhy.errors import SaywhyError
from saywhy.github.app import shared_app
from saywhy.service.jobs import Job, LeaseLost, RetryLater
from saywhy.service.settings import Settings
from saywhy.store import jobs, schema
from tests.support.services.fixtures import migrated_database
from tests.support.standin import StandIn, webhooks
from worker import handlers
from worker.runner import REPORT_AFTER, Runner
from worker.verification import verify_due


class EvenScorer(Scorer):
    """The shipped model, asking wherever what or why is under a half, so that a new calibration moves no test.

    It asks nothing about a change to documentation, tests or lock files alone, so a test can see that a diff was read.
    """

    thresholds = dict.fromkeys(STRICTNESSES, Thresholds(0.5, 0.5, 0.5))

    def __init__(self, model):
        self.model, self.name = model, model.name
        self.change_thresholds = ChangeThresholds(speak=1e-9, speak_without_diff=0, mismatch=2)
        self.batches = []
        self.is_broken = False

    def read(self, texts):
        if self.is_broken:
            raise SaywhyError("the model cannot be loaded")
        self.batches.append(texts)
        return self.model.read(texts)

    def score_changes(self, pairs):
        return [
            scores._replace(speak=0.0) if routine_kinds(pair.change or ()) else scores
            for pair, scores in zip(pairs, self.model.score_changes(pairs), strict=True)
        ]


def shift_times(database, seconds):
    with database.begin() as connection:
        for table in schema.metadata.sorted_tables:
            for column in [column for column in table.c if column.name.endswith(("_at", "_until"))]:
                connection.execute(update(table).where(column > 0).values({column: column + seconds}))


class Service:
    def __init__(self, hub, repo, folder, model, **more):
        environment = {**hub.environment(folder), "SAYWHY_DATA_DIR": str(folder / "data"), **more}
        settings = Settings.from_environment(environment)
        self.hub, self.repo, self.settings = hub, repo, settings
        self.database = migrated_database(settings)
        self.scorer = EvenScorer(model)
        self.retries = []
        self.before_next_write = None
        self._bugs = []
        self._runner = Runner(settings, self.database, self, lambda: self.scorer, lambda: None)

    def handle(self, job, context):
        self._watched(handlers.handle, job, context)

    def give_up(self, job, context, reason):
        self._watched(handlers.give_up, job, context, reason)

    def _watched(self, function, job, context, *rest):
        def guard():
            hook, self.before_next_write = self.before_next_write, None
            if hook:
                hook()
            context.guard()

        try:
            function(job, dataclasses.replace(context, guard=guard), *rest)
        except RetryLater as retry:
            self.retries.append(retry)
            raise
        except (SaywhyError, LeaseLost):
            raise
        except Exception as bug:  # the runner would only log it
            self._bugs.append(bug)
            raise

    def receive(self, event, payload):
        delivery = self.hub.delivery(event, payload)
        read = read_event(event, delivery.guid, delivery.body)
        (jobs.enqueue if isinstance(read, Job) else record_change)(self.database, read)

    def pass_time(self, seconds):
        """Move every time in the database and in the stand-in's limits back, and run what has become due."""
        self.hub.faults.pass_time(seconds)
        shift_times(self.database, -seconds)
        self.drain()

    def drain(self):
        verify_due(self.settings, self.database, "the test")
        self._runner.drain()
        if self._bugs:
            raise self._bugs[0]

    def deliver(self, event, payload):
        """Run what follows from a delivery, with no pause between attempts, until a failure would be reported."""
        self.receive(event, payload)
        failing = update(schema.jobs).where(schema.jobs.c.attempts.between(1, REPORT_AFTER - 1))
        for _ in range(3 * REPORT_AFTER):
            self.drain()
            with self.database.begin() as connection:
                if not connection.execute(failing.filter_by(state="queued").values(due_at=0)).rowcount:
                    return

    def configure(self, text):
        self.repo.files[".github/saywhy.yml"] = text

    def changed(self, pull, action):
        self.deliver("pull_request", webhooks.pull_request(pull, action))
        return pull

    def opened(self, pull):
        return self.changed(pull, "opened")

    def pushed(self, branch, *messages):
        before = self.repo.branches.get(branch)
        commits = [self.repo.commit(message, branch) for message in messages]
        self.deliver("push", webhooks.push(self.repo, branch, before))
        return commits

    def queued(self, pull, *messages):
        payload = webhooks.merge_group(pull, messages)
        self.deliver("merge_group", payload)
        return self.repo.check(payload["merge_group"]["head_sha"])

    def press(self, pull, button, sender="maya"):
        self.deliver("check_run", webhooks.check_run(self.repo, pull.check, button, sender))

    def comment(self, pull, text, sender="maya"):
        self.deliver("issue_comment", webhooks.issue_comment(pull, text, sender))

    def summary(self, pull):
        return pull.check["output"]["summary"].replace("\\", "")

    def rows(self, table):
        with self.database.connect() as connection:
            return connection.execute(select(schema.metadata.tables[table])).all()


@pytest.fixture(scope="module")
def hub():
    with StandIn("/api/v3") as hub:
        yield hub
    shared_app.cache_clear()


@pytest.fixture
def repo(hub):
    hub.reset()
    repo = hub.repository("acme/widgets")
    repo.permissions["maya"] = "write"
    return repo


@pytest.fixture
def app(hub, repo, tmp_path, scorer):
    service = Service(hub, repo, tmp_path, scorer)
    yield service
    service.database.dispose()
    assert not hub.violations
