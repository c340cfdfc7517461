import numpy as np
import pytest
from msgspec.structs import replace

from saywhy.errors import SaywhyError
from training.corpus.records import Record
from training.corpus.writing import write_records
from training.datasets.examples import to_examples
from training.datasets.splits import read_examples, with_copies


def test_marks_become_soft_targets_and_a_missing_one_is_unknown():
    examples = to_examples([Record("FIX: a (#1)", what=2, why=0), Record("unlabelled")])
    assert examples.texts == ["fix: a"]
    np.testing.assert_allclose(examples.targets, [[0.8, 0.02, np.nan]], rtol=1e-6)


def test_classes_become_outputs_and_their_text_is_left_alone():
    examples = to_examples([Record("FIX: a", label="spam"), Record("b", label="ham")])
    assert (examples.outputs, examples.texts) == (("ham", "spam"), ["FIX: a", "b"])
    assert examples.targets.tolist() == [[0, 1], [1, 0]]
    with pytest.raises(SaywhyError, match="'eggs' is not one of"):
        to_examples([Record("c", label="eggs")], examples.outputs)


def test_a_seeded_share_is_held_out_of_the_limit(labels_file):
    training, validation = read_examples([labels_file], limit=100)
    assert (len(training), len(validation)) == (80, 20)
    assert not set(map(id, training.records)) & set(map(id, validation.records))
    assert read_examples([labels_file], limit=100)[1].texts == validation.texts
    assert read_examples([labels_file], limit=100, seed=1)[1].texts != validation.texts


def test_a_split_field_is_obeyed(tmp_path, records):
    splits = ["train"] * 60 + ["validation"] * 40 + ["test"] * 20
    write_records(tmp_path / "a.csv", (replace(r, split=split) for r, split in zip(records, splits, strict=True)))
    for validation_files in ([], [tmp_path / "a.csv"]):
        training, validation = read_examples([tmp_path / "a.csv"], validation_files)
        assert [record.split for record in training.records + validation.records] == splits[:100]


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ([], "no record is labelled"),
        ([Record("a", label=1)] * 9, "1 classes"),
        ([Record("a", what=3, why=0)] * 9, "all alike"),
    ],
)
def test_data_that_can_teach_nothing_is_refused(tmp_path, rows, problem):
    write_records(tmp_path / "a.jsonl", rows)
    with pytest.raises(SaywhyError, match=problem):
        read_examples([tmp_path / "a.jsonl"])


def test_copies_keep_their_labels(examples):
    more = with_copies(examples, 2, seed=0)
    assert more.texts[: len(examples)] == examples.texts != more.texts[-len(examples) :]
    np.testing.assert_array_equal(more.targets, np.tile(examples.targets, (3, 1)))
