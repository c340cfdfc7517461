import json
import sys

import pytest

from saywhy import git
from saywhy.git import pending
from tests.support import ROOT

REPORT = """
import json, sys
sys.path.insert(0, {root!r})
from saywhy.git.pending import pending_commit
commit = pending_commit()
change = commit.change()
json.dump([commit.parents and len(commit.parents), change and [file.path for file in change]], open(".git/seen", "w"))
"""


@pytest.fixture
def seen(repository):
    """Run git, and give the number of parents and the paths that a hook behind a shell script sees."""
    repository.commit("Start", {"first.py": "1\n"})
    (repository.path / ".git/report.py").write_text(REPORT.format(root=str(ROOT)))
    hook = repository.path / ".git/hooks/commit-msg"
    hook.parent.mkdir(exist_ok=True)

    def run(*args):
        hook.write_text(f"#!/bin/sh\n'{sys.executable}' .git/report.py\nexit $?\n")
        hook.chmod(0o755)
        repository.write({"README.md": "Text\n"})
        repository.git("add", "README.md")
        repository.git(*args)
        return json.loads((repository.path / ".git/seen").read_text())

    return run


@pytest.mark.parametrize(
    ("command", "paths"),
    [
        ("commit -m More", ["README.md"]),
        ("commit -C HEAD", ["README.md"]),
        ("commit --amend -m More", ["README.md", "code.py"]),
        ("-c alias.again=commit again --amen --reset-author -m More", ["README.md", "code.py"]),
    ],
)
def test_an_amend_has_the_whole_change(repository, seen, command, paths):
    repository.commit("Code", {"code.py": "2\n"})
    assert seen(*command.split()) == [1, paths]


def test_an_amended_first_commit_has_every_file(seen):
    assert seen("commit", "--amend", "-m", "More") == [[], ["README.md", "first.py"]]


def test_an_amended_merge_is_a_merge(repository, seen):
    side = git.git("commit-tree", "-m", "Side", "HEAD^{tree}")
    repository.git("reset", git.git("commit-tree", "-m", "Join", "-p", "HEAD", "-p", side, "HEAD^{tree}"))
    assert seen("commit", "--amend", "-m", "More") == [2, None]


@pytest.mark.parametrize(("age", "parents"), [("2020-01-01T12:00:00+02:00", ()), ("now", None)])
def test_without_gits_command_line_only_an_old_date_shows_an_amend(repository, monkeypatch, age, parents):
    repository.commit("Start", {"first.py": "1\n"}, f"--date={age}")
    monkeypatch.setattr(pending, "_git_arguments", lambda: None)
    monkeypatch.setenv("GIT_AUTHOR_DATE", git.git("log", "--date=raw", "--format=@%ad"))
    commit = pending.pending_commit()
    assert (commit.parents, commit.change() is None) == (parents, parents is None)
