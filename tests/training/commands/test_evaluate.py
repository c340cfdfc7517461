import json

import pytest

ROWS = """split,message,what,why
,Add a parser,true,false
train,Add a parser,true,false
test,Close the socket on errors because leaked handles crashed the server,true,true
test,wip,false,false
test,Add a dark theme,true,false
"""


@pytest.fixture
def labels(tmp_path):
    (tmp_path / "labels.csv").write_text(ROWS)
    return tmp_path / "labels.csv"


def test_the_shipped_model_is_scored_on_the_test_rows(cli, labels, tmp_path):
    result = cli("evaluate", labels, "--out", tmp_path / "plots")
    assert result.status == 0, result.err
    assert "strict verdict  3         1.000 (1.000-1.000)" in result.out
    assert json.loads((tmp_path / "plots" / "report.json").read_text())["overall"]["confusion"] == [[2, 0], [0, 1]]
    for plot in ("confusion", "precision-recall", "calibration"):
        assert (tmp_path / "plots" / f"{plot}.png").read_bytes().startswith(b"\x89PNG")


def test_another_split_can_be_asked_for(cli, labels):
    report = json.loads(cli("evaluate", "--data", labels, "--split", "train", "--format", "json").out)
    assert report["overall"]["examples"] == 1
    assert report["strictness"]["strict"]["false_alarms"] is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--split", "validation"], "has the `split` validation"),
        (["--epochs", "3"], "--epochs goes with --degradation"),
        (["--out", "/dev/null/plots"], "cannot write"),
        (["--model", "/dev/null"], "not a model bundle"),
    ],
)
def test_mistakes_are_named(cli, labels, arguments, cause):
    result = cli("evaluate", labels, *arguments)
    assert result.status == 2
    assert cause in result.err


def test_a_file_for_another_task_is_refused(cli, tmp_path):
    (tmp_path / "reviews.csv").write_text("text,label\nsuperb,1\n")
    assert "the marks `what` and `why`" in cli("evaluate", tmp_path / "reviews.csv").err
