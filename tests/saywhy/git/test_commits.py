import os

import pytest

from saywhy import git
from saywhy.git import GitError


def subjects(text):
    return [commit.message.strip() for commit in git.read_commits(git.resolve_range(text))]


@pytest.fixture
def history(repository):
    """main: one, two, three. topic: one, two, side, which is checked out."""
    shas = [repository.commit(text) for text in ("one", "two", "three")]
    repository.git("switch", "--create", "topic", "HEAD~")
    return [*shas, repository.commit("side")]


@pytest.fixture
def shallow(history, repository, monkeypatch):
    def clone(depth):
        repository.git("clone", f"--depth={depth}", "--no-single-branch", repository.path.as_uri(), "../shallow")
        monkeypatch.chdir("../shallow")

    return clone


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (None, ["side"]),
        ("main..", ["side"]),
        ("main...topic", ["side"]),
        ("main^!", ["three"]),
        ("main", ["one", "two", "three"]),
        ("main..main", []),
        ("main~2^..main", ["one", "two", "three"]),
        ("main~2^!", ["one"]),
    ],
)
def test_ranges(history, text, expected):
    assert subjects(text) == expected


@pytest.mark.parametrize("text", ["gone..HEAD", "1" * 40 + "..HEAD", "--all", "HEAD~9..HEAD"])
def test_a_bad_range_names_the_end_that_is_missing(history, text):
    with pytest.raises(GitError, match=f"'{text.partition('..')[0]}' is not a commit"):
        subjects(text)


def test_unrelated_ends_are_refused(history, repository):
    repository.git("switch", "--orphan", "other")
    repository.commit("alone")
    with pytest.raises(GitError, match="share no history"):
        subjects("main..other")


@pytest.mark.parametrize("text", ["HEAD~1..HEAD", "HEAD^..HEAD", "origin/main..HEAD", "HEAD"])
def test_a_shallow_clone_says_how_to_deepen_it(shallow, text):
    shallow(1)
    assert subjects(None) == ["side"]
    with pytest.raises(GitError, match="git fetch --unshallow"):
        subjects(text)


def test_a_shallow_clone_that_holds_the_whole_range_is_enough(shallow):
    shallow(2)
    assert subjects("origin/main..HEAD") == ["side"]


def test_no_commits_and_no_repository(repository, tmp_path):
    with pytest.raises(GitError, match="no commits yet"):
        subjects(None)
    os.chdir(tmp_path)
    with pytest.raises(GitError, match="not in a git repository"):
        subjects(None)


def test_messages_longer_than_a_read_arrive_whole(repository):
    texts = ["界" * 100_000, "", "Größe"]
    for text in texts:
        repository.commit(text, None, "--allow-empty-message")
    assert subjects("HEAD") == texts
