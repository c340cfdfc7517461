import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

GOOD = "Cap upload retries at three\n\nUnlimited retries kept workers busy for hours during an outage.\n"
BAD_FORM = "Fixing the loader"


def test_json_has_one_line_for_each_commit_in_order(repository, cli):
    shas = [repository.commit(text) for text in (GOOD, "stuff", 'Revert "stuff"')]
    status, out, _ = cli("check", "HEAD", "--format", "json")
    good, vague, revert = rows = [json.loads(line) for line in out.splitlines()]
    assert [(row["sha"], row["verdict"]) for row in rows] == list(
        zip(shas, ["pass", "flagged", "skipped"], strict=True)
    )
    assert list(good) == ["sha", "verdict", "scores", "findings", "suggestion", "change_scores"]
    assert good["scores"]["why"] > 0.5 > vague["scores"]["why"]
    assert list(vague["findings"][0]) == ["rule", "line", "message", "severity"]
    assert (status, good["suggestion"], revert["scores"]) == (1, None, None)


def test_text_shows_what_is_flagged_or_skipped_and_names_the_config(repository, cli):
    repository.commit(GOOD, {".github/saywhy.yaml": "strictness: lenient", "src/a.py": ""})
    repository.commit('Revert "stuff"')
    sha = repository.commit(BAD_FORM)
    os.chdir("src")
    out = cli("check", "HEAD", "--no-model").out
    assert f"flagged {sha[:8]} {BAD_FORM}" in out
    assert "| Fix the loader" in out
    assert "generated revert" in out
    assert "Cap upload" not in out
    assert "3 messages: 1 flagged, 1 passed, 1 skipped. Config: ../.github/saywhy.yaml; lenient" in out


@pytest.mark.parametrize(
    ("options", "config", "status"),
    [
        (["--message", BAD_FORM], "mode: advise", 1),
        (["--message", GOOD], "mode: enforce", 0),
        (["--message", GOOD], "mod: advise", 2),
        (["--edit", "message"], "mode: advise", 0),
        (["--edit", "message"], "mode: enforce", 1),
        (["--edit", "missing"], "mode: advise", 0),
        (["--edit", "missing"], "mode: enforce", 2),
        (["--edit", "message"], "mode: advise\nrulez:", 0),
        (["--edit", "message"], "mode: enforce\nrulez:", 2),
        (["--format", "github", "--message", BAD_FORM], "mode: advise", 0),
        (["--format", "github", "--message", BAD_FORM], "mode: enforce", 1),
        (["--format", "github", "a..b"], "mode: advise", 0),
        (["--format", "github", "a..b"], "mode: enforce", 2),
        (["a..b"], "mode: advise", 2),
    ],
)
def test_exit_status(repository, cli, options, config, status):
    repository.write({".github/saywhy.yml": config, "message": BAD_FORM})
    result = cli("check", "--no-model", *options)
    assert result.status == status
    assert result.out or result.err


def test_the_hook_is_silent_on_good_work_and_keeps_a_rejected_message(repository, cli):
    repository.write({".github/saywhy.yml": "mode: enforce", "good": GOOD, "bad": f"{BAD_FORM}\n# A hint\n"})
    assert cli("check", "--no-model", "--edit", "good") == (0, "", "")
    assert "SAYWHY_REJECTED_MSG" in cli("check", "--no-model", "--edit", "bad").err
    assert Path(".git/SAYWHY_REJECTED_MSG").read_text() == f"{BAD_FORM}\n"


def test_the_hook_keeps_a_hash_line_when_git_does(repository):
    hook = repository.path / ".git/hooks/commit-msg"
    hook.write_text(f'#!/bin/sh\n"{sys.executable}" -m saywhy check --no-model --format json --edit "$1" > seen\n')
    hook.chmod(0o755)
    repository.git("commit", "--allow-empty", "-m", "#12 " + "long " * 20)
    assert json.loads(Path("seen").read_text())["findings"][0]["rule"] == "subject-length"


def test_the_comment_character_that_git_chose_is_found(repository, cli):
    repository.git("config", "core.commentChar", "auto")
    repository.write({"message": "#12 Cap retries\n; A hint\n;\n; More\n"})
    assert json.loads(cli("check", "--no-model", "--format", "json", "--edit", "message").out)["verdict"] == "pass"


def test_the_hook_sees_that_only_documentation_is_staged(repository, cli):
    repository.commit("Start", {"message": "Add a timeout option to the upload client"})
    repository.write({"README.md": "The upload client has a timeout option.\n"})
    assert cli("check", "--edit", "message").out == ""
    assert "only documentation" in json.loads(cli("check", "--format", "json", "--edit", "message").out)["note"]
    repository.write({"upload.py": "def upload(client, file, timeout=None):\n    client.send(file, timeout)\n"})
    assert "only documentation" not in cli("check", "--format", "json", "--edit", "message").out


def test_the_hook_asks_why_a_staged_change_removes_a_limit(repository, cli):
    upload = "def upload(file):\n    {}:\n        if send(file):\n            return\n"
    limited = "RETRY_LIMIT = 5\n\n\n" + upload.format("for _ in range(RETRY_LIMIT)")
    repository.commit("Start", {"message": "Remove the retry limit", "upload.py": limited})
    repository.write({"upload.py": upload.format("while True")})
    assert "Say why" in cli("check", "--edit", "message").out


def test_github_format_annotates_and_writes_a_summary(repository, cli, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    out = cli("check", "--no-model", "--format", "github", "--message", "Fixing 5%0A\r::error::x\n\n```\n<b>").out
    [command] = [line for line in out.splitlines() if line.lstrip().startswith("::")]
    assert command.startswith("::warning title=saywhy::Fixing 5%250A\\r::error::x%0AWrite")
    summary = Path("summary.md").read_text()
    assert "1 message: 1 flagged." in summary
    assert "#### Message `Fixing" in summary
    assert "\n```\n<b>\n````" in summary


def test_terminal_escapes_are_spelt_out(repository, cli):
    out = cli("check", "--no-model", "--message", "Fixing \x1b[2J\x9b\u202e it\n\n\x1b]0;title\x07").out
    assert "\\x1b[2J\\x9b\\u202e" in out
    assert out.replace("\n", "").isprintable()


def test_json_lines_as_people_save_them(repository, cli):
    rows = ['{"Message": "Fixing \\ud83d it", "description": null}', "", '{"message": "Größe"}']
    Path("rows.jsonl").write_bytes("\r\n".join(rows).encode("utf-8-sig"))
    out = cli("check", "--jsonl", "rows.jsonl", "--format", "json", "--no-model").out
    assert [json.loads(line)["verdict"] for line in out.splitlines()] == ["flagged", "pass"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"message": "a"}\nmessage,x\n', "line 2: each line must be one JSON object"),
        (b"[" * 100_000, "line 1: each line must be one JSON object"),
        (b'{"text": "a"}', '"message" is missing'),
        (b'{"message": "a", "description": 4}', '"description" is not text'),
        (b"\x1f\x8b\x08", "not UTF-8"),
        (b" " * 16_000_000 + b"x", "over the limit"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_wrong_json_lines_name_the_cause(repository, cli, data, cause):
    Path("rows.jsonl").write_bytes(data)
    status, _, err = cli("check", "--jsonl", "rows.jsonl", "--no-model")
    assert status == 2
    assert cause in err


def test_explain_shows_each_word(repository, cli):
    out = cli("check", "--explain", "--message", GOOD).out
    assert [line.split()[-1] for line in out.splitlines() if line.endswith(("Cap", "hours"))] == ["Cap", "hours"]


def test_a_terminal_gets_colour_and_a_progress_bar(repository):
    commit = "commit refs/heads/main\ncommitter A <a@example.com> 0 +0000\ndata <<END\n%s\nEND\n"
    repository.git("fast-import", "--quiet", input=commit % GOOD * 3000 + commit % BAD_FORM)
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}
    command = [sys.executable, "-m", "saywhy", "check", "--no-model", "HEAD"]
    screen = b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        while b"3,001 messages" not in screen:
            screen += os.read(ours, 4096)
    os.close(ours)
    assert b"\x1b[33mflagged" in screen
    assert b"Reading" in screen


@pytest.mark.parametrize(
    ("flagged", "options", "suggested"),
    [(20, [], 20), (23, [], 20), (23, ["--all-suggestions"], 23), (23, ["--format", "json"], 23)],
)
def test_the_text_of_a_range_has_a_limited_number_of_suggestions(repository, cli, flagged, options, suggested):
    commit = "commit refs/heads/main\ncommitter A <a@example.com> 0 +0000\ndata <<END\n%s\nEND\n"
    repository.git("fast-import", "--quiet", input=(commit % GOOD + commit % BAD_FORM) * flagged)
    out = cli("check", "HEAD", "--no-model", *options).out
    assert (out.count("verb-form"), out.count("Fix the loader")) == (flagged, suggested)
    assert ("--all-suggestions" in out) == (suggested < flagged)


def process(*arguments, stdout=subprocess.PIPE, **settings):
    """A check that ends its own process, with its output buffered as it is for users."""
    environment = {**os.environ, "PYTHONUNBUFFERED": "", **settings}
    command = [sys.executable, "-m", "saywhy", "check", *arguments]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, env=environment)


def test_all_output_is_written_before_the_process_ends(repository):
    Path("in.jsonl").write_text(f"{json.dumps({'message': BAD_FORM})}\n" * 200)
    done = process("--no-model", "--format=json", "--jsonl", "in.jsonl")
    assert [json.loads(line)["verdict"] for line in done.stdout.splitlines()] == ["flagged"] * 200
    assert (done.returncode, done.stderr) == (1, "")


def test_a_reader_that_has_left_ends_the_check_quietly(repository):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        done = process("--no-model", "--message", BAD_FORM, stdout=pipe)
    assert (done.returncode, done.stderr) == (141, "")


def test_a_full_disk_is_not_taken_for_a_flagged_message(repository):
    with Path("/dev/full").open("w") as full:
        done = process("--no-model", "--message", BAD_FORM, stdout=full)
    assert (done.returncode, done.stderr) == (2, "saywhy: [Errno 28] No space left on device\n")


def test_a_runtime_that_will_not_load_stops_no_commit_when_advising(repository):
    repository.write({"broken/onnxruntime.py": "raise ImportError('DLL load failed')", "message": GOOD})
    done = process("--edit", "message", PYTHONPATH="broken")
    assert done.returncode == 0, done.stderr
    assert "could not check" in done.stderr and "DLL load failed" in done.stderr


def test_a_check_imports_no_server_and_no_trainer(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "saywhy", "check", "--message", GOOD]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"flask", "celery", "github", "sqlalchemy", "tensorflow", "keras", "rich", "yaml"}
