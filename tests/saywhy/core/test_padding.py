import pytest

from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.judge import judge
from saywhy.core.message import parse
from saywhy.core.padding import body_sentences

SUBJECT = "Lower the upload limit"
PADDING = [
    "This improves maintainability and readability.",
    "The change was required, and it makes the whole product more robust and pleasant to use.",
    "- [x] I have tested my changes\n- [x] My code follows the project's conventions",
    "Das erhöht die Qualität und Wartbarkeit des Codes.",
]


def verdict(message, scorer):
    return judge([Commit(message)], Config(strictness="strict"), scorer, suggest=False)[0]


def test_a_body_is_split_at_sentences_paragraphs_and_list_items():
    body = "It failed, e.g. on\nslow links. Twice!\n\nNo stop here\n- one\n- two\n\n崩溃。修复"
    parts = ["It failed, e.g. on\nslow links.", "Twice!", "No stop here", "- one", "- two", "崩溃。", "修复"]
    assert body_sentences(parse(f"Subject\n\n{body}")) == parts


@pytest.mark.parametrize("padding", PADDING)
def test_padding_changes_no_score(padding, scorer):
    plain, padded = verdict(SUBJECT, scorer), verdict(f"{SUBJECT}\n\n{padding}", scorer)
    assert [finding.rule for finding in padded.findings] == ["why"]
    assert padded.scores == pytest.approx(plain.scores, abs=1e-5)


@pytest.mark.parametrize("padding", ["", *PADDING])
def test_a_short_real_reason_counts_beside_it(padding, scorer):
    assert verdict(f"{SUBJECT}\n\nBig files filled the disk.\n\n{padding}", scorer).outcome == "pass"
