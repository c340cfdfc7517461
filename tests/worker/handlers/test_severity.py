from tests.support.messages import ENFORCE, GOOD, UNTIDY, VAGUE

ONLY_FORM_BLOCKS = f"{ENFORCE}\nseverity: {{default: warning, verb-form: error}}"


def test_a_warning_is_advice_even_where_the_config_enforces(app, repo):
    app.configure(ONLY_FORM_BLOCKS)
    pull = app.opened(repo.open_pull([VAGUE, GOOD]))
    assert pull.check["conclusion"] == "neutral"
    assert "does not block the merge" in pull.reviews[0]["body"]


def test_only_errors_are_counted_as_blocking(app, repo):
    app.configure(ONLY_FORM_BLOCKS)
    pull = app.opened(repo.open_pull([VAGUE, UNTIDY]))
    assert (pull.check["conclusion"], pull.check["output"]["title"]) == ("failure", "1 of 2 commit messages needs work")
    assert "1 of 2 commit messages needs" in pull.reviews[0]["body"]
    assert "Optional: " in pull.reviews[0]["body"]
