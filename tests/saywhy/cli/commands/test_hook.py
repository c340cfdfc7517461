import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import ROOT

BAD = "Adding a retry to the uploader"
GOOD = "Add a retry to the uploader"
FORM_ONLY = "rules: {what: false, why: false}\n"
BARE_PATH = os.pathsep.join({str(Path(shutil.which(tool)).parent) for tool in ("git", "dirname")})


@pytest.fixture
def enforcing(repository):
    repository.commit("Start", {".github/saywhy.yml": f"mode: enforce\n{FORM_ONLY}"})
    return repository


def commit(folder, message):
    """As a graphical client does: with a PATH that lacks saywhy."""
    command = ["git", "commit", "--allow-empty", "-m", message]
    return subprocess.run(command, cwd=folder, env=os.environ | {"PATH": BARE_PATH}, capture_output=True, text=True)


def script(path, text, mode=0o755):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(mode)
    return path


def test_rejects_a_message_and_keeps_it(enforcing, cli):
    assert cli("hook", "install").status == 0
    rejected = commit(enforcing.path, BAD)
    assert rejected.returncode == 1
    assert "verb-form" in rejected.stderr
    assert (enforcing.path / ".git/SAYWHY_REJECTED_MSG").read_text() == f"{BAD}\n"
    accepted = commit(enforcing.path, GOOD)
    assert (accepted.returncode, accepted.stderr) == (0, "")


def test_advice_lets_the_commit_through(repository, cli):
    cli("hook", "install")
    done = commit(repository.path, "stuff")
    assert done.returncode == 0
    assert "Say what changed" in done.stderr


def test_an_earlier_hook_runs_first_and_comes_back(enforcing, cli):
    enforcing.commit("Ask for a sign-off", {".github/saywhy.yml": "mode: enforce\nrules: {why: false, signoff: true}"})
    text = '#!/bin/sh\ngrep -q veto "$1" && exit 3\nprintf "\\nSigned-off-by: A <a@example.com>\\n" >> "$1"\n'
    hook = script(enforcing.path / ".git/hooks/commit-msg", text, 0o750)
    before = sorted(hook.parent.iterdir())
    assert "earlier hook still runs" in cli("hook", "install").out
    assert "already installed" in cli("hook", "install").out
    assert commit(enforcing.path, GOOD).returncode == 0
    assert enforcing.git("log", "-1", "--format=%B").count("Signed-off-by") == 1
    assert commit(enforcing.path, "Add a veto to the uploader").returncode == 1

    for _ in range(2):
        assert cli("hook", "uninstall").status == 0
        assert (hook.read_text(), hook.stat().st_mode & 0o777) == (text, 0o750)
    assert sorted(hook.parent.iterdir()) == before
    assert "saywhy" not in enforcing.git("config", "--list", "--local")


def test_a_linked_hook_stays_a_link_and_its_target_is_untouched(enforcing, cli):
    target = script(enforcing.path / "tools/check", "#!/bin/sh\necho linked\n")
    hook = enforcing.path / ".git/hooks/commit-msg"
    hook.symlink_to("../../tools/check")
    cli("hook", "install")
    assert commit(enforcing.path, GOOD).stderr == "linked\n"
    cli("hook", "uninstall")
    assert hook.is_symlink()
    assert target.read_text() == "#!/bin/sh\necho linked\n"


def test_a_disabled_hook_stays_disabled(enforcing, cli):
    script(enforcing.path / ".git/hooks/commit-msg", "#!/bin/sh\nexit 1\n", 0o644)
    cli("hook", "install")
    assert commit(enforcing.path, GOOD).returncode == 0


def test_follows_hooks_path_from_a_subfolder(enforcing, cli, monkeypatch):
    enforcing.git("config", "core.hooksPath", "our hooks")
    monkeypatch.chdir(".github")
    cli("hook", "install")
    assert sys.prefix not in (enforcing.path / "our hooks/commit-msg").read_text()
    assert commit(enforcing.path, BAD).returncode == 1


def test_a_global_hooks_path_serves_other_repositories(enforcing, cli, monkeypatch, tmp_path):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    for key, value in {"core.hooksPath": tmp_path / "hooks", "user.name": "A", "user.email": "a@example.com"}.items():
        enforcing.git("config", "--global", key, value)
    enforcing.git("clone", ".", tmp_path / "other")
    assert "all your repositories" in cli("hook", "install").out
    assert commit(tmp_path / "other", BAD).returncode == 1


def test_one_install_serves_every_worktree(enforcing, cli, monkeypatch, tmp_path):
    enforcing.git("worktree", "add", tmp_path / "second")
    monkeypatch.chdir(tmp_path / "second")
    cli("hook", "install")
    assert commit(tmp_path / "second", BAD).returncode == 1
    assert commit(enforcing.path, BAD).returncode == 1


@pytest.mark.parametrize("remains", [None, "#!/no/such/python\n", f"#!{sys.executable}\nimport removed_package\n"])
def test_blocks_nothing_once_saywhy_is_gone(enforcing, cli, tmp_path, remains):
    cli("hook", "install")
    if remains:
        script(tmp_path / "saywhy", remains)
    enforcing.git("config", "saywhy.program", tmp_path / "saywhy")
    done = commit(enforcing.path, BAD)
    assert done.returncode == 0
    assert "no longer installed" in done.stderr


@pytest.mark.parametrize(
    ("manager", "text", "ours"),
    [
        (".husky/_/commit-msg", "#!/bin/sh\n", ".husky/commit-msg"),
        ("hooks/commit-msg", "#!/bin/sh\n# File generated by pre-commit\n", "hooks/commit-msg.legacy"),
    ],
)
def test_goes_where_a_hook_manager_will_run_it(repository, cli, manager, text, ours):
    theirs = script(repository.path / manager, text)
    repository.git("config", "core.hooksPath", Path(manager).parent)
    cli("hook", "install")
    assert theirs.read_text() == text
    assert "check --edit" in (repository.path / ours).read_text()
    cli("hook", "uninstall")
    assert not (repository.path / ours).exists()


@pytest.mark.parametrize(("text", "tracked"), [("true", True), ('run-hooks "$(basename "$0")"', False)])
def test_leaves_a_hook_that_cannot_be_moved(repository, cli, text, tracked):
    hook = script(repository.path / "hooks/commit-msg", text)
    repository.git("config", "core.hooksPath", "hooks")
    if tracked:
        repository.git("add", "hooks")
    result = cli("hook", "install")
    assert result.status == 2
    assert 'saywhy check --edit "$1"' in result.err
    assert (hook.read_text(), list(hook.parent.iterdir())) == (text, [hook])


def test_never_overwrites_a_kept_hook(repository, cli):
    hook = script(repository.path / ".git/hooks/commit-msg", "first")
    cli("hook", "install")
    script(hook, "second")
    assert "two earlier hooks" in cli("hook", "install").err
    assert hook.with_name("commit-msg.before-saywhy").read_text() == "first"


def test_says_when_hooks_are_switched_off(repository, cli):
    repository.git("config", "core.hooksPath", os.devnull)
    assert "switched off" in cli("hook", "install").err


def test_the_pre_commit_manifest_runs_a_real_command(enforcing, cli):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    message = script(enforcing.path / ".git/COMMIT_EDITMSG", BAD, 0o644)
    result = cli(*hook["entry"].split()[1:], *hook["args"], message)
    assert (hook["stages"], result.status) == (["commit-msg"], 1)
    assert "verb-form" in result.out


def test_rewording_a_change_to_documentation_needs_no_reason_either(repository):
    repository.commit("Start", {".github/saywhy.yml": "mode: enforce"})
    repository.commit("stuff", {"README.md": "Dark mode"}, "--date=2020-01-01T12:00:00+02:00")
    hook = f'#!/bin/sh\n"{sys.executable}" -m saywhy check --format json --edit "$1" >> .git/seen\n'
    script(repository.path / ".git/hooks/commit-msg", hook)
    repository.git("commit", "--amend", "-m", "Add dark mode")
    repository.git("commit", "--allow-empty", "-m", "Add dark mode")
    amended, empty = (repository.path / ".git/seen").read_text().splitlines()
    assert "changes only documentation, so it needs no reason" in amended
    assert "documentation" not in empty


def test_a_first_commit_of_documentation_is_routine_as_in_the_app(repository, cli):
    cli("hook", "install")
    repository.write({"README.md": "Dark mode"})
    assert commit(repository.path, "Add dark mode").stderr == ""
    assert cli("check").status == 0


def test_husky_in_another_folder_keeps_the_teams_hook(repository, cli):
    generated = script(repository.path / ".config/husky/_/commit-msg", '#!/bin/sh\n. "${0%/*}/h"\n')
    repository.git("config", "core.hooksPath", ".config/husky/_")
    teams = script(repository.path / ".config/husky/commit-msg", "npx commitlint\n")
    assert 'saywhy check --edit "$1"' in cli("hook", "install").err
    assert (teams.read_text(), list(generated.parent.iterdir())) == ("npx commitlint\n", [generated])
    teams.unlink()
    assert cli("hook", "install").status == 0
    assert "check --edit" in teams.read_text()


def test_gives_husky_back_a_script_that_an_earlier_version_displaced(repository, cli):
    generated = script(repository.path / "tools/_/commit-msg.before-saywhy", "husky").with_name("commit-msg")
    script(generated, "# Written by `saywhy hook install`.")
    repository.git("config", "core.hooksPath", "tools/_")
    cli("hook", "install")
    assert generated.read_text() == "husky"
    assert (repository.path / "tools/commit-msg").exists()


@pytest.mark.parametrize(
    ("path", "text", "advice"),
    [
        ("lefthook.yml", "pre-commit: {}", "run: saywhy check --edit {1}"),
        (".config/lefthook.toml", "", "run: saywhy check --edit {1}"),
        (".git/hooks/commit-msg", "call_lefthook run commit-msg", "run: saywhy check --edit {1}"),
        (".git/hooks/pre-commit", '[ "$SKIP_SIMPLE_GIT_HOOKS" = 1 ]', 'saywhy check --edit "$1"'),
        (".git/hooks/commit-msg", "#!/bin/sh\n# Generated by a build tool\n", 'saywhy check --edit "$1"'),
    ],
)
def test_never_displaces_a_hook_that_another_tool_owns(repository, cli, path, text, advice):
    script(repository.path / path, text)
    before = {each: each.read_bytes() for each in (repository.path / ".git/hooks").iterdir()}
    result = cli("hook", "install")
    assert (result.status, advice in result.err) == (2, True)
    assert {each: each.read_bytes() for each in (repository.path / ".git/hooks").iterdir()} == before


@pytest.mark.parametrize("amend", [[], ["--amend"]])
def test_the_retry_command_loses_no_line_and_amends_again(enforcing, cli, amend, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    text = f"#55 {BAD}\n\nIt was asked for twice (see\n#1978)."
    enforcing.commit("Cap retries", {"up.py": "3"})
    cli("hook", "install")
    rejected = subprocess.run(["git", "commit", "--allow-empty", *amend, "-m", text], capture_output=True, text=True)
    retry = rejected.stderr.rpartition("To go on from it: ")[2].strip()
    editor = {"GIT_EDITOR": "sed -i.old s/Adding/Add/"}
    subprocess.run(f"{retry} --allow-empty", shell=True, env=os.environ | editor, check=True, capture_output=True)
    assert enforcing.git("log", "-1", "--format=%B") == text.replace("Adding", "Add")
    assert enforcing.git("rev-list", "--count", "HEAD") == ("2" if amend else "3")


def test_warns_of_a_line_that_git_takes_for_a_comment_and_keeps_it(enforcing, cli):
    message = script(enforcing.path / "message", f"{BAD}\n\nAsked for (see\n#1978).\n# A hint\n")
    assert "starts with #: #1978)." in cli("check", "--edit", message).err
    assert (enforcing.path / ".git/SAYWHY_REJECTED_MSG").read_text() == f"{BAD}\n\nAsked for (see\n#1978).\n"


def test_reads_and_keeps_a_message_in_the_commit_encoding(enforcing, cli):
    enforcing.git("config", "i18n.commitEncoding", "CP1251")
    message = enforcing.path / "message"
    message.write_bytes(data := "Ограничить повторы\nбез пустой строки\n".encode("cp1251"))
    assert "Ограничить повторы" in cli("check", "--edit", message).out
    assert (enforcing.path / ".git/SAYWHY_REJECTED_MSG").read_bytes() == data


def test_a_sparse_checkout_still_enforces(enforcing, cli, monkeypatch):
    enforcing.commit("Add a file", {"src/up.py": ""})
    enforcing.git("sparse-checkout", "set", "--sparse-index", "src")
    assert not (enforcing.path / ".github").exists()
    monkeypatch.chdir("src")
    assert cli("check", "--edit", script(enforcing.path / "message", BAD)).status == 1


@pytest.mark.parametrize(("mode", "status"), [("advise", 0), ("enforce", 2)])
def test_a_crash_is_never_taken_for_a_finding(repository, cli, monkeypatch, mode, status):
    repository.write({".github/saywhy.yml": f"mode: {mode}", "message": GOOD})
    monkeypatch.setattr("saywhy.core.judge.skip_reason", lambda *args, **options: 1 / 0)
    assert cli("check", "--no-model", "--edit", "message").status == status
    result = cli("check", "--no-model", "-m", GOOD)
    assert (result.status, "ZeroDivisionError" in result.err) == (2, True)


@pytest.mark.parametrize(("ending", "goes_ahead"), [("kill -KILL $$", True), ("exit 139", True), ("exit 2", False)])
def test_a_crash_is_not_taken_for_a_finding(repository, cli, tmp_path, ending, goes_ahead):
    cli("hook", "install")
    program = script(tmp_path / "saywhy", f'#!/bin/sh\n[ "$1" = --version ] || {ending}\n')
    repository.git("config", "saywhy.program", program)
    done = commit(repository.path, GOOD)
    assert (done.returncode == 0, "was not checked" in done.stderr) == (goes_ahead, goes_ahead)
