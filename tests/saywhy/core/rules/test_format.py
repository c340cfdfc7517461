import pytest
from hypothesis import given
from hypothesis import strategies as st

from saywhy.core.change import FileChange
from saywhy.core.commit import Commit
from saywhy.core.config.parsing import parse_config
from saywhy.core.judge import judge
from saywhy.errors import ConfigError

LONG = "and the reader keeps going well past the width that this team has agreed on"


def verdict_on(text, rules, *, email="", **options):
    config = parse_config(f"rules: {{subject-length: false, {rules}}}".encode(), "team.yml")
    return judge([Commit(text, email=email)], config, None, **options)[0]


@pytest.mark.parametrize(
    ("rules", "good", "bad", "suggested"),
    [
        ("type: true", "any: cap it", "Fix the cap", "fix: Fix the cap"),
        ("type: {one-of: [fix, feat]}", "Cap it", "Feature: cap it", "feat: cap it"),
        ("type: {required: true, one-of: [ops]}", "ops: cap it", "Cap it", "<Which type?>: Cap it"),
        ("scope: true", "fix(api): cap it", "fix: cap it", "fix(<Which scope?>): cap it"),
        ("scope: {forbidden: true}", "fix: cap it", "fix(api)!: cap it", "fix!: cap it"),
        ("scope: {one-of: [api, parser]}", "fix(api, parser): x", "fix(parsr): x", "fix(parser): x"),
        ("scope: {one-of: [api, a/b]}", "fix(a/b): x", "feat(nosuchscope): x", "feat(<Which scope?>): x"),
        ("scope: {one-of: [a, b], separators: ['|']}", "fix(a|b): x", "fix(a,b): x", "fix(<Which scope?>): x"),
        ("scope: {none-of: [misc]}", "fix(api): x", "fix(misc): x", "fix(<Which scope?>): x"),
        ("scope: {case: kebab}", "fix(i18n): x", "fix(dataStore): x", "fix(data-store): x"),
        ("description: {not-case: sentence}", "fix: `Cap` is ignored", "fix: Cap it", "fix: cap it"),
        ("description: {not-case: sentence}", "fix: 限制", "fix: JSON is read twice", None),
        ("subject: {case: sentence}", "Ändere es", "ändere es", "Ändere es"),
        ("subject: {min-length: 5}", "Cap it", "Cap", None),
        ("subject: {not-matches: '[.!]$'}", "Cap it", "Cap it!", "Cap it"),
        ("subject: {not-matches: '\\s$'}", "Cap it\r\n", "Cap it ", "Cap it"),
        ("subject: {matches: '^OPS-\\d+ '}", "OPS-1 Cap it", "Cap it", None),
        (
            "body: true",
            "Cap\n\nIt hung.",
            "Cap\n\nCloses #1",
            "Cap\n\n<What went wrong with the old value?>\n\nCloses #1",
        ),
        ("body: {forbidden: true}", "Cap\n\nRefs: x", "Cap\n\nIt hung.", None),
        (
            "body: {max-line-length: 20}",
            f"Cap\n\nBREAKING CHANGE: {LONG}",
            "Cap\n\n- one two three four five",
            "Cap\n\n- one two three four\n  five",
        ),
        (
            "body: {max-line-length: 20, skip-lines: '^#'}",
            f"Cap\n\n# {LONG}",
            "Cap\n\nhttps://example.com/long/link",
            None,
        ),
        ("body: {max-length: 9, body-ends-at: reference}", f"Cap\n\nAs #1 says\n{LONG}", f"Cap\n\n{LONG}", None),
        ("body: {not-matches: '(?m) $'}", "Cap\n\nIt hung.", "Cap\n\nIt \nhung.", "Cap\n\nIt\nhung."),
        ("body: {required: true, when: '^feat'}", "fix: x", "feat: x", "feat: x\n\n<What is this needed for?>"),
        (
            "trailers: {required: [Tested-by]}",
            "Cap\n\ntested-by: A",
            "Cap",
            "Cap\n\nTested-by: <What goes in this trailer?>",
        ),
        ("trailers: {max-line-length: 30}", "Cap", "Cap\n\nCo-authored-by: Ada Byron <ada@example.com>", None),
        ("trailers: {none-of: [Change-Id]}", "Cap\n\nRefs: x", "Cap\n\nChange-Id: I1", None),
        (
            "trailers: {blank-line-before: true}",
            "Cap\n\nIt hung.\n\nCloses #1",
            "Cap\n\nIt hung.\nCloses #1",
            "Cap\n\nIt hung.\n\nCloses #1",
        ),
        ("message: {not-matches: secret, unless: '^docs'}", "docs: secret", "Cap\n\nsecret", None),
        ("conventional: true", "fix: x\n\nBreaking changes: none", "fix(,): x", "fix: x"),
        ("conventional: true", "fix(a): x", "fix(): x", "fix: x"),
        (
            "conventional: true",
            "fix: x\n\nBREAKING-CHANGE: y",
            "fix: x\n\nBREAKING CHANGES: y",
            "fix: x\n\nBREAKING CHANGE: y",
        ),
        (
            "conventional: true",
            "fix: x\n\nBREAKING CHANGE:\ny",
            "fix: x\n\nBreaking change:y",
            "fix: x\n\nBREAKING CHANGE: y",
        ),
    ],
)
def test_a_constraint_and_its_fix(rules, good, bad, suggested):
    assert verdict_on(good, rules).findings == ()
    verdict = verdict_on(bad, rules)
    assert [finding.rule for finding in verdict.findings] == [rules.partition(":")[0]]
    assert (verdict.suggestion and verdict.suggestion.text) == suggested


def test_an_entry_has_its_own_wording_severity_and_line():
    rules = "body: [{not-matches: TODO, advice: File an issue instead., severity: warning}, {min-length: 30}]"
    findings = verdict_on("Cap\n\nIt hung.\nTODO", rules).findings
    assert findings[0] == ("body", 4, "File an issue instead.", "warning")
    assert findings[1].severity == "error"


def test_a_missing_type_is_reported_once():
    findings = verdict_on("Cap it", "conventional: true, type: true, scope: true, description: true").findings
    assert [finding.rule for finding in findings] == ["type"]


def test_the_length_of_a_subject_includes_the_number_that_github_adds():
    subject = "Cap the retries of uploads because they hung"
    assert not verdict_on(subject, "subject: {max-length: 45}").findings
    suggestion = verdict_on(f"{subject} (#12)", "subject: {max-length: 45}").suggestion
    assert suggestion.text.startswith("Cap the retries of uploads (#12)\n\n")


def test_the_hook_ignores_the_spaces_that_git_will_drop():
    assert not verdict_on("Cap it ", r"subject: {not-matches: '\s$'}", stage="editing").findings


def test_the_address_is_checked_where_it_is_known():
    rules = "email: {matches: '@example.com$'}"
    flagged = [bool(verdict_on("Cap", rules, email=email).findings) for email in ("", "a@example.com", "a@b.c")]
    assert flagged == [False, False, True]


@pytest.mark.parametrize(("path", "flagged"), [("db/1.sql", True), ("app.py", False)])
def test_a_constraint_for_some_paths(path, flagged):
    change = (FileChange(path, "added"),)
    verdict = verdict_on("Cap", "body: {required: true, when-changed: 'db/*'}", changes=lambda _: [change])
    assert bool(verdict.findings) == flagged


@pytest.mark.parametrize(
    ("rules", "report"),
    [
        ("scope: {oneof: [a]}", "unknown key 'rules.scope.oneof'; the nearest valid one is 'rules.scope.one-of'"),
        ("scope: {case: lower-case}", "did you mean 'lower'?"),
        ("scope: api", "'rules.scope' must be true, false or lines of the form 'key: value', not 'api'"),
        ("scope: [api]", "'rules.scope' must hold lines of the form 'key: value'"),
        ("body: {matches: '(?=a)'}", "not an RE2 expression"),
        ("body: {required: true, forbidden: true}", "line 1: 'rules.body' cannot be both required and forbidden"),
        ("body: [{min-length: 9, max-length: 3}]", "min-length above"),
        (f"body: [{'{},' * 31}]", "more than 30 entries"),
    ],
)
def test_a_wrong_constraint_gets_a_report(rules, report):
    with pytest.raises(ConfigError) as caught:
        verdict_on("Cap", rules)
    assert report in str(caught.value)


TEAM = r"""conventional: true, type: {required: true, one-of: [fix, feat]}, scope: {one-of: [api]},
  description: {required: true, not-case: sentence}, subject: {max-length: 50, not-matches: '[.!]$|\t'},
  body: {max-line-length: 60, not-matches: '\t'}, trailers: {max-line-length: 60, blank-line-before: true}"""
PIECES = ["fix", "Feat", "(API)", "()", ": ", ":", "Add the cap", " because it hung", ".", "\t", "\n", "\n\n", LONG,
          "Closes #1", "BREAKING CHANGES: ", "✨ ", " (#12)", "`", "界", "\r"]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_a_suggestion_without_a_question_obeys_the_rules(text):
    suggestion = verdict_on(text, TEAM).suggestion
    if suggestion and "?>" not in suggestion.text:
        assert verdict_on(suggestion.text, TEAM).findings == ()
