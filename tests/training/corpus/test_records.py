import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saywhy.errors import SaywhyError
from training.corpus import records
from training.corpus.records import Record, read_records
from training.corpus.spreadsheet import as_text, restored
from training.corpus.writing import write_records

EXPECTED = [Record("Größe prüfen, bald\n\nSonst; Absturz", what=3, why=2), Record("wip", what=0, routine=0)]
CLEAN = 'message,what,why,routine\n"Größe prüfen, bald\n\nSonst; Absturz",3,2,\nwip,0,,0\n'


def read(tmp_path, content):
    path = tmp_path / "labels.dat"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_records(path))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",3,2", ", ３, 2"),
        gzip.compress(CLEAN.encode(), mtime=0),
        "Labels, March\n,,,\n\n" + CLEAN + ",,,\n\n",
        'sep=;\n Why ;Text;WHAT;Routine;\n2,0;"Größe prüfen, bald\n\nSonst; Absturz"; 3 ;;\n;wip;0;FALSE\n',
        'message\twhat\twhy\troutine\n"Größe prüfen, bald\n\nSonst; Absturz"\t3.0\t2\nwip\t0\t\tno',
        '\n{"message": "Größe prüfen, bald\\n\\nSonst; Absturz", "what": true, "why": "2", "routine": null}\r\n'
        '\n\ufeff{"Text": "wip", "what": false, "routine": 0}',
    ],
)
def test_every_way_of_saving_reads_the_same(tmp_path, content):
    assert read(tmp_path, content) == EXPECTED


def test_a_file_for_another_task(tmp_path):
    assert read(tmp_path, "text,label,split,id\ngood,1,Train,7\nbad,spam,dev,8\n") == [
        Record("good", label=1, split="train", extra={"id": "7"}),
        Record("bad", label="spam", split="validation", extra={"id": "8"}),
    ]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (CLEAN + "x,4,0,0\n", "line 6: what is '4'; give 0 to 3"),
        (CLEAN + "x,2.5,0,0\n", "line 6: what is '2.5'"),
        (CLEAN + '"open,1,1,1\nnext,1,1,1\n', "line 6: broken CSV"),
        ("message\nfix a, b\n", "line 2: 'b' is under no heading"),
        ("message,why,Why\n", "line 1: two columns are read as 'why'"),
        ("repo,message\na/b,ok\nend of list\n", "line 3: no 'message' field"),
        ("subject,what\nx,1\n", "line 1: expected JSON Lines, or CSV with a column headed 'message'"),
        ("message\nok\nGröße\n".encode("cp1252"), "line 3: not UTF-8"),
        (b"PK\x03\x04\x14\x00\xff\xfe", "line 1: not UTF-8"),
        ('{"message": "a"}\n{"message": \n', "line 2: expected one JSON object"),
        ('[\n{"message": "a"}]', "line 1: expected one JSON object"),
        ('{"message": "a"}\n\n{"what": 1}', "line 3: no 'message' field"),
        ('{"message": 5}', "line 1: the message must be text"),
        ('{"message": "a", "split": "holdout"}', "line 1: split is 'holdout'"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "damaged or unfinished gzip"),
    ],
)
def test_errors_name_the_file_and_the_line(tmp_path, content, problem):
    with pytest.raises(SaywhyError, match=f"labels.dat.*{problem}"):
        read(tmp_path, content)


def test_a_line_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "MAX_RECORD_CHARS", 30)
    assert read(tmp_path, '{"message": "' + "x" * 14 + '"}\n')
    with pytest.raises(SaywhyError, match="line 1: longer than the limit of 30"):
        read(tmp_path, '{"message": "' + "x" * 15 + '"}\n')


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.csv", "a.CSV.gz"])
def test_what_is_written_reads_back(tmp_path, name):
    texts = ["=SUM(A1)", "'=quoted", "'plain'", "- list", "1.10", '日本語 "q",;\n\nbody', "", "message"]
    written = [Record(text, repo="a/b", what=2, extra={"note": "@x"}) for text in texts]
    assert write_records(tmp_path / name, written) == len(texts)
    assert list(read_records(tmp_path / name)) == written


def test_a_spreadsheet_gets_no_formula_and_no_number(tmp_path):
    texts = ["=1+1", "+x", "-x", "@x", " =x", "\t=x", "1.10", "2024-01-02", "TRUE"]
    write_records(tmp_path / "a.csv", [Record(text) for text in texts])
    rows = csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text("utf-8-sig")))
    assert [row["message"] for row in rows] == [f"'{text}" for text in texts]


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("'=-1. \tax"))
def test_guarding_a_cell_is_reversible(cell):
    assert restored(as_text(cell)) == cell


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.csv"
    write_records(path, EXPECTED)
    with pytest.raises(SaywhyError, match="only some records have 'stars'"):
        write_records(path, [Record("a"), Record("b", extra={"stars": 1})])
    assert list(read_records(path)) == EXPECTED
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("marks", "strict", "acceptable"),
    [
        ((2, 2, None), True, True),
        ((2, 1, 1), False, True),
        ((2, 1, 0), False, False),
        ((2, 1, None), False, None),
        ((1, 3, 1), False, False),
        ((None, 3, 1), None, None),
    ],
)
def test_verdicts_from_marks(marks, strict, acceptable):
    record = Record("x", what=marks[0], why=marks[1], routine=marks[2])
    assert (record.strict, record.acceptable) == (strict, acceptable)


@pytest.mark.parametrize("name", ["marks.jsonl", "marks.csv"])
def test_a_diff_and_the_marks_beside_it_are_kept(tmp_path, name):
    records = [Record("a", need=0, match=3, speak=2, diff=" x\n+y\n"), Record("b", speak=0, diff="-z\n")]
    write_records(tmp_path / name, records)
    assert list(read_records(tmp_path / name)) == records


def test_an_older_files_own_columns_are_not_taken_for_marks(tmp_path):
    path = tmp_path / "old.jsonl"
    path.write_text('{"message": "a", "match": true, "need": "review", "diff": ["+x"]}\n')
    assert list(read_records(path)) == [Record("a", extra={"match": True, "need": "review", "diff": ["+x"]})]
    path.write_text('{"message": "a", "need": 1, "match": 3, "speak": 3}\n')
    with pytest.raises(SaywhyError, match="speak is '3'; give 0 to 2"):
        list(read_records(path))
