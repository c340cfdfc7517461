"""The stores behind a check, on SQLite and on PostgreSQL."""

import pytest
from sqlalchemy import insert, select

from saywhy.core.commit import Commit
from saywhy.core.scoring import Scores
from saywhy.core.verdict import Finding, Verdict
from saywhy.service.jobs import Job, PullRequest
from saywhy.store import decisions, statuses, verdicts
from saywhy.store.decisions import Decision
from saywhy.store.schema import labels
from saywhy.store.statuses import OWED, Posted
from saywhy.store.verdicts import digest
from tests.support.records import record_check
from tests.support.services.fixtures import either_database, either_settings  # noqa: F401

JOB = Job(1, 2**40, "acme/widgets", "delivery", PullRequest(7))


@pytest.fixture
def database(either_database):  # noqa: F811
    return either_database


def test_a_digest_goes_by_the_words():
    plain = digest("Cap retries\n\nThey never ended.")
    assert digest("Cap retries (#7)\r\n\r\nThey never\r\nended.\r\n\r\nSigned-off-by: A <a@example.com>") == plain
    assert digest("Cap retries\n\nThey never began.") != plain


def test_verdicts_are_replaced_and_keep_their_order(database):
    record_check(database, JOB, [Verdict(Commit("old", "c"), "pass")])
    flagged = Verdict(Commit("stuff\0", "b"), "flagged", Scores(0.1, 0.2, 0.3), (Finding("what", 1, "Say what."),))
    record_check(database, JOB, [flagged, Verdict(Commit("Merge", "a"), "skipped")])
    stored = verdicts.of_subject(database, JOB.subject)
    assert [(row.sha, row.outcome, row.rules) for row in stored] == [
        ("b", "flagged", {"what"}),
        ("a", "skipped", set()),
    ]


def test_a_decision_stays_in_its_repository_and_leaves_an_admins_label(database):
    by_admin = {"installation_id": 1, "digest": "d", "message": "m", "origin": "admin", "created_at": 0}
    with database.begin() as connection:
        connection.execute(insert(labels).values(**by_admin, mark="why", value=False))
    accept = Decision("d", "accept", "maya", 5.0, frozenset({"what", "why"}), number=7, sha="a", patch_id="p")
    decisions.record(database, JOB, 7, "comment:1", [accept._replace(message="m")])
    assert decisions.about(database, JOB.repository_id, ["d", "e"]) == [accept]
    assert decisions.about(database, JOB.repository_id + 1, ["d"]) == []
    with database.connect() as connection:
        stored = connection.execute(select(labels.c.origin, labels.c.mark, labels.c.value)).all()
    assert sorted(stored) == [("admin", "why", False), ("maintainer", "what", True), ("maintainer", "why", True)]


def test_an_owed_status_never_hides_a_posted_one(database):
    posted = Posted("failure", "Say why.", 7)
    statuses.note(database, JOB, ["a"], Posted(OWED, "", None))
    statuses.note(database, JOB, ["a"], posted)
    statuses.note(database, JOB, ["a", "b"], Posted(OWED, "", None), replace=False)
    assert statuses.known(database, JOB.repository_id, ["b"])["b"].state == OWED
    statuses.drop_owed(database, JOB.repository_id, ["a", "b"])
    assert statuses.known(database, JOB.repository_id, dict.fromkeys("ab")) == {"a": posted}
