"""The commands of a review, run as their reader would run them."""

import os
import re
import subprocess

import pytest
from markdown_it import MarkdownIt

from saywhy.render.markdown import fence
from worker.reports.rewording import Rewording, script

HOSTILE = (
    '-m it\'s "quoted" $(touch pwned) `touch pwned` $HOME !! \\n\n\n'
    "# a heading, not a comment\n#12 broke it; touch pwned\n\n"
    "```sh\n\tEOF\n' && touch pwned && '\n```\n\n"
    "# ------------------------ >8 ------------------------\n修正 🎉 \\\n\n"
    "Signed-off-by: O'Neil <o@example.com>"
)


@pytest.fixture
def shas(repository):
    return [repository.commit(name, {"file": name}, "--author=Other <other@example.com>") for name in "abc"]


def run(text, editor="false"):
    copied = MarkdownIt().parse(fence(text, "sh"))[0].content
    environment = {**os.environ, "GIT_EDITOR": editor}
    return subprocess.run(["bash", "-c", copied], env=environment, capture_output=True, text=True)


def log(repository, layout):
    return [item.strip() for item in repository.git("log", "--reverse", f"--format={layout}%x00").split("\0")[:-1]]


@pytest.mark.parametrize("chosen", [[2], [1], [0], [0, 1, 2]], ids=["head", "earlier", "root", "all"])
def test_only_the_messages_change(repository, shas, chosen):
    repository.write({"staged": "not for any commit"})
    (repository.path / "untracked").write_text("nor this")
    before = log(repository, "%T %an %ad")
    done = run(script(shas[-1], [Rewording(shas[index], f"{index}{HOSTILE}", False) for index in chosen]))
    assert done.returncode == 0, done.stderr
    assert log(repository, "%B") == [f"{index}{HOSTILE}" if index in chosen else "abc"[index] for index in range(3)]
    assert log(repository, "%T %an %ad") == before
    assert repository.git("status", "--short", "--branch").splitlines() == ["## main", "A  staged", "?? untracked"]


def test_a_gap_opens_the_editor_and_nothing_else_is_lost(repository, shas):
    repository.git("config", "commit.verbose", "true")
    rewordings = [Rewording(sha, f"{HOSTILE}\n\n<Why?>", True) for sha in shas[1:]]
    done = run(script(shas[-1], rewordings), editor="sed -i 's/<Why?>/Because./'")
    assert done.returncode == 0, done.stderr
    assert log(repository, "%B") == ["a", *[f"{HOSTILE}\n\nBecause."] * 2]


def test_nothing_is_touched_on_another_commit(repository, shas):
    unpushed = repository.commit("A message that took an hour")
    done = run(script(shas[-1], [Rewording(shas[-1], "new", False)]))
    assert done.returncode != 0
    assert "Not at" in done.stdout
    assert repository.git("rev-parse", "HEAD") == unpushed


def test_the_users_rebase_settings_fold_nothing_away(repository, shas):
    repository.git("config", "rebase.autoSquash", "true")
    repository.commit("empty\n\n# kept")
    head = repository.commit("fixup! c", {"file": "d"})
    assert run(script(head, [Rewording(shas[1], "-new", False)])).returncode == 0
    assert log(repository, "%B") == ["a", "-new", "c", "empty\n\n# kept", "fixup! c"]


def test_a_merge_from_the_base_stays_a_merge(repository, shas):
    repository.git("switch", "-c", "topic")
    own = repository.commit("stuff", {"topic": "1"})
    repository.git("switch", "main")
    base = repository.commit("d", {"file": "d"})
    repository.git("switch", "topic")
    repository.git("merge", "main", "--no-edit")
    done = run(script(repository.git("rev-parse", "HEAD"), [Rewording(own, "new", False)], has_merges=True))
    assert done.returncode == 0, done.stderr
    assert repository.git("rev-parse", "HEAD^2") == base
    assert repository.git("log", "-1", "--format=%s", "HEAD^1") == "new"


def test_control_characters_never_reach_the_terminal():
    assert "\x1b" not in script("a" * 40, [Rewording("a" * 40, "Fix\x1b[201~ it", False)])


def test_nothing_is_left_for_zshs_extended_globs():
    text = script("b" * 40, [Rewording("a" * 40, HOSTILE, True)], has_merges=True)
    assert not set("^~#*?") & set(re.sub("'[^']*'|\"[^\"]*\"", "", text))
