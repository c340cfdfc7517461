import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from saywhy.core.message import parse
from saywhy.core.model_input import MAX_CHARACTERS, model_input

SUBJECT = "fix(cache): Expire entries by age"
BODY = "Stale prices stayed on the checkout page for hours, since nothing evicted an entry that was still being read."
MESSAGE = f"{SUBJECT}\n\n{BODY}"


def text(message):
    return model_input(parse(message))


def test_subject_and_body_are_kept_apart():
    assert text(MESSAGE) == f"{SUBJECT} | {BODY}"
    assert text(SUBJECT) == SUBJECT


@pytest.mark.parametrize("start", [SUBJECT, MESSAGE])
@pytest.mark.parametrize(
    "addition",
    [
        "Signed-off-by: A. Developer <dev@example.com>\nChange-Id: I0123abcd",
        "Closes #41",
        "🤖 Generated with [Some Tool](https://example.com/tool)\n\nCo-Authored-By: Tool <tool@example.com>",
        "Generated with Some Tool",
        "git-svn-id: svn+ssh://example.com/trunk@12 0123-4567",
        "[skip ci]",
        "https://example.com/a/very/long/path?because=it+crashed",
        "More info: https://example.com/notes",
        "<!-- Say why this change is needed,\nso that reviewers understand. -->",
        "```\nit failed because the disk was full\n```",
        'Traceback (most recent call last):\n  File "a.py", line 3, in <module>\n    run()\nKeyError: 7',
        "java.lang.NullPointerException: no cart\n\tat shop.Cart.total(Cart.java:12)\n\t... 4 more",
        "TypeError: x is undefined\n    at total (/app/cart.js:3:9)\n    at /app/main.js:1:1",
        "2024-05-01 12:00:03 ERROR the request timed out\n[WARN] trying again",
        "src/cart.c:12:5: error: expected ';'\n   12 | int x\n      |      ^",
    ],
)
def test_bookkeeping_and_logs_change_nothing(start, addition):
    assert text(f"{start}\n\n{addition}\n") == text(start)


@pytest.mark.parametrize(
    "prose",
    [
        "KeyError: raised whenever the cart was empty",
        "Created by the installer, the file was never removed.",
        "Generated with the wrong flags, the client crashed",
        "at least two workers raced for the lock",
        "``` opens a fence that never closes",
        "Root-cause: the lock was taken twice",
    ],
)
def test_prose_that_resembles_them_is_kept(prose):
    assert text(f"{SUBJECT}\n\n{prose}") == f"{SUBJECT} | {prose}"


def test_prose_after_a_log_is_kept():
    assert text(f"{SUBJECT}\n\n[ERROR] no cart\n  while paying\n{BODY}") == text(MESSAGE)


def test_a_link_keeps_its_words():
    assert text("Follow [the new spec](https://example.com/spec) (https://example.com)") == "Follow the new spec"


@pytest.mark.parametrize("width", [20, 50, 72])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_wrapping_changes_nothing(width, newline):
    assert text(newline.join([SUBJECT, "", *textwrap.wrap(BODY, width)])) == text(MESSAGE)


def test_wrapping_changes_nothing_in_a_script_without_spaces():
    assert text("修复缓存\n\n旧的价格一直\n留在页面上") == text("修复缓存\n\n旧的价格一直留在页面上")


def test_the_case_of_a_prefix_and_the_suffix_change_nothing():
    assert text("FIX(Cache): Expire entries by age (#123)") == SUBJECT


@pytest.mark.parametrize("emoji", ["🚀 ", "⬆️ ", ":memo: "])
def test_a_leading_emoji_changes_nothing(emoji):
    assert text(emoji + SUBJECT) == SUBJECT


def test_a_long_body_keeps_its_head_and_its_tail():
    result = text(f"{SUBJECT}\n\n" + "- rename a field\n" * 5000 + BODY)
    assert result.startswith(SUBJECT)
    assert result.endswith(BODY)
    assert len(result) <= MAX_CHARACTERS + 1


@given(st.text())
def test_any_text_gives_one_line(message):
    assert "\n" not in text(message)
