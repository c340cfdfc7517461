"""The commands of a review, run as their reader would run them."""

import os
import re
import subprocess
import sysconfig

import pytest
from markdown_it import MarkdownIt

from worker.reports.by_hand import by_hand, command

AWKWARD = (
    '-m it\'s "quoted" $(touch made) `touch made` $HOME !! \\n\n\n'
    "# a heading, not a comment\n#12 broke it; touch made\n\n"
    "```sh\n\tEOF\n' && touch made && '\n```\n\n"
    "# ------------------------ >8 ------------------------\n修正 🎉 \\\n\n"
    "Signed-off-by: O'Neil <o@example.com>"
)


@pytest.fixture
def shas(repository):
    return [repository.commit(name, {"file": name}, "--author=Other <other@example.com>") for name in "abc"]


def run(head, messages):
    (copied,) = [token.content for token in MarkdownIt().parse(by_hand(head, messages)) if token.type == "fence"]
    environment = {**os.environ, "PATH": f"{sysconfig.get_path('scripts')}:{os.environ['PATH']}"}
    return subprocess.run(["bash", "-c", copied], env=environment, capture_output=True, text=True)


def log(repository, layout):
    return [item.strip() for item in repository.git("log", "--reverse", f"--format={layout}%x00").split("\0")[:-1]]


@pytest.mark.parametrize(("chosen", "program"), [([2], "git commit --amend"), ([0, 2], "saywhy fix")])
def test_only_the_messages_change(repository, shas, chosen, program):
    repository.git("update-ref", "refs/remotes/origin/main", "HEAD")
    repository.write({"staged": "not for any commit"})
    (repository.path / "untracked").write_text("nor this")
    before, messages = log(repository, "%T %an %ad"), {shas[index]: f"{index}{AWKWARD}" for index in chosen}
    assert command(shas[-1], messages).count(program) == 1
    done = run(shas[-1], messages)
    assert done.returncode == 0, done.stderr
    assert log(repository, "%B") == [messages.get(sha, name) for sha, name in zip(shas, "abc", strict=True)]
    assert log(repository, "%T %an %ad") == before
    assert repository.git("status", "--short", "--branch").splitlines() == ["## main", "A  staged", "?? untracked"]


def test_an_amend_does_nothing_on_another_commit(repository, shas):
    unpushed = repository.commit("A message that took an hour")
    assert run(shas[-1], {shas[-1]: "new"}).returncode != 0
    assert repository.git("rev-parse", "HEAD") == unpushed


@pytest.mark.parametrize("sha", ["a" * 40, "b" * 40])
def test_no_control_character_and_no_glob_of_zsh_is_left(sha):
    text = command("b" * 40, {sha: f"\x1b[201~{AWKWARD}"})
    assert "\x1b" not in text
    assert not set("^~#*?") & set(re.sub("'[^']*'|\"[^\"]*\"", "", text))
