import contextlib
import copy
import json

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from bot.webhook.events import Malformed, commands_in, read_event
from saywhy.core.policy.merge_settings import MergeSettings
from saywhy.github.events import ACTIONS
from saywhy.service.jobs import Command, Job, Push, Rerun
from saywhy.store import jobs
from saywhy.store.database import open_database
from tests.support.services.fixtures import settings_in
from tests.support.standin import webhooks
from tests.support.standin.world import Repository


def read(event, payload):
    found = read_event(event, "guid", json.dumps(payload).encode())
    return found.payload if isinstance(found, Job) else found


def new_pull():
    return Repository("acme/widgets", 7).open_pull(["stuff"])


def run_of(pull, **fields):
    return {"name": "saywhy", "head_sha": pull.head, "external_id": str(pull.number), **fields}


def test_the_manifest_subscribes_to_every_event_that_is_not_sent_unasked(pytestconfig):
    subscribed = set(yaml.safe_load((pytestconfig.rootpath / "app.yml").read_text())["default_events"])
    unasked = {"installation", "installation_repositories", "check_run", "check_suite"}
    assert subscribed | unasked == set(ACTIONS)


@pytest.mark.parametrize("action", ["opened", "synchronize", "reopened", "edited", "ready_for_review", "closed"])
def test_a_pull_request(action):
    pull = new_pull()
    pull.repo.merge_settings = {"allow_squash_merge": True}
    payload = read("pull_request", webhooks.pull_request(pull, action))
    assert (payload.number, payload.merge_settings) == (pull.number, MergeSettings(allow_squash_merge=True))


def test_a_new_branch_has_no_start():
    pull = new_pull()
    assert read("push", webhooks.push(pull.repo, pull.branch)) == Push("refs/heads/topic-1", None, pull.head, "main")


@pytest.mark.parametrize(
    "change",
    [{"ref": "refs/tags/v1"}, {"ref": "refs/heads/gh-readonly-queue/main/pr-1"}, {"deleted": True, "after": "0" * 40}],
)
def test_tags_queue_branches_and_deletions_are_skipped(change):
    assert read("push", {**webhooks.push(new_pull().repo), **change}) is None


def test_reruns_and_buttons():
    pull = new_pull()

    def pressed(button, **fields):
        return read("check_run", webhooks.check_run(pull.repo, run_of(pull, **fields), button, "grace"))

    assert pressed(None) == pressed("rerun") == Rerun(pull.head, "1", (1,))
    assert pressed("override") == Command(1, "grace", ("override",), head_sha=pull.head)
    assert pressed("override", external_id="queue") is pressed("other") is pressed(None, name="lint") is None
    assert read("check_suite", webhooks.check_suite(pull.repo, pull.head)) == Rerun(pull.head, None, (1,))


def test_only_a_persons_comment_on_a_pull_request_commands():
    pull = new_pull()
    comment = webhooks.issue_comment(pull, "/saywhy accept", "grace")
    assert read("issue_comment", comment).sender == "grace"
    assert read("issue_comment", {**comment, "issue": {"number": 1}}) is None
    assert read("issue_comment", {**comment, "action": "edited"}) is None
    assert read("issue_comment", webhooks.issue_comment(pull, "/saywhy accept", "helper[bot]")) is None
    assert read("issue_comment", webhooks.issue_comment(pull, "Looks good")) is None


@pytest.mark.parametrize(
    ("comment", "commands"),
    [
        ("Fine by me.\r\n\r\n /SayWhy  accept\tabc1234 \r\n/saywhy recheck", ("accept abc1234", "recheck")),
        ("/saywhy", ("",)),
        ("/saywhynot accept", ()),
        ("Try /saywhy accept", ()),
        ("> /saywhy accept", ()),
        ("    /saywhy accept", ()),
        ("````\n```\n/saywhy accept\n````\n/saywhy recheck", ("recheck",)),
        ("~~~text\n/saywhy accept", ()),
        ("```code```\n/saywhy recheck", ("recheck",)),
    ],
)
def test_commands_in_a_comment(comment, commands):
    assert commands_in(comment) == commands


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


@given(
    st.sampled_from([(name, action) for name, actions in ACTIONS.items() for action in actions]),
    st.binary()
    | st.lists(st.sampled_from([*'{}[]:,"\\1', "null", '"action"', '"ref"', '"issue"'])).map("".join).map(str.encode),
)
@example(("push", None), b'"a":' + b"[" * 100_000)
def test_a_body_that_names_no_repository_makes_no_job(kind, rest):
    name, action = kind
    with contextlib.suppress(Malformed):
        assert read_event(name, "guid", b'{"action": %b, %b}' % (json.dumps(action).encode(), rest)) is None


def test_a_damaged_body_is_either_refused_or_fit_to_store(tmp_path):
    database, pull = open_database(settings_in(tmp_path)), new_pull()
    samples = [
        ("pull_request", webhooks.pull_request(pull)),
        ("push", webhooks.push(pull.repo)),
        ("merge_group", webhooks.merge_group(pull)),
        ("check_run", webhooks.check_run(pull.repo, run_of(pull), "override")),
        ("issue_comment", webhooks.issue_comment(pull, "/saywhy accept")),
    ]
    awkward = [None, True, -1, 2**63, 1e999, "", "\0", "\ud800", "../..", "٣", "0001-01-01T00:00:00", [], {}, [{}]]

    @given(st.sampled_from(samples), st.randoms(), st.sampled_from(awkward) | st.text())
    def damage(sample, chance, value):
        event, payload = copy.deepcopy(sample)
        holder, key = chance.choice(list(places_in(payload)))
        holder[key] = value
        with contextlib.suppress(Malformed):
            if isinstance(job := read_event(event, "guid", json.dumps(payload).encode()), Job):
                assert job.repository.count("/") == 1
                jobs.enqueue(database, job, repeat=True)
                held = jobs.claim(database, 60)
                assert held.job == job
                jobs.finish(database, held)

    damage()
