import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from saywhy.render import markdown

PIECES = [
    *["`", "```", "````", "~~~", "|", "\\", "\n", "\r", "\t", " ", "    ", "*", "_", "#", "- ", "1. ", "> ", "="],
    *[
        "@octocat",
        "#12",
        "GH-3",
        "https://example.com",
        "www.example.com",
        "[a](b)",
        "![a](b)",
        "<b>",
        "<!--",
        "&#64;x",
    ],
    *["</details>", "\x00", "\x1b[2J", "\u202e", "\u2028", "\ud800", "é", "修", "🎉", ":tada:", "$x$", "word"],
]
hostile = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def kinds(tokens):
    return [token.type for token in tokens]


@given(hostile)
def test_a_fence_holds_everything(text):
    assert kinds(parser.parse(f"{markdown.fence(text)}\n\nafter")) == [
        *["fence", "paragraph_open", "inline", "paragraph_close"]
    ]


@given(hostile)
def test_a_code_span_holds_everything(text):
    _, inline, _ = parser.parse(f"a {markdown.code(text)} b")
    assert kinds(inline.children) == ["text", "code_inline", "text"]


@given(hostile, hostile)
def test_a_row_keeps_its_cells(first, second):
    table = f"|a|b|c|\n|-|-|-|\n| {markdown.cell(first)} | {markdown.plain(second)} | end |"
    code, prose, end = [token for token in parser.parse(table) if token.type == "inline"][3:]
    assert kinds(code.children) == ["code_inline"]
    assert set(kinds(prose.children)) <= {"text"}
    assert end.content == "end"


@given(hostile.filter(str.strip))
def test_plain_text_is_one_paragraph_that_links_nowhere(text):
    opening, inline, _ = parser.parse(markdown.plain(text))
    assert opening.type == "paragraph_open"
    assert kinds(inline.children) == ["text"]
    assert not re.search(r"(?i)@\w|#\d|\bgh-\d|://|\bwww\.", inline.children[0].content)
    markdown.plain(text).encode()


@pytest.mark.parametrize("quote", [markdown.code, markdown.cell, markdown.plain])
def test_long_text_is_cut(quote):
    assert len(quote("é" * 10_000, 50)) <= 52


def test_ordinary_text_reads_as_it_was_written():
    text = 'Write "Fix", not "Fixing" (see C# and 1.5).'
    assert parser.parse(markdown.plain(text))[1].children[0].content == text
    assert markdown.fence("Fix it\r\n\r\n\t# why") == "```text\nFix it\n\n\t# why\n```"
