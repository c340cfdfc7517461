import json

import pytest

from training.corpus.records import Record, read_records
from training.corpus.writing import write_records

GOOD = "Cache the parsed schema\n\nStart-up took nine seconds because every worker parsed it again."


def test_the_shipped_model_keeps_good_messages_with_all_their_fields(corpus):
    good = Record(
        GOOD,
        diff="diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -0,0 +1 @@\n+cache = {}\n",
        extra={"stars": [1, 2]},
    )
    write_records("in.jsonl", [Record("stuff"), good, Record("Add a dark theme"), Record("Merge branch 'x'")])
    assert "Kept 1 of 4" in corpus("filter", "in.jsonl", "--out", "good.jsonl.gz", "--rejected", "bad.csv")
    assert list(read_records("good.jsonl.gz")) == [good]
    assert [record.extra["rejected"] for record in read_records("bad.csv")] == ["what", "why", "merge commit"]


@pytest.mark.parametrize(("strictness", "kept"), [("strict", "a"), ("balanced", "ab"), ("lenient", "abc")])
def test_by_labels(corpus, strictness, kept):
    marks = {"a": (3, 2, 0), "b": (2, 0, 1), "c": (2, 1, 0), "d": (1, 3, 1), "e": (None, None, None)}
    write_records("in.csv", [Record(text, what=m[0], why=m[1], routine=m[2]) for text, m in marks.items()])
    printed = corpus("filter", "in.csv", "--by-labels", "--strictness", strictness).splitlines()
    assert "".join(json.loads(line)["message"] for line in printed if line.startswith("{")) == kept


def test_the_input_is_not_filtered_away(corpus):
    write_records("in.csv", [Record("wip", what=0)])
    assert "must differ" in corpus("filter", "in.csv", "--by-labels", "--out", "./in.csv", status=2)
