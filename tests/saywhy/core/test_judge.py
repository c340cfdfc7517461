import pytest
from hypothesis import given
from hypothesis import strategies as st

from saywhy.core.assessor import UNREADABLE
from saywhy.core.change import FileChange
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config, Ignore, Rules
from saywhy.core.evidence import Evidence, Source
from saywhy.core.judge import judge
from saywhy.core.message import MAX_MESSAGE_LENGTH
from saywhy.core.scoring import EVEN, STRICTNESSES, Reading, Scores
from tests.support.scorers import RecordingScorer

GOOD = "Cap upload retries at three\n\nUnlimited retries kept workers busy for hours during an outage."
PLAIN_FEATURE = "Add a timeout option to the upload client"
NO_REASON = "Remove the retry limit"


@pytest.fixture
def text_only(scorer):
    """The shipped encoder without its change model, as in a bundle of format 1, with thresholds of one half."""
    model = RecordingScorer(scorer)
    model.thresholds, model.change_thresholds = dict.fromkeys(STRICTNESSES, EVEN), None
    return model


def rules_of(verdict):
    return [finding.rule for finding in verdict.findings]


@pytest.mark.parametrize(
    ("text", "lenient", "balanced", "strict"),
    [
        (GOOD, [], [], []),
        (PLAIN_FEATURE, [], [], ["why"]),
        (NO_REASON, [], ["why"], ["why"]),
        (f"{NO_REASON} (#12)", [], ["why"], ["why"]),
        (f"{NO_REASON}\n\nCloses #12", [], [], ["why"]),
        ("Bump examplelib to 4.2.1", [], [], ["why"]),
        ("stuff\n\nCloses #12", ["what"], ["what"], ["what", "why"]),
    ],
)
def test_strictness(scorer, text, lenient, balanced, strict):
    for strictness, expected in {"lenient": lenient, "balanced": balanced, "strict": strict}.items():
        assert rules_of(judge([Commit(text)], Config(strictness=strictness), scorer)[0]) == expected


@pytest.mark.parametrize(
    ("text", "vague"),
    [
        ("Update README.md", True),
        ("docs: update src/parser.c (#4)", True),
        ("Update CHANGELOG.md", False),
        ("Update uv.lock", False),
        ("Update README.md\n\nDescribe how to install on Windows.", False),
    ],
)
def test_a_model_of_the_text_alone_flags_a_subject_that_names_only_a_place(text_only, text, vague):
    """The score is too low for a yes and too high for a finding, so the wording decides."""
    text_only.read = lambda texts: [Reading(each, Scores(what=0.3, why=0.0, routine=1.0)) for each in texts]
    text_only.thresholds["balanced"] = EVEN._replace(what=0.1)
    assert ("what" in rules_of(judge([Commit(text)], Config(), text_only)[0])) == vague


def test_strict_flags_the_subject_that_githubs_editor_offers(scorer):
    assert "what" in rules_of(judge([Commit("Update README.md")], Config(strictness="strict"), scorer)[0])


def test_what_and_why_can_be_switched_off(scorer):
    assert rules_of(judge([Commit("stuff")], Config(rules=Rules(why=False)), scorer)[0]) == ["what"]
    [verdict] = judge([Commit("stuff")], Config(rules=Rules(what=False, why=False)), scorer)
    assert (verdict.outcome, verdict.scores, verdict.note) == ("pass", None, None)


def test_a_fix_is_asked_what_was_wrong(scorer):
    [verdict] = judge([Commit("Fix date parsing")], Config(strictness="strict"), scorer)
    assert "what was wrong" in verdict.findings[-1].message


def test_an_unanswered_question_earns_no_reason(scorer):
    texts = [NO_REASON, f"{NO_REASON}\n\n<What went wrong before this fix?>"]
    plain, asked = judge([Commit(text) for text in texts], Config(), scorer)
    assert (asked.scores, rules_of(asked)) == (plain.scores, ["wip", "why"])


def test_the_model_abstains_and_says_so(scorer):
    [verdict] = judge([Commit("แก้ไขปัญหาการอัปโหลดไฟล์")], Config(), scorer)
    assert (verdict.outcome, verdict.scores, verdict.note) == ("pass", None, UNREADABLE)


@pytest.mark.parametrize(
    ("commit", "skipped"),
    [
        (Commit("stuff", parents=2), True),
        (Commit("Merge branch 'main'", parents=1), False),
        (Commit("Merge the two caches"), False),
        (Commit("stuff", bot=True), True),
        (Commit("Revert the cache change"), False),
        (Commit("stuff", author="Release[bot]"), True),
        (Commit("stuff", author="releaseb"), False),
        (Commit("stuff", email="ci@build.example"), True),
        (Commit("Sync 12\r\n"), True),
        (Commit("Sync all"), False),
    ],
)
def test_skips(commit, skipped):
    ignore = Ignore(authors=("release[bot]", "*@build.example"), patterns=(r"^Sync \d+$",))
    [verdict] = judge([commit], Config(ignore=ignore), None)
    assert (verdict.outcome == "skipped", bool(verdict.note)) == (skipped, skipped)


def test_a_pattern_that_would_backtrack_for_ever_finishes():
    config = Config(ignore=Ignore(patterns=("^(a+)+$",)))
    assert judge([Commit("a" * 5000 + "!")], config, None)[0].outcome == "flagged"


@pytest.mark.parametrize(
    ("paths", "routine"),
    [
        (["README.md", "docs/guide/setup.png"], True),
        (["tests/test_up.py", "web/up.spec.ts", "pkg/up_test.go"], True),
        (["poetry.lock", "web/package-lock.json", "go.sum"], True),
        (["README.md", "up.py"], False),
        (["requirements.txt"], False),
        (["CMakeLists.txt"], False),
        (["src/latest.py"], False),
        (["src/docs/render.py"], False),
        ([], False),
    ],
)
def test_documentation_tests_and_lock_files_alone_are_routine_outside_strict(scorer, text_only, paths, routine):
    change = tuple(FileChange(path, "modified") for path in paths)
    for strictness, passes in (("balanced", routine), ("strict", False)):
        [verdict] = judge([Commit(PLAIN_FEATURE)], Config(strictness=strictness), text_only, changes=lambda _: [change])
        assert rules_of(verdict) == ([] if passes else ["why"])
    [verdict] = judge([Commit(PLAIN_FEATURE)], Config(), scorer, changes=lambda _: [change])
    assert (verdict.note or "").startswith("changes only") == routine


def test_evidence_is_fetched_only_for_what_needs_it(scorer):
    asked = []
    commits = [Commit(GOOD), Commit(GOOD.replace("\n\n", "\n")), Commit("stuff"), Commit("stuff", parents=2)]
    judge(commits, Config(), scorer, evidence=lambda commit: asked.append(commit) or Evidence())
    assert asked == [commits[2]]


def test_changes_are_asked_for_once_and_without_the_model_only_for_a_suggestion(scorer):
    asked = []
    commits = [Commit(GOOD), Commit(""), Commit("stuff", parents=2)]
    for model in (scorer, None):
        judge(commits, Config(), model, changes=lambda some: asked.append(some) or [None] * len(some))
    assert asked == [commits[:2], commits[1:2]]


def test_huge_changes_are_judged_in_parts_with_the_same_verdicts(scorer, monkeypatch):
    commits = [Commit("stuff"), Commit(GOOD), Commit("stuff", parents=2), Commit("things")]
    changes = [(FileChange(f"part{number}.py", "added"),) for number in range(3)]
    whole = judge(commits, Config(), scorer, changes=lambda _: iter(changes))
    monkeypatch.setattr("saywhy.core.batches._MOST_CHANGE_CHARACTERS", 1)
    parts = judge(commits, Config(), scorer, changes=lambda _: iter(changes))
    assert [(each.findings, each.suggestion) for each in parts] == [(each.findings, each.suggestion) for each in whole]
    assert "part2.py" in parts[3].suggestion.text


def test_a_message_over_the_limit_is_refused_and_one_at_the_limit_is_read():
    at_limit = "Größe\n\n".ljust(MAX_MESSAGE_LENGTH, "x")
    assert [rules_of(verdict) for verdict in judge([Commit(at_limit), Commit(at_limit + "x")], Config(), None)] == [
        [],
        ["size"],
    ]


def test_an_empty_stored_message_says_nothing():
    assert rules_of(judge([Commit("\n")], Config(), None)[0]) == ["what"]


PIECES = [
    "fix",
    "Fixing ",
    "wip",
    ": ",
    "\n",
    "\n\n",
    " because ",
    " (#1)",
    "<Why is it?>",
    ".",
    " ",
    "界",
    "[a]",
    "```",
]
TEXTS = st.lists(st.sampled_from([*PIECES, "Closes #1", "some words here "]) | st.text(max_size=4), max_size=30).map(
    "".join
)


@given(TEXTS, TEXTS)
def test_any_text_gets_a_verdict_and_a_suggestion_without_placeholders_passes(scorer, text, description):
    config = Config(rules=Rules(conventional=True, full_stop=True, body_width=True))
    facts = Evidence(title=description[:40], sources=(Source("the description", description),))
    [verdict] = judge([Commit(text)], config, scorer, evidence=lambda _: facts)
    assert (verdict.outcome == "flagged") == bool(verdict.findings)
    if verdict.suggestion and not verdict.suggestion.has_placeholder:
        assert judge([Commit(verdict.suggestion.text)], config, scorer)[0].findings == ()
