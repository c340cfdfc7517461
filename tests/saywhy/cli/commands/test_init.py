import json
from pathlib import Path

import pytest
import yaml

CONFIG = Path(".github/saywhy.yml")
CONVENTIONAL = '{"extends": ["@commitlint/config-conventional"]}'
BODY = "\n\nUnlimited retries kept the workers busy."
LINK = "https://example.com/" + "a" * 100
AS_TEXT = r"""{
  parserPreset: {
    parserOpts: {
      headerPattern: %s,
    }
  },
  ignores: [ [Function (anonymous)] ],
  rules: {
    'type-empty': [ 2, 'never' ],
    'header-max-length': [ 2, 'always', Infinity ],
    'type-enum': [
      2,
      'always',
      [ 'ops' ]
    ]
  }
}"""
USUAL_HEADER = r"/^(\w*)(?:\((.*)\))?!?: (.*)$/"


@pytest.fixture
def init(repository, cli):
    def run(files, *options):
        repository.write(files)
        return cli("init", "--no-model", *options)

    return run


@pytest.fixture
def rejects(cli):
    return lambda message: {0: False, 1: True}[cli("check", "--no-model", "--message", message).status]


def install_commitlint(script):
    program = Path("node_modules/.bin/commitlint")
    program.parent.mkdir(parents=True)
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)


@pytest.mark.parametrize(
    ("files", "passing", "rejected"),
    [
        (
            {".commitlintrc.json": CONVENTIONAL},
            ["feat(a)!: adding it", f"fix: x\n\n{LINK}", "fix(): x", "v1.2.3", "Revert the cap", "fixup! Stuff."],
            ["Cap it", "fix: Cap it", "fix: x.", "✨ feat: x", "Apply suggestions from code review", "WIP"],
        ),
        (
            {"package.json": f'{{"commitlint": {CONVENTIONAL}, "devDependencies": {{"@commitlint/cli": "^19.0"}}}}'},
            ["fix: x"],
            [f"fix: x\n\n{LINK}"],
        ),
        (
            {".commitlintrc.yml": "rules:\n scope-enum: [2, always, [api]]\n header-max-length: [1, always, 5]"},
            ["fix(api): cap it", "Cap it"],
            ["fix(web): cap it"],
        ),
        (
            {".gitlint": ""},
            [f"Cap it{BODY}", "Revert it", "Cap it\n\nSigned-off-by: A <a@example.com>"],
            ["Cap it", f"Cap it!{BODY}", f"Cap it{BODY}\n{LINK}", "Cap it\n\nIt hung.", f"Cap wip{BODY}"],
        ),
        (
            {
                ".gitlint": "\ufeff[general]\r\nignore=B6,title-min-length\r\ncontrib=CT1\r\n[T1]\r\nline-length=20\r\n"
                "[ignore-by-title]\r\nregex=^Release\r\nignore=CT1\r\n[title-must-not-contain-word:x]\r\nwords=oops"
            },
            ["fix: x", "Release 2"],
            ["Cap it", "fix: " + "x" * 16, "Release 2.", "fix: oops"],
        ),
        ({".gitlint": "[general]\rignore=B6\r"}, ["Cap it"], ["Cap it."]),
        ({".pre-commit-config.yaml": "repos:\n- hooks:\n  - id: gitlint"}, [f"Cap it{BODY}"], ["Cap it"]),
        (
            {"cchk.toml": 'warn = ["CC004"]\n[commit]\nrequire_body = true\nallow_commit_types = ["ops"]'},
            [f"ops: {'x' * 90}{BODY}"],
            ["ops: cap it", f"fix: cap it{BODY}", f"ops(a b): cap it{BODY}"],
        ),
        ({".commit-check.yml": "checks:\n- {check: message, regex: 'OPS-\\d'}"}, ["OPS-1 x"], ["x OPS-1"]),
    ],
)
def test_the_new_config_rejects_what_the_old_one_did(init, rejects, files, passing, rejected):
    assert init(files).status == 0
    assert [message for message in [*passing, *rejected] if rejects(message)] == rejected


def test_all_else_is_a_warning_and_bots_are_still_checked(repository, init, cli):
    repository.commit("fix: adding it")
    repository.commit("Bump it", None, "--author=dependabot[bot] <bot@example.com>")
    out = init({".commitlintrc": CONVENTIONAL}).out
    assert out.endswith("It would flag 100% of the last 2 commits (2), and reject 50% (1), without the model.\n")
    first = json.loads(cli("check", "HEAD", "--no-model", "--format=json").out.splitlines()[0])
    assert [(each["rule"], each["severity"]) for each in first["findings"]] == [("verb-form", "warning")]


def test_what_cannot_be_carried_over_is_named(init):
    rules = {"own-plugin": [2, "always"], "type-enum": [2, "always", 7], "unused": [0]}
    out = init({".commitlintrc": json.dumps({"rules": rules}), ".gitlint": ""}).out
    lost = [line.split(": ")[1] for line in out.splitlines() if line.startswith("Not carried over")]
    assert lost[:2] == ["own-plugin", "type-enum"]
    assert lost[2].startswith("the config of gitlint")
    assert "# Not carried over: own-plugin" in CONFIG.read_text()


def test_the_name_of_a_rule_stays_inside_its_comment(init):
    assert init({".commitlintrc": json.dumps({"rules": {"a\nagents: [x]\ud800\uffff": [2, "always"]}})}).status == 0
    assert "agents" not in yaml.safe_load(CONFIG.read_text())


def test_a_pattern_that_re2_cannot_run_is_named(init):
    assert "title-match-regex: RE2 cannot run" in init({".gitlint": "[T7]\nregex=(?!x)"}).out


@pytest.mark.parametrize("is_old", [False, True])
def test_a_javascript_config_is_resolved_by_the_installed_commitlint(init, rejects, is_old):
    rules = {"type-empty": [2, "never"], "type-enum": [2, "always", ["ops"]], "header-max-length": [2, "always", None]}
    printed = {"rules": rules, "ignores": [None], "parserPreset": {"parserOpts": {"headerPattern": {}}}}
    Path("text").write_text(AS_TEXT % USUAL_HEADER)
    Path("json").write_text(AS_TEXT % USUAL_HEADER if is_old else json.dumps(printed))
    install_commitlint('cat "$2"')
    out = init({"commitlint.config.js": ""}).out
    assert out.startswith("Running: node_modules/.bin/commitlint --print-config")
    assert [line.split(": ")[1] for line in out.splitlines() if line.startswith("Not carried")] == ["ignores"]
    assert [rejects("ops!: x"), rejects("fix: x")] == [False, True]


def test_a_header_pattern_of_the_teams_own_replaces_the_rules_that_depend_on_it(init, rejects):
    Path("text").write_text(AS_TEXT % r"/^\[(\w+)\] (.*)$/")
    install_commitlint("cat text")
    assert "type-enum: it depends on" in init({"commitlint.config.js": ""}).out
    assert [rejects("[ops] x"), rejects("ops: x")] == [False, True]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"commitlint.config.js": ""}, "node_modules/.bin/commitlint is not there"),
        ({".commitlintrc": "extends: '@team/rules'"}, "node_modules/.bin/commitlint is not there"),
        ({".commitlintrc": "rules: ["}, "Cannot read .commitlintrc"),
        ({".gitlint": "ignore=B6"}, "Cannot read .gitlint"),
        ({"cchk.toml": "[commit"}, "Cannot read cchk.toml"),
        ({".github/saywhy.yaml": ""}, "exists already"),
    ],
)
def test_nothing_is_written_when_it_cannot_be_right(init, files, cause):
    result = init(files)
    assert (result.status, CONFIG.exists()) == (2, False)
    assert cause in result.err


def test_a_failure_of_commitlint_is_shown(init):
    install_commitlint("echo 'Cannot find module' >&2; exit 1")
    assert "Cannot find module" in init({"commitlint.config.js": ""}).err
    assert not CONFIG.exists()


def test_an_existing_config_is_left_as_it_is(init):
    assert init({str(CONFIG): "mode: enforce"}).status == 2
    assert CONFIG.read_text() == "mode: enforce"


def test_a_config_is_proposed_from_the_history(repository, init):
    for number in range(1, 11):
        kind = "fix" if number > 2 else "deps"
        repository.commit(f"{kind}: {'x' * 80} (#{number})\n\nRefs: OPS-{number}\nSigned-off-by: A <a@example.com>")
    out = init({".gitlint": ""}, "--from", "history").out
    settings = yaml.safe_load(CONFIG.read_text())
    assert settings["rules"].pop("conventional")[-1] == "deps"
    assert settings == {
        "mode": "advise",
        "rules": {"subject-length": 100, "signoff": True, "ticket": r"\bOPS-\d+"},
        "merge": {"method": "squash"},
    }
    assert "It would flag 0% of the last 10 commits" in out


def test_an_empty_repository_gets_the_defaults(init):
    assert "no commits yet" in init({}).out
    assert yaml.safe_load(CONFIG.read_text()) == {"mode": "advise"}
