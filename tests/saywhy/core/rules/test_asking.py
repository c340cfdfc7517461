"""The default speaks by the change. None of these commits is in the training data."""

import pytest

from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.diff_parser import parse_diff
from saywhy.core.judge import judge
from saywhy.core.scoring import STRICTNESSES
from tests.support.diffs import edit

COMPLETION = edit("completions/kiosk.fish", [], [f"complete -c kiosk -l {name}" for name in ("help", "port", "fish")])
NO_VERIFY = edit("kiosk/client.py", ["session.verify = True"], ["session.verify = False"])
REWRITE = edit("kiosk/refunds.py", [f"total -= item{n}.price" for n in range(30)], [f"refund(n{n})" for n in range(40)])


def rules(message, diff, scorer, strictness="balanced"):
    config = Config(strictness=strictness)
    (verdict,) = judge([Commit(message)], config, scorer, changes=lambda _: [parse_diff(diff)], suggest=False)
    return {finding.rule for finding in verdict.findings}


def test_a_feature_needs_a_reason_only_under_strict(scorer):
    found = [rules("Add fish completion support", COMPLETION, scorer, level) for level in STRICTNESSES]
    assert found == [set(), set(), {"why"}]


@pytest.mark.parametrize(
    ("body", "expected"),
    [("", {"why"}), ("The lab's proxy signs traffic with its own certificate.", set()), ("Fixes #12", set())],
)
def test_a_weakened_check_needs_a_reason_or_a_reference(body, expected, scorer):
    assert rules(f"Disable certificate verification\n\n{body}", NO_VERIFY, scorer) == expected


@pytest.mark.parametrize("strictness", STRICTNESSES)
def test_a_vague_subject_on_a_real_change_is_asked_what(strictness, scorer):
    assert "what" in rules("more changes", REWRITE, scorer, strictness)


def test_only_a_pass_is_explained(scorer):
    messages = "Add fish completion support", "docs: fix typo in README", "Adding fish completion support"
    passed, flagged, misformed = judge(
        [Commit(message) for message in messages],
        Config(),
        scorer,
        changes=lambda _: map(parse_diff, [COMPLETION, NO_VERIFY, COMPLETION]),
    )
    assert passed.note.startswith("a maintainer is unlikely to ask why")
    assert (flagged.findings[0].rule, flagged.note) == ("match", None)
    assert (misformed.findings[0].rule, misformed.note) == ("verb-form", None)
