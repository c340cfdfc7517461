import os

import pytest

from saywhy import git
from saywhy.core.change import FileChange
from saywhy.core.diff_parser import format_diff, parse_diff
from saywhy.git.diffs import change_between, commit_changes, staged_change

LINES = "".join(f"line {number}\n" for number in range(20))
ODD = 'a b/"ö"\t.txt'
LAST_LINES = "@@ -18,3 +18,4 @@ line 16\n line 17\n line 18\n line 19\n"
EXPECTED = (
    FileChange(ODD, "added", "@@ -0,0 +1 @@\n+diff --git end", None, 1, 0),
    FileChange("b/dos b/x.txt", "modified", "@@ -1,3 +1,3 @@\n \n--- a\n+++ b\n c", None, 1, 1),
    FileChange("empty", "added"),
    FileChange("gone.py", "removed", "@@ -1 +0,0 @@\n-x\n\\ No newline at end of file", None, 0, 1),
    FileChange(
        "link", "modified", "@@ -1 +0,0 @@\n-y\n@@ -0,0 +1 @@\n+empty\n\\ No newline at end of file", None, 1, 1
    ),
    FileChange("logo.png", "added"),
    FileChange("run.sh", "modified"),
    FileChange("src/neu ö.py", "renamed", f"{LAST_LINES}+more", "old.py", 1, 0),
    FileChange("vendor", "added", f"@@ -0,0 +1 @@\n+Subproject commit {'1' * 40}", None, 1, 0),
)


@pytest.fixture
def staged(repository):
    """A staged change with every kind of file."""
    dos = "b/dos b/x.txt"
    repository.commit(
        "Start", {"old.py": LINES, "gone.py": "x", "link": "y\n", "run.sh": "z\n", dos: "\r\n-- a\r\nc\r\n"}
    )
    files = {"old.py": None, "src/neu ö.py": f"{LINES}more\n", "gone.py": None, "link": None, "empty": ""}
    repository.write(files | {ODD: "diff --git end\n", "logo.png": "\0", dos: "\r\n++ b\r\nc\r\n"})
    (repository.path / "link").symlink_to("empty")
    (repository.path / "run.sh").chmod(0o755)
    repository.git("add", "--all")
    repository.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    return repository


def test_every_source_gives_the_same_change_whatever_the_config(staged, monkeypatch, tmp_path):
    (tmp_path / "attributes").write_text("* -diff\n")
    settings = (
        "diff.context=0 diff.noprefix=true diff.algorithm=patience diff.renames=false diff.renameLimit=1 "
        "diff.external=false diff.relative=true diff.suppressBlankEmpty=true diff.ignoreSubmodules=all "
        f"color.ui=always core.quotePath=false core.bigFileThreshold=1 core.attributesFile={tmp_path}/attributes"
    )
    for setting in settings.split():
        staged.git("config", *setting.split("="))
    monkeypatch.setenv("GIT_DIFF_OPTS", "--unified=9")
    os.chdir("src")
    assert staged_change() == EXPECTED
    staged.git("commit", "-m", "All")
    assert change_between("HEAD^", "HEAD") == EXPECTED
    assert list(commit_changes(list(git.read_commits(["HEAD"]))))[1] == EXPECTED


@pytest.mark.parametrize(
    "command",
    [
        "show --format=",
        "show",
        "show --format= --color=always",
        "show --format= --no-prefix",
        "show --format= --src-prefix=before/ --dst-prefix=after_/",
        "-c core.quotePath=false -c diff.suppressBlankEmpty=true show --format= --stat --patch",
        "format-patch -1 --stdout",
    ],
)
def test_gits_output_in_any_style_gives_the_same_change(staged, command):
    staged.git("commit", "-m", "All")
    text = git.git(*command.split())
    assert parse_diff(text) == parse_diff("\ufeff" + text.replace("\n", "\r\n") + "\r\n") == EXPECTED


def test_a_change_is_written_as_a_diff_that_gives_it_back():
    change = (*EXPECTED, FileChange("w\nhuge", "renamed", "", 'o"ld', 70_000, 3))
    assert parse_diff(format_diff(change)) == change


def test_an_empty_commit_has_no_files_and_a_merge_has_no_change(repository):
    repository.commit("Start", {"a": "1\n"})
    repository.commit("Empty")
    root, empty = git.read_commits(["HEAD"])
    changes = list(commit_changes([empty, root._replace(parents=2), root._replace(sha=None), root, empty]))
    assert changes == [(), None, None, (FileChange("a", "added", "@@ -0,0 +1 @@\n+1", None, 1),), ()]


def test_a_commit_that_git_cannot_read_leaves_the_others_known(repository):
    for name in "abc":
        repository.commit(name, {name: name})
    blob = git.git("rev-parse", "HEAD:b")
    (repository.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    (repository.path / "b").unlink()
    changes = commit_changes(list(git.read_commits(["HEAD"])))
    assert [change and change[0].path for change in changes] == ["a", None, "c"]


def test_the_oldest_commit_of_a_shallow_clone_has_no_known_change(repository):
    repository.commit("Start", {"a": "1\n"})
    repository.commit("Next", {"b": "1\n"})
    (repository.path / ".git/shallow").write_text(git.git("rev-parse", "HEAD") + "\n")
    assert list(commit_changes(list(git.read_commits(["HEAD"])))) == [None]
