"""Faults that commit checkers have had. Each row of cases.jsonl names the rules to switch on and the right result."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from saywhy.core.message import parse, strip_editor_file

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()]


def cases_with(*keys):
    chosen = [case for case in CASES if not keys or any(key in case for key in keys)]
    return pytest.mark.parametrize("case", chosen, ids=[case["kind"] for case in chosen])


def message_of(kind):
    return next(case["message"] for case in CASES if kind in case["kind"])


@pytest.fixture
def check(repository, cli):
    def run(case, *options):
        rules = [
            f"  {rule}: true" if rule != "imperative" else "  verb-form: imperative" for rule in case.get("on", [])
        ]
        repository.write({".github/saywhy.yml": "\n".join(["rules:", *rules])})
        if "comment" in case:
            repository.git("config", "core.commentChar", case["comment"])
        if "author" in case:
            repository.commit(case["message"], None, "--author", case["author"])
            source = []
        elif case["via"] == "editor":
            Path("message").write_text(case["message"], "utf-8")
            source = ["--edit", "message"]
        else:
            source = ["--message", case["message"]]
        return json.loads(cli("check", "--format", "json", *source, *options).out)

    return run


@cases_with()
def test_form(case, check):
    result = check(case, "--no-model")
    expected = case.get("findings", [])
    assert [[finding["rule"], finding["line"]] for finding in result["findings"]] == expected
    assert result["verdict"] == case.get("verdict", "flagged" if expected else "pass")
    if "says" in case:
        assert case["says"] in result["findings"][0]["message"]
    if "suggests" in case:
        assert result["suggestion"].split("\n")[0] == case["suggests"]


@cases_with("body", "trailers", "references", "breaking", "scopes")
def test_parts(case):
    text = case["message"]
    message = parse(strip_editor_file(text, case.get("comment", "#")) if case["via"] == "editor" else text)
    header = message.conventional
    parts = {
        "body": bool(message.body),
        "trailers": len(message.trailers),
        "references": message.references,
        "breaking": header and header.breaking,
        "scopes": header and list(header.scopes),
    }
    assert {key: parts[key] for key in parts if key in case} == {key: case[key] for key in parts if key in case}


@cases_with("model")
def test_meaning(case, check):
    if case["model"] == "pass":
        assert check(case)["verdict"] == "pass"
    else:
        assert [finding["rule"] for finding in check(case, "--strictness", "strict")["findings"]] == [case["model"]]


@pytest.mark.parametrize("encoding", ["gbk", "cp1252", "ascii"])
def test_findings_print_on_any_console(encoding, tmp_path):
    command = [sys.executable, "-m", "saywhy", "check", "--message", message_of("console encoding")]
    done = subprocess.run(command, cwd=tmp_path, env={**os.environ, "PYTHONIOENCODING": encoding}, capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"")
    assert b"added stuff" in done.stdout


@pytest.mark.parametrize("output_format", ["text", "github"])
def test_a_quoted_workflow_command_stays_text(output_format, repository, cli):
    message = "Documenting" + message_of("runner command").removeprefix("Document") + "##[error]nor this\n"
    lines = cli("check", "--no-model", "--format", output_format, "--message", message).out.splitlines()
    assert any("only an example" in line for line in lines)
    assert not any(line.strip().startswith("::warning::") or "##[" in line for line in lines)
