import threading

import pytest

from saywhy.github.repository import Repository
from tests.support.messages import GOOD, NO_WHY, REASON, VAGUE
from tests.support.standin import changed, webhooks
from worker.steps import diffs, verdict_cache
from worker.steps.diff_cache import DiffCache

TYPO = "docs: fix typo in README"
TLS_OFF = changed("src/auth.py", "@@ -1 +1 @@\n-reply = get(url, verify=True)\n+reply = get(url, verify=False)")


def diffs_read(app):
    """The commits whose diffs were requested since the last call."""
    shas = [call.path.rpartition("/commits/")[2] for call in app.hub.calls]
    app.hub.calls.clear()
    return sorted(sha for sha in shas if sha in app.repo.commits)


def shas(commits):
    return sorted(commit.sha for commit in commits)


def test_a_diff_is_read_once_from_the_push_to_the_merge(app, repo):
    commits = app.pushed("topic", GOOD, VAGUE)
    pull = app.opened(repo.open_pull(branch="topic"))
    commits += pull.push(GOOD)
    app.changed(pull, "synchronize")
    pull.body = "Uploads stalled."
    app.changed(pull, "edited")
    app.queued(pull)
    before = repo.branches["main"]
    pull.merge()
    app.deliver("push", webhooks.push(repo, before=before))
    assert diffs_read(app) == shas(commits)


@pytest.fixture
def separate_workers(monkeypatch):
    """Each job runs as if in a process that has read no diff yet."""
    monkeypatch.setattr(diffs, "_recent", DiffCache(0))


def test_one_job_reads_a_diff_once_even_if_the_cache_has_no_room(app, repo, separate_workers):
    pull = app.opened(repo.open_pull([VAGUE]))
    diffs_read(app)
    app.comment(pull, f"/saywhy reword {pull.head}\n{GOOD}")
    assert diffs_read(app) == [pull.head]


def test_another_worker_reads_only_the_new_commits(app, repo, separate_workers):
    pull = app.opened(repo.open_pull([GOOD, VAGUE, GOOD]))
    shown = pull.check["output"]
    diffs_read(app)
    app.changed(pull, "labeled")
    assert (diffs_read(app), pull.check["output"]) == ([], shown)
    repo.branches[pull.branch] = pull.commits[1].sha
    reworded = pull.push(NO_WHY)
    app.changed(pull, "synchronize")
    assert diffs_read(app) == shas(reworded)


def test_a_pull_request_reuses_the_verdicts_of_its_push_except_on_unfinished_work(app, repo, separate_workers):
    _, unfinished = app.pushed("topic", GOOD, f"WIP: {GOOD}")
    diffs_read(app)
    pull = app.opened(repo.open_pull(branch="topic"))
    assert (diffs_read(app), pull.check["output"]["title"][:6]) == ([unfinished.sha], "1 of 2")


def test_a_cached_verdict_ends_with_the_config_and_its_suggestion_with_the_description(app, repo, separate_workers):
    app.configure("strictness: lenient")
    pull = app.opened(repo.open_pull([NO_WHY]))
    assert pull.check["conclusion"] == "success"
    app.configure("strictness: strict")
    app.press(pull, "rerun")
    assert pull.check["conclusion"] == "neutral"
    pull.body = REASON
    assert REASON in " ".join(app.changed(pull, "edited").reviews[0]["body"].split())


def test_a_cached_verdict_ends_with_the_code_that_reached_it(app, repo, separate_workers, monkeypatch, tmp_path):
    pull = app.opened(repo.open_pull([GOOD]))
    (rule := tmp_path / "code" / "rules" / "rule.py").parent.mkdir(parents=True)
    read = []
    for source in ("LIMIT = 72", "LIMIT = 72", "LIMIT = 50"):
        rule.write_text(source)
        monkeypatch.setattr(verdict_cache, "_CODE", verdict_cache.source_digest(tmp_path / "code"))
        diffs_read(app)
        app.press(pull, "rerun")
        read.append(len(diffs_read(app)))
    assert read == [1, 0, 1]


@pytest.mark.parametrize("status", [None, 422])
def test_without_the_diff_there_is_no_match_finding(app, repo, status):
    app.hub.fail(status, "/commits/[0-9a-f]+$", times=10 if status else 0)
    pull = app.opened(repo.open_pull([TYPO], files=[TLS_OFF]))
    assert ("auth.py" in app.summary(pull)) == (status is None)


def test_ten_diffs_are_requested_at_the_same_time(app, repo, monkeypatch):
    together, read = threading.Barrier(10, timeout=60), Repository.commit_files

    def wait_for_the_others(*arguments):
        together.wait()
        return read(*arguments)

    monkeypatch.setattr(Repository, "commit_files", wait_for_the_others)
    assert app.opened(repo.open_pull([GOOD] * 10)).check["conclusion"] == "success"


def test_past_the_cap_the_text_is_judged_and_the_check_says_so(app, repo, monkeypatch):
    monkeypatch.setattr(diffs, "MAX_DIFFS", 2)
    pull = app.opened(repo.open_pull([VAGUE] * 13))
    assert diffs_read(app) == shas(pull.commits[-2:])
    assert "diffs of 11 commits were not read" in app.summary(pull)
    assert pull.check["output"]["title"].startswith("13 of 13")
    app.changed(pull, "edited")
    assert diffs_read(app) == []


def test_a_diff_that_github_cannot_make_costs_only_that_commit_its_diff(app, repo):
    pull = repo.open_pull([GOOD, GOOD])
    app.hub.fail(422, f"/commits/{pull.head}$", times=10)
    app.deliver("push", webhooks.push(repo, pull.branch))
    assert app.summary(pull).count("(diff not read)") == 1
    assert ["not read" in repo.status(commit.sha)["description"] for commit in pull.commits] == [False, True]


def test_a_retry_reads_only_the_diff_that_failed(app, repo):
    pull = repo.open_pull([GOOD, GOOD])
    app.hub.fail(502, f"/commits/{pull.head}$")
    assert "not read" not in app.summary(app.opened(pull))
    assert diffs_read(app) == sorted([*shas(pull.commits), pull.head])


@pytest.mark.parametrize(("last", "conclusion"), [("docs/z.md", "success"), ("z.py", "neutral")])
def test_every_page_of_a_commits_files_counts(app, repo, last, conclusion):
    files = [*(changed(f"docs/{n}.md") for n in range(300)), changed(last, patch=None) | {"additions": 90_000}]
    pull = app.opened(repo.open_pull(["docs: describe the retry limit, which users kept asking about"], files=files))
    assert "not read" not in app.summary(pull)
    assert pull.check["conclusion"] == conclusion


def test_a_list_of_files_that_github_cuts_short_is_not_used(app, repo):
    pull = app.opened(repo.open_pull([GOOD], files=[changed(f"docs/{n}.md", None) for n in range(3001)]))
    assert "was not read" in app.summary(pull)


def test_no_line_of_a_diff_is_stored_or_logged(app, repo, caplog, tmp_path):
    caplog.set_level("INFO")
    patch = '@@ -1,2 +1,2 @@\n # context-7c1e\n-KEY = "removed-7c1e"\n+KEY = "added-7c1e"'
    pull = app.opened(repo.open_pull([VAGUE, GOOD, "docs: fix a typo"], files=[changed("src/auth.py", patch)]))
    app.comment(pull, "/saywhy accept")
    stored = b"".join(path.read_bytes() for path in (tmp_path / "data").rglob("*") if path.is_file())
    assert b"docs: fix a typo" in stored
    assert b"-7c1e" not in stored + caplog.text.encode()
