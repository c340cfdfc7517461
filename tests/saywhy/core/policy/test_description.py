import pytest

from saywhy.core.policy.description import find_template, squash_body

TEMPLATE = "\ufeff## Why\r\n<!-- Say why. -->\r\nKeep it small.\r\n\r\n- [ ] I ran it\r\n```\r\n```\r\nFixes #"
LONG = "word " * 30 + "end"


def test_the_template_is_not_the_authors_text():
    assert squash_body(TEMPLATE.replace("[ ]", "[x]").replace("```\r\n", ""), TEMPLATE) == ""
    filled = "## Why\nRetries never ended.\n\n- [X]  I ran it\n\n```\nlog\n```\nFixes #12"
    assert squash_body(filled, TEMPLATE) == "Retries never ended.\n\n```\nlog\n```\nFixes #12"


def test_prose_is_wrapped_as_github_wraps_it():
    body = squash_body(f"{LONG}\r\n\r\n- {LONG}", "")
    assert (max(map(len, body.split("\n"))), body.split()) == (71, f"{LONG} - {LONG}".split())


@pytest.mark.parametrize("text", [f"```\n{LONG}\n```", f"a\n\n    {LONG}", "x" * 90, f"Co-authored-by: {LONG} <a@b.c>"])
def test_code_and_trailers_are_not_wrapped(text):
    assert squash_body(text, "") == text


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"PULL_REQUEST_TEMPLATE.md": "a"}, "a"),
        ({".github/Pull_Request_Template.txt": "a"}, "a"),
        ({"docs/PULL_REQUEST_TEMPLATE/bug.md": "a", "docs/PULL_REQUEST_TEMPLATE/feature.md": "b"}, "a\n\nb"),
        ({".github/ISSUE_TEMPLATE.md": "a"}, ""),
    ],
)
def test_finding_the_template(files, expected):
    def paths_in(folder):
        return sorted({"/".join(path.split("/")[: folder.count("/") + 2]) for path in files if path.startswith(folder)})

    assert find_template(files.get, paths_in) == expected
