import pytest

from saywhy.errors import SaywhyError
from training.retraining.label_file import read_labels


def marks_in(tmp_path, table):
    (tmp_path / "labels.csv").write_text(f"message,what,why,routine\n{table}")
    return [label.marks for label in read_labels(str(tmp_path / "labels.csv"))]


@pytest.mark.parametrize("table", ["Add it,,1,\nDrop it,,0,", "Add it,1,1,0\nDrop it,1,0,0", "Add it,1,,\nstuff,0,,"])
def test_a_one_that_may_mean_yes_is_refused(tmp_path, table):
    with pytest.raises(SaywhyError, match="both mean no"):
        marks_in(tmp_path, table)


@pytest.mark.parametrize(
    ("table", "marks"),
    [
        ("Add it,1,,", [{"what": False}]),
        ("Add it,,1,", [{"why": False}]),
        ("Add it,,1,1\nDrop it,,0,1", [{"why": False, "routine": True}] * 2),
        ("Add it,,1,\nDrop it,,yes,", [{"why": False}, {"why": True}]),
        ("Add it,3,1,", [{"what": True, "why": False}]),
    ],
)
def test_a_one_on_the_rubrics_scale_is_a_no(tmp_path, table, marks):
    assert marks_in(tmp_path, table) == marks
