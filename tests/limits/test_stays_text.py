"""One hostile message, author, file and branch, through each command that shows them."""

import csv
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from saywhy.core.change import FileChange
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config, Rules
from saywhy.core.evidence import DESCRIPTION, Evidence, Source
from saywhy.core.judge import judge
from saywhy.core.message import parse
from saywhy.core.model_input import MAX_CHARACTERS, model_input
from saywhy.render.terminal import escape_json, escape_terminal
from tests.saywhy.render.test_markdown import PIECES
from training.corpus.records import Record, read_records
from training.corpus.writing import write_records

HOSTILE = "\x1b]0;x\x07 \x9b2J \u202e ##[error]x <script>x</script> @octocat [a](b);=1+1"
MESSAGE = f"Adding {HOSTILE}\n\n::error::x\r::error::x\n```\n{HOSTILE}"
ACTIVE = re.compile(r"(?m)[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]|##\[|^\s*::(?!warning title=saywhy)")


@pytest.fixture
def history(repository):
    repository.commit("Add the base")
    repository.git("switch", "-c", "\u202e\x9b2J<script>")
    repository.commit("stuff", {f"{HOSTILE.replace('/', '')}/a.py": "def a(): pass"})
    repository.commit(MESSAGE, None, "--author", "\x1b[2J ##[error]x <a@example.com>")
    repository.git("branch", "\u202ekept")
    repository.write({".github/saywhy.yml": "rules: {why: false}"})
    return repository


@pytest.mark.parametrize(
    "command",
    ["check HEAD", "check --explain", "check HEAD --format=github", "check HEAD --format=json", "fix --yes", "audit"],
)
def test_on_a_terminal_or_in_a_log(history, cli, command):
    status, out, err = cli(*command.split())
    assert status in (0, 1) and "script" in out
    assert not ACTIVE.search(out + err)


def test_in_the_audit_page(history, cli):
    cli("audit", "--html", "audit.html")
    page = Path("audit.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page and not ACTIVE.search(page)


def test_in_the_actions_summary(history, cli, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary")
    cli("check", "HEAD", "--format=github")
    page = MarkdownIt().render(Path("summary").read_text())
    assert "@octocat" in page
    assert not re.search("<script|<a |@|\x1b|\u202e", re.sub(r"(?s)<code.*?</code>", "", page))


@pytest.mark.parametrize("command", ["corpus stats", "corpus filter --by-labels", "evaluate --data"])
def test_from_a_corpus(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    marks = [(3, 3, 0), (0, 0, 1)]
    write_records("in.jsonl", [Record(MESSAGE, HOSTILE, None, "::error::x", None, *mark) for mark in marks])
    status, out, err = cli(*command.split(), "in.jsonl")
    assert status == 0 and "script" in out, err
    assert not ACTIVE.search(out + err)


@pytest.mark.parametrize("option", ["--jsonl", "--edit"])
def test_in_an_error(cli, tmp_path, option):
    err = cli("check", "--no-model", option, tmp_path / f"\n::error::{HOSTILE}").err
    assert "script" in err and not ACTIVE.search(err)


@pytest.mark.parametrize("message", ["=1+1", "a;=1+1", "a\t@SUM(A1)", "-2+3"])
def test_in_a_spreadsheet(cli, tmp_path, monkeypatch, message):
    monkeypatch.chdir(tmp_path)
    write_records("in.jsonl", [Record(message, repo=message)])
    cli("corpus", "export", "in.jsonl", "--out", "out.csv")
    # As a spreadsheet that is told to split at all three would read it.
    text = re.sub("[;\t]", ",", Path("out.csv").read_text("utf-8-sig"))
    assert not [cell for row in csv.reader(text.splitlines()) for cell in row if cell.startswith(("=", "@", "+", "-"))]
    assert [*read_records("out.csv")] == [Record(message, repo=message)]


SHAPES = [
    "Fixing ",
    "fix(a): ",
    "WIP ",
    " (#1)",
    "\n\n",
    "Closes #1",
    "Signed-off-by: a <b>",
    " because ",
    "<Why not?>",
]
texts = st.lists(st.sampled_from([*PIECES, *SHAPES, "::", "##[", "\ufeff"]) | st.text(max_size=3)).map("".join)


@given(texts)
def test_any_text_is_made_inert_and_json_keeps_its_value(text):
    assert not ACTIVE.search(escape_terminal(text))
    escaped = escape_json(json.dumps(text, ensure_ascii=False))
    assert json.loads(escaped) == text and not ACTIVE.search(escaped)


@given(texts)
def test_any_text_gives_the_model_one_line_that_it_can_encode(text):
    line = model_input(parse(text))
    assert len(line.encode().splitlines()) <= 1 and len(line) <= MAX_CHARACTERS + 1


@given(texts, texts, texts)
def test_any_message_and_evidence_get_a_verdict(scorer, message, description, path):
    config = Config(rules=Rules(conventional=True, body_width=20, subject_length=20, ticket="A-1"))
    files = (FileChange(path, "added", f"@@ -0,0 +1 @@\n+{description}"),)
    evidence = Evidence(path, (Source(DESCRIPTION, description),), sole=True)
    (verdict,) = judge([Commit(message)], config, scorer, changes=lambda _: [files], evidence=lambda _: evidence)
    assert (verdict.outcome == "flagged") == bool(verdict.findings)
