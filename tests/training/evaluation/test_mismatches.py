from training.corpus.records import Record
from training.evaluation.mismatches import match_rates


def record(path, word, **marks):
    lines = f"+    if {word}_{word} > {word}{word.title()}:\n+        {word}({word.title() * 2}, --{word})\n"
    return Record("Change it", diff=f"diff --git a/{path} b/{path}\n@@ -1,0 +1,2 @@ def run():\n{lines}", **marks)


def test_only_real_changes_to_code_are_tried_and_the_judge_decides(scorer):
    code = [record(f"{word}.py", word) for word in ("queue", "socket", "ledger", "mailbox")] * 5
    others = [record("guide.md", "queue"), record("a.py", "queue", need=0), Record("No diff")]
    rates = match_rates([*code, *others], scorer)
    assert rates.played_down["all"] == (20, 20)
    assert rates.wrongly_named["all"][1] == 20 and rates.wrongly_named["all"][0] >= 17
    assert sum(tried for kind, (_, tried) in rates.played_down.items() if kind != "all") == 20
