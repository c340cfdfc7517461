from training.corpus.records import Record
from training.evaluation.mismatches import code_changes, played_down, wrongly_named
from training.evaluation.verdicts import flags_of, judged


def record(path, word, **marks):
    lines = f"+    if {word}_{word} > {word}{word.title()}:\n+        {word}({word.title() * 2}, --{word})\n"
    return Record("Change it", diff=f"diff --git a/{path} b/{path}\n@@ -1,0 +1,2 @@ def run():\n{lines}", **marks)


def test_only_real_changes_to_code_are_tried_and_the_judge_decides(scorer):
    code = [record(f"{word}.py", word) for word in ("queue", "socket", "ledger", "mailbox")] * 5
    others = [record("guide.md", "queue"), record("a.py", "queue", need=0), Record("No diff")]
    changes = list(code_changes([*code, *others]))
    played, named = (
        flags_of(judged([case[1:] for case in make(changes)], scorer), ["match"])
        for make in (played_down, wrongly_named)
    )
    assert (len(played), played.sum()) == (20, 20)
    assert len(named) == 20 and named.sum() >= 17
