import pytest

from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config, Rules
from saywhy.core.judge import judge


def flagged_by(text, stage="landing", strictness="balanced", **rules):
    config = Config(strictness=strictness, rules=Rules(**rules))
    return [finding.rule for finding in judge([Commit(text)], config, None, stage=stage)[0].findings]


@pytest.mark.parametrize(
    ("subject", "options", "too_long"),
    [
        ("ä" * 72, {}, False),
        ("ä" * 73, {}, True),
        ("a\u0308" * 72, {}, False),
        ("界" * 36, {}, False),
        ("界" * 36 + "a", {}, True),
        ("ä" * 72 + " (#1234)", {}, False),
        ("ä" * 70, {"strictness": "strict"}, False),
        ("ä" * 71, {"strictness": "strict"}, True),
        ("ä" * 100, {"strictness": "strict", "subject_length": 100}, False),
        ("ä" * 51, {"subject_length": 50}, True),
        ("ä" * 500, {"subject_length": False}, False),
    ],
)
def test_subject_length(subject, options, too_long):
    assert flagged_by(subject, **options) == (["subject-length"] if too_long else [])


def test_blank_line():
    assert flagged_by("Größe\nändern") == ["blank-line"]
    assert flagged_by("Größe\n \nändern") == []
    assert flagged_by("Größe\nändern", blank_line=False) == []


@pytest.mark.parametrize(
    ("subject", "setting", "wrong"),
    [
        ("Fixing the loader", True, True),
        ("feat: adds a flag", True, True),
        ("Fix the loader", True, False),
        ("Fixed the loader", True, False),
        ("Fixed the loader", "imperative", True),
        ("Fix the loader", "past", True),
        ("Rewrote the loader", "past", False),
        ("Fixing the loader", False, False),
        ("Updates to the guide", True, False),
        ("Handling of empty files", True, False),
        ("Fixing the loader <What was broken, and where?>", True, True),
        ("Removing a user no longer crashes", True, False),
        ("Fixing the crash when the list is empty", True, True),
        ("String handling in the loader", True, False),
        ("Fixing загрузчик", True, False),
    ],
)
def test_verb_form(subject, setting, wrong):
    assert flagged_by(subject, "draft", verb_form=setting) == (["verb-form"] if wrong else [])


@pytest.mark.parametrize(
    "text",
    [
        "WIP",
        "wip: limits",
        "feat: wip",
        "Work in progress on limits",
        "Cap retries (WIP)",
        "DO NOT MERGE",
        "Cap it\n\n<Why is this change needed?>",
    ],
)
def test_unfinished_work_is_flagged_only_when_about_to_land(text):
    assert flagged_by(text) == ["wip"]
    assert flagged_by(text, "draft") == flagged_by(text, "editing") == flagged_by(text, wip=False) == []


@pytest.mark.parametrize(
    "text",
    [
        "Wipe the cache",
        "Remove the WIP label",
        "Don't merge empty cells",
        "Use Vec<T?>",
        "feat: work-in-progress badge",
    ],
)
def test_look_alikes_of_unfinished_work_pass(text):
    assert flagged_by(text) == []


@pytest.mark.parametrize("text", ["fixup! Größe", "squash! Größe", "amend! Größe"])
def test_fixup(text):
    assert flagged_by(text) == ["fixup"]
    assert flagged_by(text, "draft") == flagged_by(text, "editing") == flagged_by(text, fixup=False) == []


@pytest.mark.parametrize(
    ("rule", "setting", "good", "bad"),
    [
        ("body_width", True, "Größe\n\n" + "ää " * 23 + "äää", "Größe\n\n" + "ää " * 24 + "ä"),
        ("body_width", 40, "Größe\n\n" + "界" * 20, "Größe\n\n" + "界" * 21),
        ("full_stop", True, "限制重试", "限制重试。"),
        ("conventional", True, "fix: Größe", "mend: Größe"),
        ("conventional", ("mend",), "mend: Größe", "fix: Größe"),
        ("signoff", True, "Größe\n\nSigned-off-by: Ä <a@example.com>", "Größe\n\nAcked-by: Ä <a@example.com>"),
        ("ticket", True, "Größe\n\nCloses #4", "Größe (#4)"),
        ("ticket", r"\bOPS-\d+", "OPS-4 Größe", "DEV-4 Größe"),
    ],
)
def test_rules_that_are_off_by_default(rule, setting, good, bad):
    assert flagged_by(good, **{rule: setting}) == flagged_by(bad) == []
    assert flagged_by(bad, **{rule: setting}) == [rule.replace("_", "-")]


@pytest.mark.parametrize("kind", ["i18n", "deps-dev", "ci/cd", "3rdparty", "c++"])
def test_a_listed_type_passes_whatever_its_characters(kind):
    assert flagged_by(f"{kind}(api): cap retries", conventional=("feat", kind)) == []
