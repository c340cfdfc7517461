import pytest

from saywhy.core.rewrite.prose import paragraphs as parsed

REASON = "Workers hung for hours."


def paragraphs(*texts):
    return tuple(paragraph.sentences for paragraph in parsed(*texts))


@pytest.mark.parametrize(
    "markdown",
    [
        f"## Why\r\n\r\n<!-- Say why, so that\r\n\r\nwe can help. -->\r\n{REASON}\r\n",
        f"**Why?**\n{REASON}\n\n**Testing**\nRan it twice because it is slow.",
        f"**Motivation:** {REASON}\nCloses #4",
        f"Why\n---\n{REASON}\n---",
        f"{REASON}\n- [x] I added tests so that it stays fixed\n- [ ] Docs",
        f"### Checklist\n\n- Lint passes, to keep the code tidy\n\n### Context\n\n- {REASON}",
        f"Please explain the problem so that we can review it. Why is this needed?\n\n{REASON}",
        f"_Give the reason for this change here._\n\n> Quoted, because it is a hint.\n\n{REASON}",
        f"{REASON}\n\n```\nlog, because it failed\n```\n\n| a | b |\n|---|---|\n| so that it | works well |",
        f"{REASON}\n\nBy submitting this pull request, I confirm that it may be used under the licence.",
        f"<details><summary>Background</summary>\n\n{REASON} ![graph](https://example.com/g.png)\n\n</details>",
    ],
)
def test_only_the_authors_prose_is_left(markdown):
    assert paragraphs(markdown) == ((REASON,),)


def test_the_repositorys_template_is_known_however_it_is_wrapped():
    template = "Small changes merge **faster**, because they are\neasier to read.\n"
    text = f"Small changes merge faster, because they are easier to read.\n{REASON}"
    assert paragraphs(text, template) == ((REASON,),)


def test_sentences():
    assert paragraphs("It broke v1.2, e.g. Safari. Now it\nworks.\n\n上传一直失败了。现在已经修好了。") == (
        ("It broke v1.2, e.g. Safari.", "Now it works."),
        ("上传一直失败了。", "现在已经修好了。"),
    )
