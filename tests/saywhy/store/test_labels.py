from saywhy.core.commit import Commit
from saywhy.core.scoring import ChangeScores, Scores
from saywhy.core.verdict import Verdict
from saywhy.service.jobs import Job, PullRequest
from saywhy.service.retraining import Label
from saywhy.store import decisions, installations, labels, verdicts
from tests.support.records import record_check
from tests.support.services.fixtures import either_database, either_settings  # noqa: F401

JOB = Job(1, 10, "acme/widgets", "delivery", PullRequest(1))


def test_an_installations_corrections_count_only_while_it_shares_them(either_database):  # noqa: F811
    database = either_database
    installations.record(database, 1, "acme")
    labels.store(database, 1, "Theirs", {"why": True})
    labels.store_all(database, labels.NO_INSTALLATION, [("Imported\0", {"what": False, "why": None})], "import")
    assert labels.count(database) == (1, 1)
    assert labels.corrections(database, 9) == [Label("Imported\ufffd", {"what": False})]

    installations.share_corrections(database, 1, True)
    assert labels.count(database) == (2, 0)
    labels.forget_imported(database)
    assert labels.corrections(database, 9) == [Label("Theirs", {"why": True})]
    installations.remove(database, 1)
    assert labels.corrections(database, 9) == []


def test_marks_are_merged_by_message_and_an_import_overrules_a_maintainer(either_database):  # noqa: F811
    database = either_database
    installations.record(database, 1, "acme")
    installations.share_corrections(database, 1, True)
    labels.store(database, 0, "Older", {"what": True})
    rows = [("Add  it", {"why": True, "routine": True}), ("Add it", {"why": False})]
    assert labels.store_all(database, 0, rows, "import") == 1
    accept = decisions.Decision(verdicts.digest("Add it"), "accept", "maya", 2e9, frozenset({"what", "why"}), "Add it")
    scores = ChangeScores(0.75, 0.5, 0.25)
    decisions.record(database, JOB, 1, "comment:1", [accept._replace(change_scores=scores)])
    assert labels.corrections(database, 1) == [Label("Add it", {"why": False, "routine": True}, {"what": True}, scores)]


def test_only_the_latest_scored_and_unlabelled_messages_are_rehearsed(either_database):  # noqa: F811
    texts = ["Oldest", "Twice", "Labelled", "Twice", "Newest"]
    judged = [Verdict(Commit(text, str(n)), "pass", Scores(1, 1, 0)) for n, text in enumerate(texts)]
    record_check(either_database, JOB, [*judged, Verdict(Commit("Merge", "m"), "skipped")])
    labels.store(either_database, 1, "Labelled", {"why": False})
    assert labels.judged_messages(either_database, 2) == ["Twice", "Newest"]
