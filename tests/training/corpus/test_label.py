import contextlib
import csv
import os
import pty
import select
import subprocess
import sys
import termios
import time
from pathlib import Path

import pytest

from saywhy.core.scoring import Scores
from training.corpus.labels import LabelFile
from training.corpus.records import Record, read_records
from training.corpus.session import Session
from training.corpus.uncertainty import most_uncertain_first, sample
from training.corpus.writing import write_records


def marks(path="labels.jsonl"):
    if not Path(path).exists():
        return []
    return [(record.message, record.what, record.why, record.routine) for record in read_records(path)]


class Terminal:
    def __init__(self, *args):
        self.keyboard, device = pty.openpty()
        termios.tcsetwinsize(device, (24, 80))
        self.process = subprocess.Popen(
            [sys.executable, "-m", "saywhy", "corpus", "label", *args],
            stdin=device,
            stdout=device,
            stderr=device,
            env=os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"},
        )
        os.close(device)
        self.output = b""

    def press(self, keys, until):
        os.write(self.keyboard, keys.encode())
        deadline = time.monotonic() + 120
        while not (until() if callable(until) else until.encode() in self.output):
            assert time.monotonic() < deadline, self.output
            if select.select([self.keyboard], [], [], 0.05)[0]:
                self.output += os.read(self.keyboard, 65536)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)


def test_labelling_in_a_terminal_saves_undoes_and_resumes():
    hostile = "Second \x1b]0;owned\x07 one"
    write_records("in.jsonl", [Record("First 日本語"), Record(hostile), Record("Third")])
    with contextlib.closing(Terminal("in.jsonl", "--no-model")) as terminal:
        terminal.press("", until="quit")
        assert "日本語".encode() in terminal.output
        assert b"definite" in terminal.output
        terminal.press("322n", until=lambda: marks() == [("First 日本語", 3, 2, 0)])
        terminal.press("u", until=lambda: marks() == [])
        terminal.press("?", until="engineer")
        terminal.press("?21u0y", until="owned")
        terminal.press("s110", until=lambda: len(marks()) == 2)
        assert b"\x1b]0;owned" not in terminal.output
    assert marks() == [("First 日本語", 2, 0, 1), ("Third", 1, 1, 0)]  # though it was killed

    with contextlib.closing(Terminal("in.jsonl", "--no-model")) as terminal:
        terminal.press("", until="quit")
        terminal.press("000q", until="1 labelled")
        assert terminal.process.wait() == 0
    assert marks()[2:] == [(hostile, 0, 0, 0)]


def test_labelling_without_a_terminal_points_to_csv(corpus):
    assert "export" in corpus("label", "in.jsonl", status=2)


def test_two_sessions_on_one_file_keep_each_others_labels():
    write_records("labels.jsonl", [Record("a", what=1, extra={"note": "keep"})])
    sessions = [Session([Record(text)], LabelFile(Path("labels.jsonl"))) for text in "ab"]
    for session in sessions:
        for value in (3, 3, 0):
            session.answer(value)
    assert marks() == [("a", 3, 3, 0), ("b", 3, 3, 0)]
    sessions[0].undo()
    assert list(read_records("labels.jsonl")) == [
        Record("a", what=1, extra={"note": "keep"}),
        Record("b", what=3, why=3, routine=0),
    ]


def test_the_most_doubtful_come_first():
    class Scorer:
        def score(self, texts):
            known = {"sure": Scores(0.99, 0.01, 0), "torn": Scores(0.5, 0.5, 0), "half": Scores(1, 0.4, 0)}
            return [known.get(text) for text in texts]

    ranked = most_uncertain_first([Record(text) for text in ("unread", "sure", "half", "torn")], Scorer())
    assert [record.message for record in ranked] == ["torn", "half", "sure", "unread"]


def test_the_shipped_model_picks_unlabelled_messages_for_a_sheet(corpus):
    texts = ["wip", "Simplify the date handling for clarity", "Fix the parser", "."]
    write_records("in.jsonl", [*map(Record, texts), Record("Tidy login", what=1, why=0, routine=0)])
    corpus("export", "in.jsonl", "--doubtful", "2", "--out", "sheet.csv")
    assert {record.message for record in read_records("sheet.csv")} == set(texts[1:3])


def test_the_pool_is_drawn_from_the_whole_file():
    drawn = [int(record.message) for record in sample((Record(str(n)) for n in range(1000)), 100)]
    assert len(set(drawn)) == 100
    assert 35 < sum(number >= 500 for number in drawn) < 65


def test_marks_go_out_to_a_spreadsheet_and_come_back(corpus):
    write_records("in.jsonl", [Record("=1+1\n\nwhy, and how"), Record("1.10", sha="ab12"), Record("left")])
    write_records("labels.jsonl", [Record("1.10", sha="ab12", what=0, why=0, routine=0), Record("old", what=1)])
    corpus("export", "in.jsonl", "--out", "sheet.csv")
    assert "--force" in corpus("export", "in.jsonl", "--out", "sheet.csv", status=2)

    with Path("sheet.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["what"] for row in rows] == ["", "0", ""]
    rows[0].update(what="3", why="2,0", routine="no")
    rows[1].update(message="1,1", what="2", routine="TRUE")
    with Path("sheet.csv").open("w", encoding="utf-8-sig", newline="") as stream:
        stream.write("Week 9\r\n")
        table = csv.DictWriter(stream, rows[0], delimiter=";")
        table.writeheader()
        table.writerows(rows)

    assert "1 new, 1 changed, 0 the same" in corpus("import", "sheet.csv")
    assert marks() == [("1.10", 2, 0, 1), ("old", 1, None, None), ("=1+1\n\nwhy, and how", 3, 2, 0)]
    assert "0 new, 0 changed, 2 the same" in corpus("import", "sheet.csv")


@pytest.mark.parametrize(
    ("sheet", "problem"),
    [
        ("message,what\na,1\nb,9\n", "sheet.csv, line 3"),
        ("message,what\na,1\na,3\n", "'a' has what 1 in one row and 3 in another"),
        ("message,was\na,1\n", "no marks found"),
    ],
)
def test_a_bad_sheet_changes_nothing(corpus, sheet, problem):
    Path("sheet.csv").write_text(sheet)
    assert problem in corpus("import", "sheet.csv", status=2)
    assert not Path("labels.jsonl").exists()
