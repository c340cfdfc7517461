import pytest

from saywhy.core.change import FileChange
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.evidence import DESCRIPTION, Evidence, Source
from saywhy.core.judge import judge
from saywhy.core.verdict import Suggestion

SUBJECT = "Add a retry limit of three to the upload client"
REASON = "Unlimited retries kept every worker busy for hours during an outage."
TRAILER = "Signed-off-by: Example Dev <dev@example.com>"
BUMP = (FileChange("requirements.txt", "modified", "@@ -1 +1 @@\n-examplelib==1.2.0\n+examplelib==1.3.0", None, 1, 1),)


@pytest.fixture
def suggest(scorer):
    def run(*texts, strictness="strict", files=None, why=True, **facts):
        verdicts = judge(
            [Commit(text) for text in texts],
            Config(strictness=strictness).with_rules(why=why),
            scorer,
            changes=lambda commits: [files] * len(commits),
            evidence=lambda _: Evidence(**facts),
        )
        return [verdict.suggestion for verdict in verdicts]

    return run


def test_the_reason_comes_from_the_description_and_the_rest_survives(suggest):
    description = f"## What\n\nChanges a constant.\n\n## Why\n\n{REASON}\n\n- [x] Tested, so that nothing breaks"
    [suggestion] = suggest(f"upload: {SUBJECT} (#7)\n\n{TRAILER}", sources=(Source(DESCRIPTION, description),))
    assert suggestion == Suggestion(f"upload: {SUBJECT} (#7)\n\n{REASON}\n\n{TRAILER}", DESCRIPTION, False)


def test_the_reason_comes_from_the_issue(suggest):
    [suggestion] = suggest(SUBJECT, sources=(Source(DESCRIPTION, "Closes #4"), Source("issue #4", REASON)))
    assert suggestion == Suggestion(f"{SUBJECT}\n\n{REASON}", "issue #4", False)


def test_each_commit_gets_its_own_reason_or_none(suggest):
    other = "The grey banner text was unreadable on dark screens."
    sources = (Source(DESCRIPTION, f"- {REASON}\n- {other}"),)
    retries, banner, unrelated = suggest(
        SUBJECT, "Add a white variant of the banner text", "Rename Invoice to Bill", sources=sources, sole=False
    )
    assert (retries.text.split("\n\n")[1], banner.text.split("\n\n")[1]) == (REASON, other)
    assert unrelated.text == "Rename Invoice to Bill\n\n<What was wrong with the old name?>"


@pytest.mark.parametrize("description", ["", "This sets the limit to three.", f"<!-- {REASON} -->", f"- [x] {REASON}"])
def test_without_a_reason_there_is_a_question(suggest, description):
    [suggestion] = suggest(SUBJECT, sources=(Source(DESCRIPTION, description),))
    assert suggestion == Suggestion(f"{SUBJECT}\n\n<What is this needed for?>", None, True)


def test_a_question_is_not_asked_twice(suggest):
    [first] = suggest("stuff")
    [second] = suggest(first.text)
    assert second.text == first.text == "<What exactly changed?>\n\n<Why is this change needed?>"


def test_a_vague_subject_is_drafted_from_the_diff(suggest):
    [suggestion] = suggest(f"chore: stuff\n\n{TRAILER}", files=BUMP, why=False)
    assert suggestion == Suggestion(f"chore: bump examplelib from 1.2.0 to 1.3.0\n\n{TRAILER}", "the diff", False)


def test_the_title_is_used_only_when_it_speaks_for_this_commit_alone(suggest):
    assert suggest("stuff", title=SUBJECT)[0].text.startswith(f"{SUBJECT}\n")
    assert SUBJECT not in suggest("stuff", title=SUBJECT, sole=False)[0].text
    assert "updates" not in suggest("stuff", title="updates")[0].text


def test_a_vague_subject_is_taken_from_the_description_but_not_from_an_issue(suggest):
    text = f"This PR adds a retry limit of three to the upload client. {REASON}"
    assert suggest("stuff", sources=(Source(DESCRIPTION, text),)) == [
        Suggestion(f"{SUBJECT}\n\n{REASON}", DESCRIPTION, False)
    ]
    assert suggest("stuff", sources=(Source("issue #4", text),))[0].text.startswith("<What exactly changed?>\n")


def test_a_reference_in_a_vague_subject_survives(suggest):
    assert suggest("Fix #12", files=BUMP, why=False)[0].text == "Bump examplelib from 1.2.0 to 1.3.0\n\nFix #12"


@pytest.mark.parametrize("text", ["правки", "cambios"])
def test_another_language_is_not_replaced_with_english(suggest, text):
    [suggestion] = suggest(text, files=BUMP)
    assert suggestion.text.startswith(f"{text} <What")


@pytest.mark.parametrize(
    "footer",
    [
        f"Closes #12\n\n{TRAILER}",
        f"{TRAILER}\nEpic: none",
        f"Epic: none\n{TRAILER}",
        f"{TRAILER}\n[kim: rebased]\n{TRAILER}",
        f"{TRAILER}\nTested-on: one board,\n  and another",
        f"BREAKING CHANGE: add a\nretry limit\n\n{TRAILER}",
    ],
)
def test_the_footer_stays_last_and_in_its_paragraphs(suggest, footer):
    [suggestion] = suggest(f"{SUBJECT}\n\nThe limit is a constant.\n\n{footer}")
    assert suggestion.text == f"{SUBJECT}\n\nThe limit is a constant.\n\n<What is this needed for?>\n\n{footer}"
    assert suggest(suggestion.text) == [suggestion]


def test_both_questions_fit_a_bare_fix(suggest):
    assert suggest("fix")[0].text == "<What was broken, and where?>\n\n<What went wrong before this fix?>"


@pytest.mark.parametrize(
    "remark",
    [
        "CI is red because of a flaky test, unrelated to this change.",
        "I opened this as a draft because the upload client still needs documentation.",
        "Rebased on main because the branch had conflicts.",
    ],
)
def test_a_remark_about_the_pull_request_is_not_the_reason(suggest, remark):
    [alone] = suggest(SUBJECT, sources=(Source(DESCRIPTION, remark),))
    [beside] = suggest(SUBJECT, sources=(Source(DESCRIPTION, f"{REASON} {remark}"),))
    assert (alone.source, alone.has_placeholder) == (None, True)
    assert beside.text == f"{SUBJECT}\n\n{REASON}"


def test_a_failing_check_is_a_reason_to_change_that_check(suggest):
    reason = "The CI job fails at random because the runner is out of memory."
    [suggestion] = suggest("Run the upload tests in two shards", sources=(Source(DESCRIPTION, reason),))
    assert suggestion.text.endswith(reason)


@pytest.mark.parametrize("label", ["## Why\n\n", "**Motivation**\n", "Why: "])
def test_a_labelled_reason_serves_every_commit_but_a_revert(suggest, label):
    subjects = [SUBJECT, "Add a Backoff class", "Rename Sender to Uploader", "Revert the new banner colour"]
    sources = (Source(DESCRIPTION, f"Adds a limit.\n\n{label}{REASON}"),)
    *covered, revert = suggest(*subjects, sources=sources, sole=False)
    assert [suggestion.text for suggestion in covered] == [f"{subject}\n\n{REASON}" for subject in subjects[:3]]
    assert revert.source is None


def test_a_labelled_list_gives_each_commit_its_own_item(suggest):
    other = "The grey banner text was unreadable on dark screens."
    sources = (Source(DESCRIPTION, f"## Why\n\n- {REASON}\n- {other}"),)
    subjects = SUBJECT, "Add a white variant of the banner text", "Rename Invoice to Bill"
    retries, banner, unrelated = suggest(*subjects, sources=sources, sole=False)
    assert (retries.text.endswith(REASON), banner.text.endswith(other), unrelated.source) == (True, True, None)


def test_where_a_finding_asks_why_so_does_the_suggestion(scorer):
    [verdict] = judge([Commit("stuff")], Config(strictness="strict"), scorer, changes=lambda _: [BUMP])
    assert [finding.rule for finding in verdict.findings] == ["what", "why"]
    assert verdict.findings[0].message == "Say what changed. The diff adds 1 line and removes 1 in requirements.txt."
    assert verdict.findings[1].message.endswith(" The diff bumps examplelib from 1.2.0 to 1.3.0.")
    assert verdict.suggestion.text == "Bump examplelib from 1.2.0 to 1.3.0\n\n<What needs `examplelib` 1.3.0?>"


def test_two_findings_do_not_repeat_the_sentence_about_the_diff(scorer):
    large = (FileChange("src/big.py", "modified", "", None, 300, 200),)
    [verdict] = judge([Commit("stuff")], Config(strictness="strict"), scorer, changes=lambda _: [large])
    assert ["The diff" in finding.message for finding in verdict.findings] == [True, False]


@pytest.mark.parametrize(
    ("history", "start"),
    [
        (["feat: add a", "fix(ui): drop b", "docs: explain c"], "build: bump"),
        (["feat: Add a", "fix(ui): Drop b", "docs: Explain c"], "build: Bump"),
        (["add a", "drop b", "explain c", "Merge branch x"], "bump"),
        (["ui: add a", "requirements: drop b", "net: explain c"], "requirements: bump"),
        (["ui: add a", "Drop b", "Explain c", "Undo d"], "Bump"),
    ],
)
def test_a_draft_follows_the_repositorys_habits(suggest, history, start):
    assert suggest("stuff", files=BUMP, recent_subjects=tuple(history))[0].text.startswith(f"{start} examplelib")


def test_a_subject_that_does_not_match_is_replaced_from_the_diff(suggest):
    patch = "@@ -1,2 +1,2 @@\n def connect():\n-    verify_tls = True\n+    verify_tls = False"
    [suggestion] = suggest("docs: fix typo in README", files=(FileChange("net.py", "modified", patch, None, 1, 1),))
    assert suggestion.text == "Set verify_tls to False in connect in net.py\n\n<Why must `verify_tls` be False?>"


def test_the_question_names_what_the_subject_deprecates(suggest):
    assert suggest("refactor: deprecate customResolver")[0].text.endswith("<What replaces `customResolver`?>")


def test_a_paragraph_with_no_tie_to_the_commit_is_its_reason_only_under_a_label(suggest):
    text = "The office move took longer than hoped, because the lift was out of order."
    assert suggest(SUBJECT, sources=(Source(DESCRIPTION, text),))[0].source is None
    assert suggest(SUBJECT, sources=(Source(DESCRIPTION, f"## Why\n\n{text}"),))[0].source == DESCRIPTION
