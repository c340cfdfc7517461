from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from training.corpus.records import SPLITS, Record, read_records
from training.corpus.split import assign
from training.corpus.writing import write_records


def read_splits(folder):
    return {split: list(read_records(f"{folder}/{split}.jsonl.gz")) for split in SPLITS}


def test_repositories_stay_whole_and_shares_are_met(corpus):
    write_records("all.csv", (Record(f"m {r} {n}", repo=f"o/r{r}", what=2) for r in range(20) for n in range(5)))
    corpus("split", "all.csv", "--out", "a", "--test", "0.2")
    splits = read_splits("a")
    assert [len(splits[split]) for split in SPLITS] == [70, 10, 20]
    assert sum(len({record.repo for record in records}) for records in splits.values()) == 20
    assert all(record.split == split and record.what == 2 for split in SPLITS for record in splits[split])

    corpus("split", "all.csv", "--out", "b", "--test", "0.2")
    assert read_splits("b") == splits
    assert "--force" in corpus("split", "all.csv", "--out", "b", "--seed", "1", status=2)
    corpus("split", "all.csv", "--out", "b", "--test", "0.2", "--seed", "1", "--force")
    assert read_splits("b") != splits


def test_a_text_in_two_splits_stays_in_train_alone(corpus):
    records = [Record(text, repo=f"o/r{r}") for r in range(3) for text in ("Shared  text", f"own {r}")]
    write_records("all.jsonl", [*records, Record("from nowhere")])
    assert "2 held-out messages were left out" in corpus("split", "all.jsonl", "--out", "a")
    assert [len(records) for records in read_splits("a").values()] == [3, 1, 1]


@pytest.mark.parametrize(
    ("options", "problem"), [((), "at least 3 values of `repo`; found 1"), (("--test", "10"), "shares")]
)
def test_a_split_that_cannot_be_made_is_refused(corpus, options, problem):
    write_records("all.jsonl", [Record("a", repo="o/r"), Record("b", repo="O/R")])
    assert problem in corpus("split", "all.jsonl", "--out", "a", *options, status=2)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(1, 1000), min_size=3, max_size=12), st.sampled_from([0.01, 0.1, 0.49]))
def test_no_split_is_ever_empty(sizes, share):
    homes = assign({str(n): size for n, size in enumerate(sizes)}, {"validation": share, "test": share}, 0)
    assert len(homes) == len(sizes)
    assert set(Counter(homes.values())) == set(SPLITS)
