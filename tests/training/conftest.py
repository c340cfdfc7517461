from itertools import product

import pytest

from training.corpus.records import Record
from training.corpus.writing import write_records
from training.datasets.examples import to_examples

THINGS = ["parser", "cache", "router", "uploader", "scheduler", "exporter"]
VERBS = ["rewrite", "split", "tune", "move"]
REASONS = ["to stop the crash", "because requests timed out"]


@pytest.fixture(scope="session")
def records():
    """Messages whose marks a very small network can learn."""
    made = []
    for verb, thing in product(VERBS, THINGS):
        made += [Record(f"{verb} the {thing} {reason}", what=3, why=3, routine=0) for reason in REASONS]
        made.append(Record(f"{verb} the {thing}", what=3, why=0, routine=0))
        made.append(Record(f"typo in the {thing}", what=3, why=0, routine=1))
        made.append(Record(f"{verb} stuff", what=0, why=0, routine=0))
    return made


@pytest.fixture(scope="session")
def examples(records):
    return to_examples(records)


@pytest.fixture
def labels_file(tmp_path, records):
    write_records(tmp_path / "labels.jsonl", records)
    return tmp_path / "labels.jsonl"
