from tests.support.messages import ENFORCE, GOOD, UNTIDY

CONFIG = f"{ENFORCE}\nrules: {{full-stop: true, signoff: true}}\nmerge: {{check-title: true, method: commits}}"
SIGNED = "\n\nSigned-off-by: Ada <ada@example.com>"
TITLE = "Cap upload retries"


def test_the_title_is_checked_beside_the_commits_until_it_is_edited(app, repo):
    app.configure(CONFIG)
    pull = app.opened(repo.open_pull([GOOD + SIGNED], title=f"{TITLE}."))
    assert (pull.check["conclusion"], pull.check["output"]["title"]) == (
        "failure",
        "The pull request's title needs work",
    )
    assert "#### Pull request title" in pull.reviews[0]["body"]
    assert f"\n{TITLE}\n" in pull.reviews[0]["body"]
    pull.title = TITLE
    app.changed(pull, "edited")
    assert pull.check["conclusion"] == "success"


def test_a_maintainer_can_accept_a_title_with_the_commits(app, repo):
    app.configure(CONFIG)
    pull = app.opened(repo.open_pull([UNTIDY, GOOD + SIGNED], title=f"{TITLE}."))
    assert pull.check["output"]["title"] == "The pull request's title and 1 of 2 commit messages need work"
    app.comment(pull, "/saywhy accept")
    assert pull.check["conclusion"] == "success"


def test_the_title_is_left_alone_by_default(app, repo):
    app.configure(CONFIG.replace("check-title: true, ", ""))
    assert app.opened(repo.open_pull([GOOD + SIGNED], title=f"{TITLE}.")).check["conclusion"] == "success"
