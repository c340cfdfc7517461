import json
import shutil
import subprocess
import sys

from tests.support import ROOT

NEW_RULE = """
from saywhy.core.rules.rule import Problem, Rule


def _check(context):
    if context.message.subject.endswith("!"):
        yield Problem("Leave out the exclamation mark.")


def _fix(draft, context):
    yield draft._replace(subject=draft.subject.rstrip("!"))


CALM = Rule(id="calm-subject", title="Shouts", description="No shouting.", default=False, check=_check, fix=_fix)
"""
USE = """
import json
from saywhy.core.commit import Commit
from saywhy.core.config.parsing import config_schema, parse_config
from saywhy.core.judge import judge

(verdict,) = judge([Commit("Cap the retries!")], parse_config(b"rules: {calm-subject: true}", "team.yml"), None)
print(json.dumps([verdict.as_json(), config_schema()]))
"""


def test_one_new_file_adds_a_rule_to_the_config_the_schema_the_verdict_and_the_fixes(tmp_path):
    shutil.copytree(ROOT / "saywhy", tmp_path / "saywhy", ignore=shutil.ignore_patterns("classifier"))
    (tmp_path / "saywhy/core/rules/calm.py").write_text(NEW_RULE)
    verdict, schema = json.loads(subprocess.check_output([sys.executable, "-c", USE], cwd=tmp_path))
    assert [finding["rule"] for finding in verdict["findings"]] == ["calm-subject"]
    assert verdict["suggestion"] == "Cap the retries"
    assert "No shouting." in schema
