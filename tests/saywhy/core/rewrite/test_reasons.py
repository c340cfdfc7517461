import pytest

from saywhy.core.assessor import Assessor
from saywhy.core.change import FileChange
from saywhy.core.config.schema import Config
from saywhy.core.evidence import DESCRIPTION, Evidence, Source
from saywhy.core.message import parse
from saywhy.core.rewrite.reasons import ReasonFinder

TIMEOUT = "Uploads over slow links were cut off by the 30 second timeout, so large files never arrived."
PROXY = "With trust_env on, a proxy variable on the runner sent our credentials to the wrong host."


def modified(path, old, new):
    return (FileChange(path, "modified", f"@@ -1 +1 @@\n-{old}\n+{new}", None, 1, 1),)


@pytest.fixture
def reasons(scorer):
    def run(description, commits):
        finder = ReasonFinder(Assessor(Config(), scorer, "landing"), [*commits])
        evidence = Evidence(sources=(Source(DESCRIPTION, description),), sole=False)
        return [
            [passage.text for passage in finder.reasons_for(parse(subject), evidence, change, subject)]
            for subject, change in commits.items()
        ]

    return run


def three_commits(last="Disable trust_env on the upload session", first="update timeout"):
    return {
        first: modified("client.py", "TIMEOUT = 30", "TIMEOUT = 120"),
        "Retry failed requests five times": modified("client.py", "RETRIES = 2", "RETRIES = 5"),
        last: modified("upload.py", "session.trust_env = True", "session.trust_env = False"),
    }


@pytest.mark.parametrize("first", ["update timeout", "stuff"])
@pytest.mark.parametrize(
    "last", ["Disable trust_env on the upload session", "Disable upload proxies", "upload: stop reading proxy settings"]
)
def test_a_word_for_the_place_does_not_make_a_sentence_a_commits_reason(reasons, first, last):
    assert reasons(TIMEOUT, three_commits(last, first)) == [[TIMEOUT], [], []]


def test_one_word_for_the_place_is_not_enough_where_the_diff_is_unknown(reasons):
    assert reasons(TIMEOUT, dict.fromkeys(three_commits(), ())) == [[TIMEOUT], [], []]


def test_one_word_that_two_commits_share_decides_nothing(reasons):
    assert reasons(TIMEOUT, {"Log each upload": (), "Compress each upload": ()}) == [[], []]


def test_a_sentence_about_another_commit_is_left_out_of_a_longer_reason(reasons):
    assert reasons(f"{TIMEOUT} {PROXY}", three_commits()) == [[TIMEOUT], [], [PROXY]]


def test_a_labelled_reason_for_another_commit_does_not_explain_switching_something_off(reasons):
    assert reasons(f"## Why\n\n{TIMEOUT}", three_commits()) == [[TIMEOUT], [TIMEOUT], []]


def test_a_labelled_reason_that_names_no_commit_serves_all(reasons):
    reason = "Customers on mobile networks lost their work, because large files never arrived."
    assert reasons(f"## Why\n\n{reason}", three_commits()) == [[reason]] * 3


@pytest.mark.parametrize("reason", ["So that we can name them in annotations.", "This stops a second copy being made."])
def test_a_sentence_that_continues_the_subject_needs_no_word_in_common(scorer, reason):
    subject = "Mark the fields as final"
    finder = ReasonFinder(Assessor(Config(), scorer, "landing"), [subject])
    found = finder.reasons_for(parse(subject), Evidence(sources=(Source(DESCRIPTION, reason),)), (), subject)
    assert [passage.text for passage in found] == [reason]
