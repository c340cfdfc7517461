import json

from training.corpus.records import Record
from training.corpus.writing import write_records


def test_stats_count_what_is_there(corpus):
    write_records(
        "a.jsonl",
        [
            Record("Add x\n\nIt was slow.", repo="o/\x1b[31m", lang="en", what=3, why=2, routine=0),
            Record("Fix typo", repo="o/\x1b[31m", lang="en", what=2, why=0, routine=1),
            Record("Fix  typo\n\nSigned-off-by: A <a@mail.test>", repo="o/b", lang="de"),
            Record("Fix typo"),
        ],
    )
    stats = json.loads(corpus("stats", "a.jsonl", "--format", "json"))
    assert (stats["messages"], stats["duplicates"], stats["with_body"], stats["labelled"]) == (4, 1, 1, 2)
    assert (stats["strict"], stats["acceptable"]) == ({"yes": 1, "no": 1}, {"yes": 2, "no": 0})
    assert {mark: counts for mark, counts in stats["marks"].items() if any(counts)} == {
        "what": [0, 0, 1, 1],
        "why": [1, 0, 1, 0],
        "routine": [1, 1],
    }
    assert (stats["languages"], stats["median_subject_length"]) == ({"en": 2, "de": 1}, 8)
    text = corpus("stats", "a.jsonl")
    assert "strict          1 (50%)" in text
    assert "\x1b" not in text


def test_an_empty_file_has_no_messages(corpus):
    write_records("a.jsonl", [])
    assert corpus("stats", "a.jsonl").split() == ["messages", "0"]
