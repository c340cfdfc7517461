from training.corpus.records import Record
from training.evaluation.mismatches import (
    code_changes,
    played_down,
    under_real_subjects,
    with_swapped_names,
    wrongly_named,
)
from training.evaluation.verdicts import flags_of, judged


def record(path, word, message="Change it", **marks):
    lines = f"+    if {word}_{word} > {word}{word.title()}:\n+        {word}({word.title() * 2}, --{word})\n"
    return Record(message, diff=f"diff --git a/{path} b/{path}\n@@ -1,0 +1,2 @@ def run():\n{lines}", **marks)


def test_only_real_changes_to_code_are_tried_and_the_judge_decides(scorer):
    code = [record(f"{word}.py", word) for word in ("queue", "socket", "ledger", "mailbox")] * 5
    others = [record("guide.md", "queue"), record("a.py", "queue", need=0), Record("No diff")]
    changes = list(code_changes([*code, *others]))
    played, named = (
        flags_of(judged([case[1:] for case in make(changes)], scorer), ["match"])
        for make in (played_down, wrongly_named)
    )
    assert len(played) == len(named) == 20
    assert played.sum() >= 14 and named.sum() >= 5


def test_the_subject_of_a_harmless_commit_is_put_on_code_with_and_without_its_own_files():
    guide = record("guide.md", "queue", "Fix typos in the guide", need=0, match=3)
    untrue = record("a.py", "queue", "Fix a typo", need=0, match=3)
    cases = list(under_real_subjects([guide, untrue], [record("b.py", "socket").change()] * 20))
    assert {case.message for case in cases} == {"Fix typos in the guide"}
    assert {tuple(file.path for file in case.change) for case in cases} == {("b.py",), ("b.py", "guide.md")}


def test_a_true_name_is_swapped_for_one_that_the_diff_lacks():
    records = [record("a.py", word, f"Check {word}_{word} first", match=3) for word in ("queue", "socket")]
    assert [case.message for case in with_swapped_names(records)] == [records[1].message, records[0].message]
