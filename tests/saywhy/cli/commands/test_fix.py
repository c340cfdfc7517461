import shlex
import subprocess

import pytest

REASONED = "Cap upload retries at three\n\nAn endless retry loop kept the worker busy whenever the disk was full."


@pytest.fixture
def answers(monkeypatch):
    """Type answers at the prompts; an exception among them is raised. Returns the prompts that were shown."""

    def type_in(*typed):
        remaining, prompts = iter(typed), []

        def read(prompt):
            prompts.append(prompt)
            if not isinstance(answer := next(remaining, EOFError), str):
                raise answer
            return answer

        monkeypatch.setattr("builtins.input", read)
        return prompts

    return type_in


@pytest.fixture
def editor(repository, tmp_path):
    """Make git's editor one that puts each text in turn above the comments. Returns the file with what it was shown."""

    def install(*texts, status=0):
        folder = tmp_path / "an editor"
        folder.mkdir(exist_ok=True)
        for number, text in enumerate(texts):
            (folder / f"text{number}").write_bytes(f"{text}\n".encode())
        (folder / "edit").write_text(
            'cd "$(dirname "$0")"; cp "$1" shown; next=$(ls text* | head -1)\n'
            f'{{ cat "$next"; sed -n "/Commit .* says/,\\$p" shown; }} > "$1"; rm "$next"; exit {status}'
        )
        repository.git("config", "core.editor", f"sh {shlex.quote(str(folder / 'edit'))}")
        return folder / "shown"

    return install


def subjects(repository):
    return repository.git("log", "--reverse", "--format=%s").splitlines()


def push(repository):
    repository.git("init", "--bare", "../remote.git")
    repository.git("remote", "add", "origin", "../remote.git")
    repository.git("push", "origin", "main")


def test_take_skip_and_quit_then_undo(repository, cli, answers):
    for subject in ("Adding a cache", "Adding a queue", "Adding a lock", "Adding a log"):
        old = repository.commit(subject)
    answers("what?", "", "s", "quit")
    result = cli("fix", "--no-model")
    assert subjects(repository) == ["Add a cache", "Adding a queue", "Adding a lock", "Adding a log"]
    assert "Still flagged: 3 commits." in result.out
    repository.git(*result.out.partition("To undo: git ")[2].splitlines()[0].split())
    assert repository.git("rev-parse", "HEAD") == old


def test_a_gap_cannot_be_taken_and_the_edit_is_judged_again(repository, cli, answers, editor):
    repository.commit("stuff", {"upload.py": "RETRIES = 3\n"})
    shown = editor("Cap upload retries\n\n<Why is this change needed?>", "more stuff", REASONED)
    prompts = answers("t", "e", "t", "e", "e")
    assert "That passes." in cli("fix", "--strictness", "strict").out
    assert ["[t]ake" in prompt for prompt in prompts] == [False, False, False, False, True]
    assert repository.git("log", "--format=%B") == REASONED
    assert "# what: Say what changed" in shown.read_text()
    assert "upload.py" in shown.read_text()
    assert not list(repository.path.glob(".git/saywhy-drafts/*"))


def test_the_author_has_the_last_word(repository, cli, answers, editor):
    repository.commit("Adding a cache")
    editor("Adding a small cache")
    answers("e", "t")
    cli("fix", "--no-model")
    assert subjects(repository) == ["Adding a small cache"]


def test_an_edit_keeps_hash_lines_and_loses_crlf_and_bom(repository, cli, answers, editor):
    repository.commit("Adding a cache\n\n#12 asked for it.")
    editor("\ufeffAdd a cache\r\n\r\n#12 asked for it twice.\r")
    answers("e")
    cli("fix", "--no-model")
    assert repository.git("log", "--format=%B") == "Add a cache\n\n#12 asked for it twice."


@pytest.mark.parametrize(("text", "status"), [("", 0), ("Add a big cache", 1)])
def test_an_emptied_message_or_a_failed_editor_changes_nothing(repository, cli, answers, editor, text, status):
    sha = repository.commit("Adding a cache")
    editor(text, status=status)
    answers("e", "s")
    assert "No commit was changed." in cli("fix", "--no-model").out
    assert repository.git("rev-parse", "HEAD") == sha


def test_what_a_crashed_editor_saved_is_opened_again(repository, cli, answers, editor):
    repository.commit("Adding a cache")
    shown = editor(REASONED, REASONED, status=1)
    answers("e", "e", "q")
    cli("fix", "--no-model")
    assert shown.read_text().startswith(REASONED)


def test_an_interrupt_loses_neither_commits_nor_typing(repository, cli, answers, editor):
    repository.commit("Adding a lock")
    repository.commit("Adding a cache")
    old = repository.commit("Adding a queue")
    editor(REASONED)
    answers("s", "e", KeyboardInterrupt)
    assert cli("fix", "--no-model").status == 130
    assert repository.git("rev-parse", "HEAD") == old

    answers("t", "q")  # gives the commit that has a draft a new id
    cli("fix", "--no-model")
    answers("t", "q")
    assert "You wrote this last time" in cli("fix", "--no-model").out
    assert repository.git("log", "-1", "--format=%B", "HEAD^") == REASONED


def test_yes_takes_only_what_needs_no_author(repository, cli):
    repository.commit("Start", {".github/saywhy.yml": "rules: {ticket: true}\nignore: {patterns: [Start]}"})
    for message in ("Adding a cache for #4", "Adding a queue", "WIP: Add a lock for #5"):
        repository.commit(message)
    assert "Still flagged: 2 commits." in cli("fix", "--yes", "--no-model").out
    assert subjects(repository) == ["Start", "Add a cache for #4", "Adding a queue", "WIP: Add a lock for #5"]


def test_pushed_commits_are_left_out_refused_or_forced(repository, cli):
    repository.commit("Adding a cache")
    push(repository)
    assert "Every commit is pushed" in cli("fix", "-y", "--no-model").out
    repository.commit("Adding a queue")

    refused = cli("fix", "-y", "--no-model", "HEAD")
    assert (refused.status, "--force" in refused.err) == (2, True)
    assert subjects(repository) == ["Adding a cache", "Adding a queue"]
    assert "git push" not in cli("fix", "-y", "--no-model").out
    assert subjects(repository) == ["Adding a cache", "Add a queue"]
    assert "git push --force-with-lease" in cli("fix", "-y", "--no-model", "--force", "HEAD").out
    assert subjects(repository) == ["Add a cache", "Add a queue"]


def test_a_range_that_ends_before_head_keeps_what_follows(repository, cli):
    for subject in ("Adding a cache", "Adding a queue", "Adding a lock"):
        repository.commit(subject)
    cli("fix", "-y", "--no-model", "HEAD~2..HEAD~1")
    assert subjects(repository) == ["Adding a cache", "Add a queue", "Adding a lock"]


def test_one_revision_is_not_taken_for_all_that_came_before_it(repository, cli):
    repository.commit("Adding a cache")
    repository.commit("Adding a queue")
    assert "HEAD~1..HEAD" in cli("fix", "-y", "--no-model", "HEAD~1").err
    cli("fix", "-y", "--no-model", "HEAD~1^!")
    assert subjects(repository) == ["Add a cache", "Adding a queue"]


def test_a_branch_stays_on_top_of_an_unpushed_main(repository, cli):
    repository.commit("Adding a cache")
    repository.git("switch", "-c", "side")
    repository.commit("Adding a queue")
    repository.git("tag", "before")
    assert "Still on the old commits: before." in cli("fix", "-y", "--no-model").out
    assert subjects(repository) == ["Adding a cache", "Add a queue"]


def test_refuses_another_branch(repository, cli):
    repository.commit("Start")
    repository.git("switch", "-c", "side")
    repository.commit("Adding a cache")
    repository.git("switch", "main")
    assert "Switch to its branch" in cli("fix", "-y", "--no-model", "main..side").err


def test_a_fixup_still_finds_its_commit(repository, cli, answers):
    repository.commit("Adding a cache", {"a": "1"})
    repository.commit("Add a queue", {"b": "1"})
    repository.commit("fixup! Adding a cache", {"a": "2"})
    answers("t")
    cli("fix", "--no-model")
    repository.git("-c", "sequence.editor=true", "rebase", "-i", "--autosquash", "--root")
    assert subjects(repository) == ["Add a cache", "Add a queue"]


@pytest.mark.parametrize("storage", ["files", "reftable"])
def test_refuses_during_a_cherry_pick_however_refs_are_stored(repository, cli, storage):
    migrate = ["git", "refs", "migrate", "--ref-format=reftable"]
    if storage == "reftable" and subprocess.run(migrate, capture_output=True).returncode:
        pytest.skip("this git cannot migrate to reftable")
    repository.commit("Start", {"up.py": "1"})
    second = repository.commit("Adding a cap", {"up.py": "2"})
    repository.commit("Raising the cap", {"up.py": "3"})
    subprocess.run(["git", "cherry-pick", second], capture_output=True)
    assert "A cherry-pick is under way" in cli("fix", "--yes", "--no-model").err


def test_an_edit_keeps_an_issue_number_that_the_suggestion_moved_to_the_start_of_a_line(repository, cli, answers):
    repository.commit("Cap the retries of uploads at three, because #1978 showed that they never end")
    repository.git("config", "core.editor", "true")
    answers("e")
    cli("fix", "--no-model")
    assert repository.git("log", "-1", "--format=%b") == "#1978 showed that they never end."


def test_named_commits_take_the_given_message_or_open_the_editor(repository, cli, answers, editor):
    shas = [repository.commit(message, {"file": message}) for message in ("stuff", "things", REASONED)]
    answers("e")
    editor(REASONED.replace("three", "five"))
    assert cli("fix", "--commit", f"{shas[0][:7]}=Set a=b\n\n# kept", "--commit", shas[2]).status == 0
    assert subjects(repository) == ["Set a=b", "things", "Cap upload retries at five"]
    assert repository.git("log", "-1", "--format=%b", "HEAD~2") == "# kept"
