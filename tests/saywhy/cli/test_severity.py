import json

import pytest

BAD_FORM = "Fixing the loader."
RULES = "mode: enforce\nrules: {full-stop: true}\n"


@pytest.mark.parametrize(
    "options", [["--message", BAD_FORM], ["--edit", "message"], ["--format=github", "-m", BAD_FORM]]
)
@pytest.mark.parametrize(
    ("severity", "status"),
    [("{}", 1), ("{verb-form: warning}", 1), ("{default: warning}", 0), ("{default: warning, full-stop: error}", 1)],
)
def test_only_an_error_fails(repository, cli, options, severity, status):
    repository.write({".github/saywhy.yml": f"{RULES}severity: {severity}", "message": BAD_FORM})
    result = cli("check", "--no-model", *options)
    assert result.status == status
    assert 'Write "Fix"' in result.out
    if "--format=github" in options:
        assert ("::error" if status else "::warning") in result.out
    if "--edit" in options:
        assert ("the commit goes ahead" in result.out) == (status == 0)


@pytest.mark.parametrize("mode", ["advise", "enforce"])
def test_json_gives_the_severity_whatever_the_mode(repository, cli, mode):
    repository.write({".github/saywhy.yml": RULES.replace("enforce", mode) + "severity: {verb-form: warning}"})
    findings = json.loads(cli("check", "--no-model", "--format=json", "--message", BAD_FORM).out)["findings"]
    assert {each["rule"]: each["severity"] for each in findings} == {"verb-form": "warning", "full-stop": "error"}
