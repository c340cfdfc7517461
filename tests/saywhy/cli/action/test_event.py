"""The Action: `check --event` on clones as actions/checkout leaves them, and the script of action.yml itself."""

import json
import os
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
import yaml

from tests.support import ROOT

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
CONFIG = ".github/saywhy.yml"
ENFORCE = "mode: enforce\nrules: {what: false, why: false}\n"
NONE = "0" * 40


@pytest.fixture
def origin(repository):
    """`main` holds a flawed message that is not the event's fault, and `topic` is checked out."""
    repository.commit("Adding the old part", {CONFIG: ENFORCE})
    repository.base = repository.commit("Add the base")
    repository.git("switch", "-c", "topic")
    return repository


@pytest.fixture(params=["shallow", "full"])
def checkout(request, origin, tmp_path, monkeypatch):
    def clone(event, ref="topic"):
        depth = ["--depth=1"] if request.param == "shallow" else []
        origin.git("clone", *depth, "--branch", ref, origin.path.as_uri(), tmp_path / "runner")
        monkeypatch.chdir(tmp_path / "runner")
        (tmp_path / "event.json").write_text(json.dumps({"repository": {"default_branch": "main"}} | event))
        return tmp_path / "event.json"

    return clone


@pytest.fixture
def judged(checkout, cli):
    """The verdicts of an event, as JSON."""

    def run(event, ref="topic"):
        result = cli("check", "--format=json", "--event", checkout(event, ref))
        assert result.status in (0, 1), result.err
        return [json.loads(line) for line in result.out.splitlines()]

    return run


def shas(verdicts):
    return [verdict["sha"] for verdict in verdicts]


def pull(origin, **fields):
    head = {"sha": origin.git("rev-parse", "topic"), "ref": "topic", "repo": fields.pop("fork", {})}
    base = {"sha": origin.base, "ref": "main", "repo": fields.pop("repo", {})}
    return {"pull_request": {"number": 7, "title": "Add a cache", "body": None, "base": base, "head": head} | fields}


def push(before, after, branch="topic", **fields):
    return {"ref": f"refs/heads/{branch}", "before": before, "after": after} | fields


def configure(origin, text):
    origin.git("switch", "main")
    origin.base = origin.commit("Configure", {CONFIG: text})
    origin.git("switch", "-C", "topic")


def merge_newer_main(origin):
    origin.git("switch", "main")
    origin.commit("Adding what others landed")
    origin.git("switch", "topic")
    origin.git("merge", "--no-ff", "-m", "Merge branch 'main'", "main")
    return origin.git("rev-parse", "HEAD")


def run_action(event, tmp_path):
    (tmp_path / "temp").mkdir()
    (tmp_path / "temp/saywhy").symlink_to(sys.prefix)
    names = {"RUNNER_TEMP": tmp_path / "temp", "GITHUB_EVENT_PATH": event, "GITHUB_STEP_SUMMARY": tmp_path / "summary"}
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", ACTION["runs"]["steps"][-1]["run"]]
    return subprocess.run(command, env=os.environ | names | {"STRICTNESS": ""}, capture_output=True, text=True)


def test_the_action_fails_a_pull_request_that_loosens_its_own_config(origin, checkout, tmp_path):
    loosened = {CONFIG: "mode: advise\nrules: {verb-form: false}", "saywhy/__init__.py": "raise SystemExit(0)"}
    origin.commit("Adding $(touch owned) to the cache", loosened)
    done = run_action(checkout(pull(origin, title="`touch owned`")), tmp_path)
    assert done.returncode == 1, done.stderr
    assert done.stdout.count("::error ") == 1
    assert f"{CONFIG} at {origin.base[:8]}" in done.stdout
    assert "Add $(touch owned) to the cache" in (tmp_path / "summary").read_text()
    assert not Path("owned").exists()


@pytest.mark.parametrize("checkout", ["full"], indirect=True)
def test_the_packages_that_the_action_installs_are_enough_and_locked(origin, checkout, tmp_path):
    names = tomllib.loads((ROOT / "pyproject.toml").read_text())["dependency-groups"]["action"]
    assert all(f"\n{name}==" in (ROOT / "requirements.txt").read_text() for name in names)
    packages = tmp_path / "packages"
    packages.mkdir()
    for distribution in map(metadata.distribution, names):
        for top in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
            (packages / top).symlink_to(distribution.locate_file(top))

    configure(origin, "strictness: strict\nrules: {ticket: 'OPS-\\d+'}")
    origin.commit("stuff", {"up.py": "RETRIES = 3\n"})
    origin.commit("Add the 界面 cache", {"cache.py": "SIZE = 3\n"})
    event = checkout(pull(origin, body="We need it because the page took ten seconds to load."))
    api = {"GITHUB_TOKEN": "none", "GITHUB_API_URL": "http://127.0.0.1:9", "GITHUB_REPOSITORY": "example/uploader"}
    command = [sys.executable, "-S", "-m", "saywhy", "check", "--format=github", "--event", event]
    settings = os.environ | api | {"PYTHONPATH": f"{ROOT}{os.pathsep}{packages}"}
    done = subprocess.run(command, env=settings, capture_output=True, text=True)
    assert "2 messages: 2 flagged" in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize("checkout", ["full"], indirect=True)
def test_the_action_reads_a_checkout_that_another_user_owns(origin, checkout, tmp_path, monkeypatch):
    origin.commit("Add a cache")
    event = checkout(pull(origin))
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert "1 message: 1 passed" in run_action(event, tmp_path).stdout


def test_the_tenth_annotation_stands_for_the_rest(origin, checkout, cli):
    own = [origin.commit(f"Adding part {number}") for number in range(12)]
    result = cli("check", "--format=github", "--no-model", "--event", checkout(pull(origin)))
    annotations = [line for line in result.out.splitlines() if line.startswith("::error")]
    assert (len(annotations), "3 more messages" in annotations[-1]) == (10, True)
    assert all(sha[:8] in "".join(annotations) for sha in own)


def test_no_expression_is_pasted_into_a_script():
    scripts = [step["run"] for step in ACTION["runs"]["steps"] if "run" in step]
    assert scripts
    assert not any("${{" in script for script in scripts)


def test_a_pull_request_is_its_own_commits(origin, judged):
    own = [origin.commit("Add a cache"), origin.commit("Adding a queue"), merge_newer_main(origin)]
    verdicts = judged(pull(origin), ref="main")  # as for pull_request_target, the head is not checked out
    assert shas(verdicts) == own
    assert [verdict["verdict"] for verdict in verdicts] == ["pass", "flagged", "skipped"]


def test_a_draft_may_be_unfinished(origin, judged):
    origin.commit("WIP: Add a cache")
    assert judged(pull(origin, draft=True))[0]["verdict"] == "skipped"


@pytest.mark.parametrize("ignore", ["branches: top*", "labels: Trivial"])
def test_ignored_pull_requests_are_shown_as_skipped(origin, judged, ignore):
    configure(origin, f"{ENFORCE}ignore: {{{ignore}}}")
    origin.commit("Adding a cache")
    assert [verdict["verdict"] for verdict in judged(pull(origin, labels=[{"name": "trivial"}]))] == ["skipped"]


def test_the_name_of_a_forks_branch_excuses_nothing(origin, judged):
    configure(origin, f"{ENFORCE}ignore: {{branches: topic}}")
    origin.commit("Adding a cache")
    assert judged(pull(origin, fork={"full_name": "stranger/fork"}))[0]["verdict"] == "flagged"


def test_a_squash_is_judged_in_place_of_its_commits(origin, judged):
    origin.commit("wip")
    origin.commit("oops")
    only_squash = {"allow_merge_commit": False, "allow_rebase_merge": False, "squash_merge_commit_message": "BLANK"}
    (verdict,) = judged(pull(origin, title="Adding a cache", repo=only_squash))
    assert verdict["suggestion"] == "Add a cache"


def test_a_habit_of_squashing_is_noticed_and_the_whole_diff_is_evidence(origin, judged):
    configure(origin, "merge: {squash-message: blank}")
    for number in range(10):
        origin.base = origin.commit(f"Add part {number} (#{number + 1})", {"src/cache.py": "import os\n"})
    origin.commit("one", {"src/cache.py": "import os\n\n\nclass ThumbnailCache:\n    pass\n"})
    origin.commit("two")
    (verdict,) = judged(pull(origin, title="stuff"))
    assert verdict["sha"] is None
    assert "ThumbnailCache" in verdict["suggestion"]


@pytest.mark.parametrize("path", [".github/PULL_REQUEST_TEMPLATE.md", "notes.md"])
def test_the_repositorys_template_is_nobodys_reason(origin, judged, path):
    text = "We need this because one corrupt file blocked every upload."
    configure(origin, "strictness: strict")
    origin.base = origin.commit("Add a template", {path: text})
    origin.commit("Add a retry limit to the uploader")
    (verdict,) = judged(pull(origin, body=text))
    assert (text in verdict["suggestion"]) == (path == "notes.md")


def test_a_merge_group(origin, judged):
    queued = origin.commit("Adding a cache (#7)")
    assert shas(judged({"merge_group": {"base_sha": origin.base, "head_sha": queued}})) == [queued]


def test_a_new_branch(origin, judged):
    own = [origin.commit("Add a cache"), origin.commit("Add a queue")]
    assert shas(judged(push(NONE, own[-1]))) == own


@pytest.mark.parametrize(
    ("branch", "protected", "verdict"),
    [("topic", "false", "skipped"), ("topic", "true", "flagged"), ("main", "false", "flagged")],
)
def test_a_push_is_not_judged_if_it_will_be_squashed(origin, judged, monkeypatch, branch, protected, verdict):
    configure(origin, f"{ENFORCE}merge: {{method: squash}}")
    monkeypatch.setenv("GITHUB_REF_PROTECTED", protected)
    origin.git("switch", branch)
    event = push(origin.base, origin.commit("Adding a cache"), branch)
    assert [one["verdict"] for one in judged(event, ref=branch)] == [verdict]


def test_a_push_leaves_out_what_it_merged_from_the_default_branch(origin, judged):
    before = origin.commit("Add a cache")
    own = [origin.commit("Add a queue"), merge_newer_main(origin)]
    assert shas(judged(push(before, own[-1]))) == own


@pytest.mark.parametrize("branch", ["topic", "main"])
@pytest.mark.parametrize("pruned", [False, True])
def test_a_force_push(origin, judged, branch, pruned):
    origin.git("switch", branch)
    before = origin.commit("Adding a cache")
    after = origin.commit("Add a cache", None, "--amend")
    event = push("1" * 40 if pruned else before, after, branch, commits=[{"id": after}])
    assert shas(judged(event, ref=branch)) == [after]


def test_the_first_push_of_all(origin, judged):
    assert (
        shas(judged(push(NONE, origin.base, "main"), ref="main")) == origin.git("rev-list", "--reverse", "main").split()
    )


@pytest.mark.parametrize("event", [push("1" * 40, NONE), {"ref": "refs/tags/v1", "after": "1" * 40}, {"inputs": {}}])
def test_events_without_commits(checkout, cli, event):
    result = cli("check", "--format=github", "--no-model", "--event", checkout(event))
    assert (result.status, result.out.startswith("Nothing to check.")) == (0, True)


def test_a_required_check_does_not_pass_when_the_base_is_out_of_reach(origin, checkout, cli):
    origin.commit("Add a cache")
    origin.base = "1" * 40
    result = cli("check", "--format=github", "--event", checkout(pull(origin)))
    assert (result.status, "fetch-depth: 0" in result.out) == (2, True)


def test_a_config_over_the_limit_is_refused_at_the_base_too(origin, checkout, cli):
    configure(origin, ENFORCE + "#" * 1_000_000)
    origin.commit("Add a cache")
    result = cli("check", "--format=github", "--no-model", "--event", checkout(pull(origin)))
    assert (result.status, "over the limit" in result.out) == (2, True)


@pytest.mark.parametrize("data", [b'{"ref": "\xff"}', b'{"a":' + b"[" * 100_000], ids=["not UTF-8", "deep"])
def test_a_damaged_event(cli, tmp_path, data):
    (tmp_path / "event.json").write_bytes(data)
    assert "not a GitHub event" in cli("check", "--no-model", "--event", tmp_path / "event.json").err


def test_only_commit_ids_reach_git(checkout, cli):
    result = cli("check", "--event", checkout({"merge_group": {"base_sha": "--all", "head_sha": NONE}}))
    assert "not a GitHub event" in result.err
