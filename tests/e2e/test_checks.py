"""A signed webhook about real git commits goes in; a check run, statuses and a review come out."""

import contextlib
import re

import pytest

from tests.support.services import Redis, shared_postgresql
from tests.support.services.deployment import ADMIN_TOKEN, Deployment
from tests.support.standin import StandIn, webhooks

GOOD = (
    "Retry uploads after a timeout\n\n"
    "Large files failed for good on slow links, because the first timeout was treated as fatal."
)
VAGUE = "some more stuff"


@pytest.fixture(scope="module")
def hub():
    with StandIn() as stand_in:
        yield stand_in


@pytest.fixture(scope="module", params=["one machine", "scaled out"])
def saywhy(request, hub, tmp_path_factory):
    folder = tmp_path_factory.mktemp("deployment")
    settings, workers = hub.environment(folder), 0
    with contextlib.ExitStack() as stack:
        if request.param == "scaled out":
            settings["SAYWHY_DATABASE_URL"] = shared_postgresql().new_database()
            settings["SAYWHY_BROKER_URL"] = stack.enter_context(Redis()).url
            workers = 2
        yield stack.enter_context(Deployment(folder, {**settings, "SAYWHY_LOG_LEVEL": "debug"}, workers))


@pytest.fixture
def remote(hub, repository):
    """The stand-in's copy of the real repository, in an installation of its own."""
    repository.commit("Initial commit", {"upload.py": "TRIES = 1\n"})
    number = len(hub.repositories) + 1
    return hub.repository(f"team-{number}/uploader", installation=number, empty=True)


def test_a_pull_request_is_checked_and_reviewed_and_then_mended(saywhy, hub, repository, remote):
    repository.git("switch", "-c", "retries")
    good = repository.commit(GOOD, {"upload.py": "TRIES = 3\n"})
    vague = repository.commit(VAGUE, {"limits.py": "MAX_BYTES = 2**30\n"})
    remote.load_git(repository.path)
    pull = remote.open_pull(branch="retries")
    opened = hub.delivery("pull_request", webhooks.pull_request(pull))

    saywhy.deliver(hub.delivery("push", webhooks.push(remote, "retries")), opened, opened)

    assert (pull.check["name"], pull.check["conclusion"]) == ("saywhy", "neutral")
    assert len(remote.check_runs) == 1
    [review] = pull.reviews
    assert vague[:7] in review["body"]
    assert good[:7] not in review["body"]
    assert remote.status(good)["context"] == "saywhy/commit"
    assert remote.status(vague)["description"] != remote.status(good)["description"]

    message = "Cap uploads at 1 GiB\n\nBigger files ran the server out of memory, since they are buffered whole."
    repository.commit(message, {}, "--amend")
    remote.load_git(repository.path)
    saywhy.deliver(hub.delivery("pull_request", webhooks.pull_request(pull, "synchronize")), opened, skip_waits=True)

    assert pull.check["conclusion"] == "success"
    [review] = pull.reviews
    assert vague[:7] not in review["body"]


def test_an_enforced_check_fails_until_a_maintainer_overrides_it(saywhy, hub, repository, remote):
    remote.files[".github/saywhy.yml"] = "mode: enforce\n"
    remote.permissions["grace"] = "write"
    repository.git("switch", "-c", "topic")
    repository.commit(VAGUE, {"upload.py": "TRIES = 2\n"})
    remote.load_git(repository.path)
    pull = remote.open_pull(branch="topic", fork=True)

    saywhy.deliver(hub.delivery("pull_request", webhooks.pull_request(pull)))
    assert pull.check["conclusion"] == "failure"

    saywhy.deliver(hub.delivery("check_run", webhooks.check_run(remote, pull.check, "override", "grace")))
    assert pull.check["conclusion"] in ("success", "neutral")


def test_a_check_outlasts_an_error_and_a_rate_limit(saywhy, hub, repository, remote):
    remote.load_git(repository.path)
    pull = remote.open_pull([GOOD])
    hub.fail(502, f"POST .*{remote.name}/check-runs", applied=True)
    hub.fail("secondary", f"GET .*{remote.name}/pulls/")

    saywhy.deliver(hub.delivery("pull_request", webhooks.pull_request(pull)))

    assert pull.check["conclusion"] == "success"
    assert not pull.reviews


def test_the_log_and_the_metrics_cover_every_process_and_give_nothing_away(saywhy, hub, repository, remote):
    remote.load_git(repository.path)
    delivery = hub.delivery("pull_request", webhooks.pull_request(remote.open_pull([GOOD, VAGUE])))

    saywhy.deliver(delivery)

    saywhy.wait(
        lambda: len({line["pid"] for line in saywhy.log() if line.get("delivery") == delivery.guid}) == 2, "logs"
    )
    saywhy.wait(lambda: re.search(r'saywhy_attempts_total\{outcome="done"} [1-9]', saywhy.get("/metrics")), "metrics")
    secrets = [VAGUE, "slow links", ADMIN_TOKEN, hub.webhook_secret, hub.private_key.split("\n")[1], *hub.tokens]
    assert not [secret for secret in secrets if secret in saywhy.log_text()]
