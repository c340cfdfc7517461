from collections import Counter
from pathlib import Path

import pytest

from training.corpus.rebuild import CONTRAST, INDEX
from training.corpus.records import SPLITS, Record, read_records
from training.corpus.writing import write_records

GONE = ["1" * 40, "2" * 40]


def entry(repo, sha, split="train"):
    return Record("", repo, sha, "en", split, 3, 2, 0)


def messages(split):
    return sorted(record.message for record in read_records(f"out/{split}.jsonl.gz"))


def test_by_git_with_squashed_gone_and_unreachable_commits(corpus, repository):
    repo = repository("hosted/acme/one")
    repo.git("config", "uploadpack.allowFilter", "true")
    first = repo.commit("Première\n\nReviewed-by: Zoë <zq@mail.test>")
    repo.commit("Not in the index")
    repo.git("switch", "-q", "--detach")
    squashed = repo.commit("Only in a pull request")
    repo.git("update-ref", "refs/pull/1/head", squashed)
    repo.git("switch", "-q", "main")
    other = repository("elsewhere")
    entries = [entry("acme/one", sha) for sha in (GONE[0], first, GONE[1], squashed)]
    write_records("index.csv", [*entries, entry("acme/two", other.commit("Held out"), "test")])
    arguments = ["rebuild", "--index", "index.csv", "--git-url", "hosted/{repo}", "--out", "out"]

    printed = corpus(*arguments, status=1)
    assert "train.jsonl.gz: 2 of 4" in printed
    assert "gone from their repository: 2" in printed
    assert "could not be read: 1, with 1 commits" in printed
    scrubbed = "Première\n\nReviewed-by: A. Developer <dev@example.com>"
    assert Record(scrubbed, "acme/one", first, "en", "train", 3, 2, 0) in read_records("out/train.jsonl.gz")
    assert list(read_records("out/contrast.jsonl")) == list(read_records(CONTRAST))

    other.path.rename("hosted/acme/two")
    corpus(*arguments)
    assert [messages(split) for split in SPLITS] == [["Only in a pull request", scrubbed], [], ["Held out"]]


def test_by_the_api_in_few_requests_and_only_once(corpus, hub):
    repo = hub.repository("acme/old")
    commits = [repo.commit(f"Change {number}") for number in range(150)][::3]
    commits += repo.open_pull().push("Only in a pull request")
    repo.rename("acme/new")
    write_records("index.csv", [entry("acme/old", sha) for sha in [*(c.sha for c in commits), GONE[0]]])
    arguments = ["rebuild", "--via", "api", "--index", "index.csv", "--out", "out"]

    assert "gone from their repository: 1" in corpus(*arguments)
    assert messages("train") == sorted(commit.message for commit in commits)
    assert Counter(call.status for call in hub.calls) == {301: 4, 200: 3, 404: 1}
    hub.repositories.clear()
    assert "Cannot read acme/old" in corpus(*arguments, status=1)
    assert len(messages("train")) == len(commits)


def test_an_index_keeps_marks_and_no_text(corpus):
    write_records(
        "test.jsonl", [Record("Secret words", "a/b", GONE[0], "en", None, 3, 2, 0, diff="x", extra={"stars": 1})]
    )
    corpus("index", "test.jsonl", "--out", "index.csv")
    assert list(read_records("index.csv", key="sha")) == [entry("a/b", GONE[0], "test")]


@pytest.mark.parametrize(("repo", "sha"), [("../up", GONE[0]), ("-x/y", GONE[0]), ("a/b", "--all")])
def test_an_index_cannot_name_other_things(corpus, repo, sha):
    write_records("index.csv", [entry(repo, sha)])
    arguments = ["rebuild", "--index", "index.csv", "--git-url", "hosted/{repo}", "--out", "out"]
    assert "OWNER/NAME and a full sha" in corpus(*arguments, status=2)


def test_other_splits_are_not_replaced_and_nothing_is_written_from_nothing(corpus):
    write_records("index.csv", [entry("a/b", GONE[0])])
    write_records("out/train.jsonl.gz", [Record("precious")])
    arguments = ["rebuild", "--index", "index.csv", "--git-url", "hosted/{repo}", "--out", "out"]
    assert "--force" in corpus(*arguments, status=2)
    assert "nothing was written" in corpus(*arguments, "--force", status=2)
    assert messages("train") == ["precious"]
    assert not Path("out/test.jsonl.gz").exists()


def test_the_shipped_index_has_marks_no_text_and_no_repository_in_two_splits():
    entries = list(read_records(INDEX, key="sha"))
    assert Counter(entry.split for entry in entries) == {"train": 43_506, "validation": 2_500, "test": 2_630}
    assert all(entry.acceptable is not None and not (entry.message or entry.extra) for entry in entries)
    assert len({(entry.repo, entry.split) for entry in entries}) == len({entry.repo for entry in entries})
