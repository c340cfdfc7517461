"""The limits of docs/limits.md, each tried in a process that is killed if it takes much memory or CPU time."""

import gzip
import json
import os
import resource
import subprocess
import sys

import pytest

from saywhy.core.config.parsing import MAX_CONFIG_BYTES
from saywhy.core.message import MAX_MESSAGE_LENGTH
from tests.support import ROOT

MEMORY_BYTES = 500 * 2**20
CPU_SECONDS = 30
ENDLESS = "/dev/zero"


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


@pytest.fixture
def capped(tmp_path):
    def run(*args, status=2, module="saywhy"):
        settings = {
            "SAYWHY_DATA_DIR": str(tmp_path / "data"),
            "SAYWHY_GITHUB_API_URL": "http://127.0.0.1:9",
            "PYTHONPATH": str(ROOT),
            "OPENBLAS_NUM_THREADS": "1",  # each thread's buffer would count
        }
        command = [sys.executable, "-m", module, *map(str, args)]
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | settings, preexec_fn=cap, capture_output=True)
        assert (done.returncode, b"Traceback" in done.stderr) == (status, False), done.stderr[-2000:]
        return (done.stdout + done.stderr).decode()

    return run


def bomb(path, head, piece, times):
    """A small gzipped file that unpacks to `head` and very many pieces."""
    path.write_bytes(gzip.compress(head.encode()) + gzip.compress(piece.encode()) * times)
    return path


def test_the_cap_holds(capped, tmp_path):
    (tmp_path / "greedy.py").write_text(f"try: bytearray({MEMORY_BYTES})\nexcept MemoryError: raise SystemExit(7)")
    capped(module="greedy", status=7)


@pytest.mark.parametrize(
    ("args", "refusal"),
    [
        (["check", "--no-model", "--jsonl", ENDLESS], "line 1: it is over the limit of 16,000,000 characters"),
        (["check", "--no-model", "--event", ENDLESS], "over the limit of 26,214,400 bytes"),
        (["check", "--no-model", "-m", "Add it", "--config", ENDLESS], "over the limit of 65,536 bytes"),
        (["corpus", "import", ENDLESS], "line 1: longer than the limit of 16,000,000 characters"),
    ],
    ids=["jsonl", "event", "config", "labels"],
)
def test_a_file_without_end(capped, args, refusal):
    assert refusal in capped(*args)


def test_a_hooks_file_of_a_gigabyte(capped, tmp_path):
    with (tmp_path / "message").open("w") as file:
        file.write("word " * MAX_MESSAGE_LENGTH)
        file.truncate(2**30)
    assert "over the limit of 1,000,000 characters" in capped("check", "--no-model", "--edit", "message", status=0)


def test_a_commit_over_the_limit(capped, repository, tmp_path):
    repository.commit("word " * 4 * MAX_MESSAGE_LENGTH)
    (tmp_path / ".git").write_text(f"gitdir: {repository.path / '.git'}")
    assert "over the limit of 1,000,000 characters" in capped("check", "--no-model", status=1)


def test_a_commit_with_a_line_of_96_megabytes_counts_by_its_path(capped, repository, tmp_path):
    repository.commit("stuff", {"bundle.js": "x" * 96_000_000})
    (tmp_path / ".git").write_text(f"gitdir: {repository.path / '.git'}")
    assert "bundle.js" in capped("check", status=1)


def test_messages_at_the_limit_are_read(capped, tmp_path):
    """A pattern that backtracks over a whole message would need hours for one of these."""
    units = ["a", "a-", " (#1)", "[a](", "<!--", "http://", "修 ", "```\n", "Fixes #1, "]
    bodies = (unit * (MAX_MESSAGE_LENGTH // len(unit) - 20) for unit in units)
    lines = (
        json.dumps({"message": f"Adding it{gap}{body}"}) for body, gap in zip(bodies, [" ", "\n\n"] * 5, strict=False)
    )
    (tmp_path / "messages").write_text("\n".join(lines))
    output = capped("check", "--jsonl", "messages", status=1)
    assert f"{len(units)} messages:" in output and "over the limit" not in output


def test_large_records_do_not_pile_up_in_a_batch(capped, tmp_path):
    line = json.dumps({"message": "Add it", "what": 0, "diff": "x" * 3_000_000}) + "\n"
    assert "Kept 0 of 200" in capped("corpus", "filter", "--by-labels", bomb(tmp_path / "in", "", line, 200), status=0)


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("[" * MAX_CONFIG_BYTES, "deeper than the limit of 10 levels"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30)), "YAML alias"),
        ("zq: 1\n" * (MAX_CONFIG_BYTES // 6), "line 20: unknown key"),
    ],
    ids=["nesting", "aliases", "keys"],
)
def test_a_costly_config(capped, tmp_path, text, refusal):
    (tmp_path / "config").write_text(text)
    assert refusal in capped("check", "--no-model", "-m", "Add it", "--config", "config")


@pytest.mark.parametrize(
    ("command", "head", "piece", "refusal"),
    [
        ("corpus import", "message,why\n", "Add it,3\n" * 100_000, "limit of 250,000 labelled messages"),
        ("retrain --labels", "message,why\n", f"{'x' * 1_000_000},3\n", "limit of 100,000,000 characters"),
        ("corpus import", 'message,why\n"', f'{"x" * 1000}\n","' * 1000, "line 2: the row is over the limit"),
        ("corpus import", f"message,{','.join(map(str, range(500_000)))}\n", "", "limit of 16,384 columns"),
    ],
    ids=["rows", "characters", "one row", "columns"],
)
def test_a_label_file_that_unpacks_to_gigabytes(capped, tmp_path, command, head, piece, refusal):
    assert refusal in capped(*command.split(), bomb(tmp_path / "labels", head, piece, 5000))
    assert not (tmp_path / "labels.jsonl").exists()


def test_a_webhook_body_without_end(capped):
    assert "413 oversized" in capped("webhook", module="tests.limits.service", status=0)


def test_a_pull_request_over_the_limit(capped):
    output = capped("commits", module="tests.limits.service", status=0)
    assert "5,001 commits are over the limit of 5,000" in output


def test_many_messages_near_the_limit(capped, repository):
    """Together they are over half of the cap, so no second copy of them fits."""
    message = b"Adding a cap\n\n" + b"x" * 975_000
    commit = b"commit refs/heads/main\ncommitter A <a@example.com> 0 +0000\ndata %d\n%s\n" % (len(message), message)
    subprocess.run(["git", "-c", "core.compression=1", "fast-import", "--quiet"], input=commit * 300, check=True)
    (repository.path.parent / ".git").write_text(f"gitdir: {repository.path}/.git")
    assert "300 messages: 300 flagged" in capped("check", "--no-model", "main", status=1)
    assert "over the limit of 50,000,000 characters" in capped("fix", "--no-model", "--yes")
