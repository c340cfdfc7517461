import pytest

from tests.support.messages import ENFORCE, GOOD, VAGUE
from tests.support.standin import changed, webhooks


@pytest.mark.parametrize("path", [".github/saywhy.yml", ".github/saywhy.yaml"])
@pytest.mark.parametrize("data", [ENFORCE.encode(), b"\xef\xbb\xbfmode: enforce\r\n", ENFORCE.encode("utf-16")])
def test_either_name_is_read_and_named(app, repo, path, data):
    repo.files[path] = data
    for _ in ("fetched", "cached"):
        pull = app.opened(repo.open_pull([VAGUE]))
        assert pull.check["conclusion"] == "failure"
        assert f"Config: `{path}`" in app.summary(pull)


def test_the_organisations_config_serves_until_the_repository_has_its_own(app, repo):
    defaults = app.hub.repository("acme/.github")
    pull = app.opened(repo.open_pull([VAGUE]))
    assert "Config: the defaults" in app.summary(pull)

    for home, text, conclusion in [(defaults, ENFORCE, "failure"), (repo, "", "neutral")]:
        before = home.branches["main"]
        home.files[".github/saywhy.yml"] = text
        home.commit(GOOD, files=[changed(".github/saywhy.yml")])
        app.deliver("push", webhooks.push(home, before=before))
        assert app.changed(pull, "edited").check["conclusion"] == conclusion
        assert ("acme/.github:" in app.summary(pull)) == (home is defaults)


def test_a_push_that_leaves_the_config_alone_keeps_the_cache(app, repo):
    app.pushed("main", GOOD)
    app.hub.calls.clear()
    app.pushed("main", GOOD)
    assert not [call for call in app.hub.calls if "/contents/" in call.path]


@pytest.mark.parametrize(("mode", "conclusion"), [("advise", "neutral"), ("enforce", "failure")])
def test_a_wrong_config_gives_its_report_and_a_rerun_reads_it_again(app, repo, mode, conclusion):
    app.configure(f"mode: {mode}\nstrictnes: strict\n")
    pull = app.opened(repo.open_pull([GOOD]))
    assert pull.check["conclusion"] == conclusion
    assert all(part in app.summary(pull) for part in (".github/saywhy.yml", "'strictnes'", "'strictness'"))
    (commit,) = app.pushed("main", GOOD)
    assert repo.status(commit.sha)["state"] == "error"
    app.configure(f"mode: {mode}\n")
    app.press(pull, "rerun")
    assert pull.check["conclusion"] == "success"


@pytest.mark.parametrize("size", [70_000, 2_000_000])
def test_a_huge_config_is_refused(app, repo, size):
    app.configure("#" * size)
    assert "over the limit" in app.summary(app.opened(repo.open_pull([GOOD])))


@pytest.mark.parametrize(
    ("details", "conclusion"),
    [
        ({"labels": ["bug", "Skip-Saywhy"]}, "skipped"),
        ({"branch": "sync/upstream"}, "skipped"),
        ({"branch": "sync/upstream", "fork": True}, "failure"),
        ({"base": "sync/upstream"}, "skipped"),
        ({"author": "importer"}, "success"),
        ({"labels": ["bug"]}, "failure"),
    ],
)
def test_ignore_lists(app, repo, details, conclusion):
    app.configure(f"{ENFORCE}ignore:\n  labels: [skip-saywhy]\n  branches: [sync/*]\n  authors: [importer]\n")
    repo.branches["sync/upstream"] = repo.branches["main"]
    pull = app.opened(repo.open_pull([VAGUE], **details))
    assert (pull.check["conclusion"], bool(pull.reviews)) == (conclusion, conclusion == "failure")


def test_adding_an_ignored_label_clears_the_check_the_review_and_the_statuses(app, repo):
    app.configure(f"{ENFORCE}ignore:\n  labels: [skip]\n")
    app.pushed("topic", VAGUE)
    pull = app.opened(repo.open_pull(branch="topic"))
    pull.labels.append("skip")
    app.changed(pull, "labeled")
    assert (pull.check["conclusion"], repo.status(pull.head)["state"]) == ("skipped", "success")
    assert "Nothing to do" in pull.reviews[0]["body"]


def test_a_repository_that_takes_over_a_name_does_not_get_the_old_ones_config(app, repo):
    app.configure(ENFORCE)
    app.opened(repo.open_pull([VAGUE]))
    repo.rename("acme/old-widgets")
    successor = app.hub.repository("acme/widgets")
    assert app.opened(successor.open_pull([VAGUE])).check["conclusion"] == "neutral"


@pytest.mark.parametrize("private", [True, False])
def test_a_private_repositorys_wrong_config_is_not_quoted_elsewhere(app, repo, private):
    defaults = app.hub.repository("acme/.github")
    defaults.details["private"] = private
    defaults.files[".github/saywhy.yml"] = "project-nightjar: true"
    summary = app.summary(app.opened(repo.open_pull([GOOD])))
    assert ("acme/.github" in summary, "nightjar" in summary) == (True, not private)


def test_extends_lays_the_repositorys_file_over_the_organisations(app, repo):
    app.hub.repository("acme/.github").files[".github/saywhy.yml"] = f"{ENFORCE}strictness: strict\n"
    app.configure("extends: Acme/.github\nstrictness: lenient\n")
    pull = app.opened(repo.open_pull([VAGUE]))
    assert pull.check["conclusion"] == "failure"
    assert all(part in app.summary(pull) for part in ("extending acme/.github:", "`lenient`"))


@pytest.mark.parametrize(("name", "cause"), [("other/.github", "only the owner's"), (".github", "not installed")])
def test_what_cannot_be_extended_is_reported_and_not_replaced_by_the_defaults(app, repo, name, cause):
    app.hub.repository("other/.github").files[".github/saywhy.yml"] = ""
    app.hub.repository("acme/.github", installation=2).files[".github/saywhy.yml"] = ""
    app.configure(f"extends: {name}\n{ENFORCE}")
    pull = app.opened(repo.open_pull([GOOD]))
    assert (pull.check["conclusion"], cause in app.summary(pull)) == ("failure", True)


@pytest.mark.parametrize(
    ("shared", "own", "is_quoted"), [(True, False, False), (True, True, True), (False, False, True)]
)
def test_a_public_report_quotes_no_private_setting(app, repo, shared, own, is_quoted):
    defaults = app.hub.repository("acme/.github")
    defaults.details["private"], repo.details["private"] = shared, own
    settings = "guidelines: https://wiki.example/nightjar\nrules: {conventional: [nightjar]}"
    defaults.files[".github/saywhy.yml"] = ENFORCE + settings
    app.configure("extends: .github")
    pull = app.opened(repo.open_pull([GOOD]))
    assert pull.check["conclusion"] == "failure"
    assert ("nightjar" in f"{pull.check}{pull.reviews}") == is_quoted
    assert ("(<https://wiki.example/nightjar>)" in pull.reviews[0]["body"]) == is_quoted
