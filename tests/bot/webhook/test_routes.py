import hmac
import io
import json
from urllib.parse import urlencode

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import select

from bot.app import create_app
from bot.webhook.routes import MAX_BODY_BYTES
from saywhy.service.credentials import Credentials, admin_token, save_credentials
from saywhy.store import installations, jobs, repositories, schema
from tests.support.services import free_port
from tests.support.services.fixtures import migrated_database, settings_in
from tests.support.standin import webhooks
from tests.support.standin.world import Repository

SECRET = "It's a Secret to Everybody"
FORM = "application/x-www-form-urlencoded"


class Receiver:
    def __init__(self, folder, **settings):
        self.database = migrated_database(settings_in(folder))
        self.settings = settings_in(folder, **{"SAYWHY_WEBHOOK_SECRET": SECRET, **settings})
        self.client = create_app(self.settings).test_client()

    def post(self, body, event="pull_request", secret=SECRET, content_type="application/json", **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        signature = "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()
        headers = {"X-GitHub-Event": event, "X-GitHub-Delivery": "guid", "X-Hub-Signature-256": signature, **headers}
        headers = {name: value for name, value in headers.items() if value is not None}
        return self.client.post("/webhook", data=body, headers=headers, content_type=content_type)

    @property
    def queued(self):
        return jobs.backlog(self.database).queued


@pytest.fixture
def receiver(tmp_path):
    return Receiver(tmp_path)


@pytest.fixture
def pull():
    return Repository("acme/widgets", 7).open_pull(["stuff"], title="Größe + 100% 🎉")


@pytest.fixture
def opened(pull):
    return webhooks.pull_request(pull)


def test_the_job_is_in_the_database_by_the_time_of_the_answer(receiver, pull, opened):
    assert receiver.post(opened).status_code == 202
    job = jobs.claim(receiver.database, 60).job
    assert (job.installation_id, job.repository, job.delivery_id) == (7, "acme/widgets", "guid")
    assert (job.payload.number, job.payload.head_sha) == (pull.number, pull.head)


def test_githubs_published_signature_verifies(receiver):
    published = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    response = receiver.post(b"Hello, World!", **{"X-Hub-Signature-256": published})
    assert (response.status_code, response.json["outcome"]) == (400, "malformed")


@pytest.mark.parametrize("signature", [None, "", "sha256=", "sha256=" + "0" * 64, "sha256=é", "sha1=abc"])
def test_a_bad_signature_is_refused(receiver, opened, signature):
    assert receiver.post(opened, **{"X-Hub-Signature-256": signature}).status_code == 401
    assert not receiver.queued


def test_nothing_is_accepted_until_a_secret_is_saved_which_needs_no_restart(tmp_path, opened):
    receiver = Receiver(tmp_path, SAYWHY_WEBHOOK_SECRET=" ")
    assert [receiver.post(opened, secret=secret).status_code for secret in ("", " ", SECRET)] == [503] * 3
    assert receiver.client.get("/readyz").json == {"status": "ok", "configured": False, "workers": 0}
    save_credentials(receiver.settings, Credentials(webhook_secret=SECRET))
    assert receiver.post(opened).status_code == 202


def test_a_form_body_is_read(receiver, opened):
    body = urlencode({"payload": json.dumps(opened, ensure_ascii=False)}).encode()
    assert receiver.post(body, content_type=FORM).status_code == 202
    assert "`payload` field" in receiver.post(opened, content_type=FORM).json["detail"]


@pytest.mark.parametrize(("over", "status"), [(0, 202), (1, 413), (2, 413)])
def test_the_size_limit(receiver, opened, over, status):
    assert receiver.post(json.dumps(opened).encode().ljust(MAX_BODY_BYTES + over)).status_code == status


def test_the_size_limit_holds_for_a_body_of_unstated_length(receiver):
    stream = {"wsgi.input": io.BytesIO(b" " * (MAX_BODY_BYTES + 9)), "wsgi.input_terminated": True}
    response = receiver.client.post("/webhook", headers={"Transfer-Encoding": "chunked"}, environ_overrides=stream)
    assert response.status_code == 413


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "truncated"),
        (b"[]", "Expected `object`"),
        (b'{"action": "opened"}', "`pull_request`"),
        (b'{"action": "opened", "pull_request": {"number": "1"}}', "$.pull_request.number"),
        (b'{"action": "opened", "pull_request": {"number": 1}}', "`installation`"),
        (b'{"x": ' + b"[" * 100_000, "recursion"),
    ],
    ids=range(6),
)
def test_a_malformed_body_gets_the_cause(receiver, body, cause):
    response = receiver.post(body)
    assert response.status_code == 400
    assert cause in response.json["detail"]


@pytest.mark.parametrize(("event", "action"), [("ping", None), ("star", "created"), ("pull_request", "invented")])
def test_anything_else_is_acknowledged_and_ignored(receiver, opened, event, action):
    assert receiver.post({**opened, "action": action}, event).status_code == 200
    assert not receiver.queued


def test_a_delivery_is_accepted_while_the_broker_is_down(tmp_path, opened):
    receiver = Receiver(tmp_path, SAYWHY_BROKER_URL=f"redis://127.0.0.1:{free_port()}/0")
    assert receiver.post(opened).status_code == 202
    assert receiver.queued == 1
    assert receiver.client.get("/readyz").status_code == 200


def test_a_delivery_is_not_acknowledged_while_the_database_is_down(tmp_path, opened):
    receiver = Receiver(tmp_path, SAYWHY_DATABASE_URL=f"postgresql://saywhy@127.0.0.1:{free_port()}/saywhy")
    assert receiver.post(opened).status_code == 503
    assert [receiver.client.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]


def test_a_destroyed_merge_group_loses_its_job_and_a_removed_repository_is_verified(receiver, pull, opened):
    group = webhooks.merge_group(pull)
    receiver.post(group, "merge_group")
    receiver.post(opened)
    assert receiver.queued == 2
    receiver.post({**group, "action": "destroyed"}, "merge_group")
    assert receiver.queued == 1
    removed = {**webhooks.installation(pull.repo, "removed"), "repositories_removed": [{"id": pull.repo.id}]}
    receiver.post(removed, "installation_repositories")
    assert repositories.due_for_verification(receiver.database) == {7: [pull.repo.id]}


def test_an_installations_life(receiver, pull):
    def after(action):
        assert receiver.post(webhooks.installation(pull.repo, action), "installation").status_code == 202
        with receiver.database.connect() as connection:
            row = connection.execute(select(schema.installations)).one()
        return row.account, row.suspended, row.shares_corrections, row.removed_at is not None

    assert after("created") == ("acme", False, False, False)
    assert after("suspend") == ("acme", False, False, False)
    assert installations.due_for_verification(receiver.database) == [7]
    assert after("deleted") == ("", False, False, True)


def test_metrics_need_the_admin_token_and_count_what_happened(receiver, opened):
    receiver.post(opened)
    receiver.post(opened, secret="wrong")
    installations.pause(receiver.database, 7, 600, "access_denied", "403")
    for seconds in (0.1, 0.3, 9999):
        receiver.client.application.extensions["saywhy"].counters.observe("attempt_seconds", seconds)
    for wrong in ("", "Bearer ", "Bearer é"):
        assert receiver.client.get("/metrics", headers={"Authorization": wrong}).status_code == 401

    page = receiver.client.get("/metrics", headers={"Authorization": f"Bearer {admin_token(receiver.settings)}"})

    families = text_string_to_metric_families(page.text)
    figures = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
    assert figures["saywhy_deliveries_total", "accepted"] == figures["saywhy_deliveries_total", "unsigned"] == 1
    assert figures["saywhy_jobs", "queued"] == figures["saywhy_paused_installations", "access_denied"] == 1
    assert [figures["saywhy_attempt_seconds_bucket", bound] for bound in ("0.1", "0.25", "0.5", "+Inf")] == [1, 1, 2, 3]
