import pytest

from tests.support.messages import ENFORCE, NO_WHY, REASON
from tests.support.standin import webhooks

STRICT = f"{ENFORCE}strictness: strict\n"
ACCEPTING = f"{STRICT}reason-in-description: true\n"
TEMPLATE = "We need this because uploads otherwise fail and users lose their work."


@pytest.mark.parametrize(("config", "conclusion"), [(STRICT, "failure"), (ACCEPTING, "success")])
def test_the_reason_counts_from_the_pull_request_to_the_default_branch(app, repo, config, conclusion):
    app.configure(config)
    app.pushed("topic", NO_WHY)
    assert repo.status(repo.branches["topic"])["state"] == conclusion
    pull = app.opened(repo.open_pull(branch="topic", body=REASON))
    assert (pull.check["conclusion"], app.queued(pull, NO_WHY)["conclusion"]) == (conclusion, conclusion)
    before = repo.branches["main"]
    landed = pull.merge("rebase")
    app.deliver("push", webhooks.push(repo, before=before))
    assert repo.status(landed.sha)["state"] == conclusion


@pytest.mark.parametrize(
    "body",
    [
        None,
        f"## Why\n\n{TEMPLATE}",
        "CI is red because the runner is flaky, which is unrelated to this change.",
        "## Why\n\nCI is red because the runner is flaky.",
        "This was done in order to follow best practices, so that the code is more robust.",
        "I opened this as a draft because I am on vacation next week.",
    ],
)
def test_padding_a_template_or_a_remark_is_no_reason(app, repo, body):
    app.configure(ACCEPTING)
    repo.files[".github/pull_request_template.md"] = f"## Why\n\n{TEMPLATE}\n"
    pull = app.opened(repo.open_pull([NO_WHY], body=body))
    assert pull.check["conclusion"] == "failure"
    assert "also give the reason in the pull request" in pull.reviews[0]["body"]


def test_editing_the_description_changes_the_verdict(app, repo):
    app.configure(ACCEPTING)
    pull = app.opened(repo.open_pull([NO_WHY]))
    for pull.body, conclusion in (REASON, "success"), ("", "failure"):
        assert app.changed(pull, "edited").check["conclusion"] == conclusion
