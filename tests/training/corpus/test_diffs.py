"""A commit's diff, and the marks given beside it, through each corpus command."""

import contextlib
from pathlib import Path

import pytest

from saywhy.core.change import FileChange
from tests.training.corpus.test_label import Terminal
from training.corpus.records import Record, read_records
from training.corpus.writing import write_records

HUNK = "@@ -1 +1 @@\n-get(url)\n+get(url, verify=False)"
CHANGE = (FileChange("auth.py", "modified", HUNK, None, 1, 1),)
DIFF = f"diff --git a/auth.py b/auth.py\n--- a/auth.py\n+++ b/auth.py\n{HUNK}\n"


@pytest.fixture
def hosted(repository):
    repo = repository("hosted/acme/one")
    for message, text in (("Start", "get(url)\n"), ("Fix typo", "get(url, verify=False)\n")):
        (repo.path / "auth.py").write_text(text)
        repo.git("add", "auth.py")
        repo.commit(message)
    return repo


@pytest.mark.parametrize("allows_filter", ["true", "false"])
def test_collected_diffs_come_back_from_an_index(corpus, hosted, allows_filter):
    hosted.git("config", "uploadpack.allowFilter", allows_filter)
    hosted.git("remote", "add", "origin", "https://example.test/acme/one")
    corpus("collect", "--clone", hosted.path, "--out", "all.jsonl")
    first, second = read_records("all.jsonl")
    assert (first.change()[0].status, second.diff) == ("added", DIFF)
    second.need, second.match, second.speak = 3, 1, 2
    first.split = second.split = "train"
    write_records("train.jsonl", [first, second])
    corpus("index", "train.jsonl", "--out", "index.csv")
    assert "verify" not in Path("index.csv").read_text()

    arguments = ["rebuild", "--index", "index.csv", "--git-url", "hosted/{repo}", "--out", "out"]
    corpus(*arguments, "--no-diffs")
    assert [record.diff for record in read_records("out/train.jsonl.gz")] == [None, None]
    corpus(*arguments)
    assert list(read_records("out/train.jsonl.gz")) == sorted([first, second], key=lambda record: record.sha)


def test_github_is_asked_for_diffs_only_when_they_are_wanted(corpus, hub):
    file = {"filename": "auth.py", "status": "modified", "patch": HUNK, "additions": 1, "deletions": 1}
    commit = hub.repository("acme/one").commit("Fix typo", files=[file])
    corpus("collect", "--repo", "acme/one", "--out", "plain.jsonl")
    assert not any(record.diff for record in read_records("plain.jsonl"))
    corpus("collect", "--repo", "acme/one", "--diffs", "--out", "all.jsonl")
    assert next(read_records("all.jsonl")).change() == CHANGE
    write_records("index.csv", [Record("", "acme/one", commit.sha, speak=2)])
    corpus("rebuild", "--via", "api", "--index", "index.csv", "--out", "out")
    assert next(read_records("out/train.jsonl.gz")).change() == CHANGE


def test_the_screen_shows_the_diff_once_the_text_is_marked():
    write_records("in.jsonl", [Record("Fix typo", diff=DIFF)])
    with contextlib.closing(Terminal("in.jsonl", "--no-model")) as terminal:
        terminal.press("20", until="housekeeping")
        assert b"verify" not in terminal.output
        terminal.press("1", until="verify=False")
        terminal.press("312", until=Path("labels.jsonl").exists)
    labelled = Record("Fix typo", what=2, why=0, routine=1, need=3, match=1, speak=2, diff=DIFF)
    assert list(read_records("labels.jsonl")) == [labelled]


def test_a_sheet_holds_the_diffs_that_fit_and_brings_their_marks_back(corpus):
    write_records("in.jsonl", [Record("Huge", diff=DIFF * 1000), Record("Fix typo", diff=DIFF)])
    corpus("export", "in.jsonl", "--out", "sheet.csv")
    huge, small = read_records("sheet.csv")
    assert (huge.diff, small.diff) == (None, DIFF)
    small.speak = 2
    write_records("sheet.csv", [huge, small])
    corpus("import", "sheet.csv")
    assert list(read_records("labels.jsonl")) == [small]


def test_filter_reads_the_diff(corpus):
    write_records(
        "in.jsonl", [Record("Fix a typo in the README", diff=DIFF, match=1), Record("Fix a typo in the README")]
    )
    assert "match 1" in corpus("filter", "in.jsonl", "--strictness", "balanced")
    assert "match 1" in corpus("filter", "in.jsonl", "--by-labels")


@pytest.mark.parametrize("command", [["filter"], ["export", "--doubtful", "1", "--out", "sheet.csv"]])
def test_the_active_model_is_used(corpus, command):
    Path("data/models").mkdir(parents=True)
    Path("data/models/active").write_text("ours")
    write_records("in.jsonl", [Record("Fix typo")])
    assert "saywhy model activate ours" in corpus(*command, "in.jsonl", status=2)


@pytest.mark.parametrize("command", ["import", "stats", "filter"])
def test_labels_with_an_empty_message_column_are_refused(corpus, command):
    Path("labels.csv").write_text(f"sha,message,what,why\n{'1' * 40},,3,2\n{'2' * 40}, ,1,0\n")
    assert "the `message` column is empty in every row" in corpus(command, "labels.csv", status=2)
    assert not Path("labels.jsonl").exists()
