"""Replay one history through the App, the Action and `saywhy check RANGE`, and compare their verdicts."""

import json

import pytest

from tests.support.messages import GOOD, NO_WHY, REASON, UNTIDY, VAGUE
from tests.support.standin import webhooks

CONFIG = ".github/saywhy.yml"
MESSAGES = [GOOD, VAGUE, NO_WHY, UNTIDY, f"fixup! {GOOD}", f"WIP: {GOOD}", f'Revert "{NO_WHY}"']


class Replay:
    """One git repository that is both the Action's checkout and the stand-in's history."""

    def __init__(self, app, repository, cli, monkeypatch, folder):
        self.app, self.repo, self.git, self._cli, self._monkeypatch = app, app.repo, repository, cli, monkeypatch
        self._event = folder / "event.json"
        self._files = 0
        app.scorer = app.scorer.model  # the CLI uses the shipped thresholds
        repository.git("remote", "add", "origin", repository.path.as_uri())
        monkeypatch.setenv("GITHUB_API_URL", app.hub.url)
        monkeypatch.setenv("GITHUB_TOKEN", app.hub.personal_token)

    def start(self, config=""):
        self.app.configure(f"mode: enforce\n{config}")
        self.git.commit("Add the config", {CONFIG: self.repo.files[CONFIG]})

    def commit(self, branch, *messages, files=None):
        """Add commits to a branch, which starts from main if it is new, and return where the branch was."""
        before = self.git.git("for-each-ref", "--format=%(objectname)", f"refs/heads/{branch}") or None
        self.git.git("switch", *([branch] if before else ["-c", branch, "main"]))
        for message in messages:
            self._files += 1
            self.git.commit(message, files or {f"src/part{self._files}.py": f"RETRIES = {self._files}\n"})
        self.repo.load_git(self.git.path)
        return before

    def queue(self, pull, message):
        branch = f"gh-readonly-queue/{pull.base}/pr-{pull.number}-{self.repo.branches[pull.base]}"
        self.git.git("branch", branch, pull.base)
        base = self.commit(branch, message)
        group = {"head_sha": self.repo.branches[branch], "base_sha": base, "head_ref": f"refs/heads/{branch}"}
        return webhooks.about(self.repo, action="checks_requested", merge_group=group)

    def check(self, *arguments):
        self.result = self._cli("check", "--format=json", *arguments)
        assert self.result.status in (0, 1), self.result.err
        self.records = [json.loads(line) for line in self.result.out.splitlines()]
        return [(record["sha"] or "", record["verdict"], record["findings"]) for record in self.records]

    def by_action(self, payload):
        self._event.write_text(json.dumps(payload))
        return self.check("--event", self._event)

    def by_both(self, event, payload):
        """Return the outcomes, on which the two must agree. The App stores none for an event that it skips."""
        earlier = {row.subject for row in self.app.rows("verdicts")}
        self.app.deliver(event, payload)
        rows = sorted((row for row in self.app.rows("verdicts") if row.subject not in earlier), key=lambda row: row.id)
        self.verdicts = self.by_action(payload)
        is_skipped = all(outcome == "skipped" for _, outcome, _ in self.verdicts)
        assert [(row.sha, row.outcome, row.findings) for row in rows] == self.verdicts or (is_skipped and not rows)
        return [outcome for _, outcome, _ in self.verdicts]


@pytest.fixture
def replay(app, repository, cli, monkeypatch, tmp_path):
    return Replay(app, repository, cli, monkeypatch, tmp_path)


@pytest.mark.parametrize(("branch", "fixup"), [("topic", "skipped"), ("release", "flagged"), ("main", "flagged")])
def test_a_push(replay, branch, fixup):
    replay.start()
    replay.repo.protected.add("release")
    before = replay.commit(branch, *MESSAGES)
    outcomes = replay.by_both("push", webhooks.push(replay.repo, branch, before))
    assert (outcomes[:2], outcomes[4]) == (["pass", "flagged"], fixup)


@pytest.mark.parametrize("config", ["ignore: {branches: topic}", "merge: {method: squash}"])
def test_a_push_that_is_not_judged(replay, config):
    replay.start(config)
    replay.commit("topic", VAGUE)
    assert replay.by_both("push", webhooks.push(replay.repo, "topic")) == ["skipped"]


@pytest.mark.parametrize("how", ["merge", "rebase"])
def test_a_push_that_takes_in_the_default_branch(replay, how):
    replay.start()
    replay.commit("topic", GOOD)
    replay.commit("main", VAGUE)
    before = replay.commit("topic")
    replay.git.git(how, "main")
    replay.commit("topic")
    outcomes = replay.by_both("push", webhooks.push(replay.repo, "topic", before, forced=how == "rebase"))
    assert outcomes == ["skipped" if how == "merge" else "pass"]


@pytest.mark.parametrize(("draft", "fixup"), [(True, "skipped"), (False, "flagged")])
def test_a_pull_request(replay, draft, fixup):
    replay.start()
    replay.commit("topic", *MESSAGES)
    pull = replay.repo.open_pull(branch="topic", body=REASON, draft=draft)
    assert replay.by_both("pull_request", webhooks.pull_request(pull))[4] == fixup
    assert all(
        record["suggestion"] in pull.check["output"]["text"] for record in replay.records if record["suggestion"]
    )


@pytest.mark.parametrize(
    ("base", "labels", "outcome"),
    [("release", [], "skipped"), ("main", ["Trivial"], "skipped"), ("main", [], "flagged")],
)
def test_a_pull_request_and_then_its_merge_group(replay, base, labels, outcome):
    replay.start("ignore: {branches: release, labels: trivial}")
    replay.commit(base)
    replay.commit("topic", VAGUE)
    pull = replay.repo.open_pull(branch="topic", base=base, labels=labels)
    assert replay.by_both("pull_request", webhooks.pull_request(pull)) == [outcome]
    assert replay.by_both("merge_group", replay.queue(pull, f"{VAGUE} (#1)")) == [outcome]


@pytest.mark.parametrize(("base", "outcome"), [("release", "skipped"), ("main", "flagged")])
def test_the_action_says_when_it_may_not_read_a_queued_pull_request(replay, base, outcome):
    replay.start("ignore: {branches: release, labels: trivial}")
    replay.commit(base)
    group = replay.queue(replay.repo.open_pull(base=base, labels=["trivial"]), VAGUE)
    replay.app.hub.fail(403, "/pulls/")
    assert replay.by_action(group)[0][1] == outcome
    assert ("pull-requests: read" in replay.result.err) == (outcome == "flagged")


@pytest.mark.parametrize("has_token", [True, False])
def test_a_repository_that_squashes_with_the_description_as_the_body(replay, monkeypatch, has_token):
    replay.start("strictness: strict")
    for number in range(1, 6):
        replay.commit("main", f"Add part {number} (#{number})\n\nPart {number} was missing.")
        landed = {"state": "closed", "merge_commit_sha": replay.repo.branches["main"]}
        replay.repo.open_pull(title=f"Add part {number}", body=f"Part {number} was missing.", **landed)
    replay.commit("topic", "wip", "more")
    if not has_token:
        monkeypatch.delenv("GITHUB_TOKEN")
    pull = replay.repo.open_pull(branch="topic", title=NO_WHY, body=REASON)
    assert replay.by_both("pull_request", webhooks.pull_request(pull)) == ["pass"]
    assert "the description as its body" in replay.app.summary(pull)
    assert "the description as its body" in replay.result.err


def test_a_range_the_action_and_the_app_read_the_same_changes(replay):
    replay.start()
    code = "".join(f"def handler_{number}():\n    return {number}\n" for number in range(3000))
    replay.commit("main", GOOD, files={"auth.py": "reply = get(url, verify=True)\n", "big.py": code, "old.md": GOOD})
    history = {
        "docs: fix typo in README": {"auth.py": "reply = get(url, verify=False)\n"},
        "Fix typo": {"big.py": None},
        "Add the logo": {"logo ä.png": "\0PNG"},
        "Rename the notes": {"old.md": None, "new.md": GOOD},
        "Fix the parser in lexer.py": {"cache.py": "SIZE = 1\r\n"},
        NO_WHY: {"README.md": "Uploads are retried.\n"},
    }
    for message, files in history.items():
        replay.commit("topic", message, files=files)
    replay.by_both("pull_request", webhooks.pull_request(replay.repo.open_pull(branch="topic")))
    assert replay.check("main..topic") == replay.verdicts
    mismatched = [any(finding["rule"] == "match" for finding in findings) for _, _, findings in replay.verdicts]
    assert mismatched == [True, True, False, False, True, False]


@pytest.mark.parametrize(("path", "outcome"), [("README.md", "pass"), ("auth.py", "flagged")])
def test_a_squash_is_compared_with_the_whole_diff(replay, path, outcome):
    replay.start("merge: {method: squash, squash-message: blank}")
    replay.commit("topic", "wip", files={path: "reply = get(url, verify=False)\n"})
    replay.commit("topic", "more", files={"docs/uploads.md": "Uploads are retried.\n"})
    pull = replay.repo.open_pull(branch="topic", title="docs: describe how uploads are retried")
    assert replay.by_both("pull_request", webhooks.pull_request(pull)) == [outcome]


def test_commits_that_have_landed_get_no_suggestion(replay):
    replay.start()
    replay.repo.protected.add("develop")
    replay.commit("develop", UNTIDY)
    assert replay.by_both("pull_request", webhooks.pull_request(replay.repo.open_pull(branch="develop"))) == ["flagged"]
    assert (replay.records[0]["suggestion"], "do not reword" in replay.result.err) == (None, True)
