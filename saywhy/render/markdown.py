"""Escape untrusted text for GitHub's Markdown, so that it cannot mention anyone, link or break the layout."""

import re

# This matches control characters, line separators, direction overrides and lone surrogates.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_BACKTICKS = re.compile("`+")
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$]|^[-+=#]|:(?=[\w+-]{1,60}:)")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")
# This matches where GitHub would turn plain text into a mention, a reference or a link.
_LINK_START = re.compile(r"(?i)(@|#(?=\d)|\bgh-(?=\d)|:(?=//)|\bwww(?=\.))")


def code(text: str, limit: int = 200) -> str:
    """Return the text as a code span on one line."""
    text = shorten(_one_line(text), limit) or " "
    ticks = "`" * (_longest_backticks(text) + 1)
    padding = " " if "`" in text else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def cell(text: str, limit: int = 200) -> str:
    """Return the text as a code span for a table cell, where a pipe would end the cell even inside code."""
    return code(text, limit).replace("|", "\\|")


def plain(text: str, limit: int = 500) -> str:
    """Return the text escaped and on one line, for a paragraph or a table cell."""
    unlinked = _LINK_START.sub("\\1\u200b", shorten(_one_line(text), limit))
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", unlinked))


def fence(text: str, language: str = "text") -> str:
    """Return the text as a code block, which must be placed at the start of a line with no indentation."""
    ticks = "`" * max(3, _longest_backticks(text) + 1)
    return f"{ticks}{language}\n{_printable(text)}\n{ticks}"


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(filter(None, parts))


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _printable(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def _one_line(text: str) -> str:
    return _printable(" ".join(text.split()))


def _longest_backticks(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text)), default=0)
