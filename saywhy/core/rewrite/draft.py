"""A suggested message while it is being put together."""

import re
import textwrap
from typing import NamedTuple

from saywhy.core.message import Message, is_trailer, parse
from saywhy.core.placeholders import PLACEHOLDER
from saywhy.core.verdict import Suggestion
from saywhy.core.width import columns

_TOKEN = re.compile(r"[A-Za-z][\w-]{0,40}: \S")


class Draft(NamedTuple):
    subject: str
    body: str
    trailers: str
    suffix: str
    open_rules: frozenset[str] = frozenset()
    """The rules that its placeholders stand for."""
    sources: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, (self.subject + self.suffix, self.body, self.trailers)))

    @property
    def message(self) -> Message:
        return parse(self.text)

    def with_paragraph(self, paragraph: str, *, first: bool = False) -> "Draft":
        parts = (paragraph, self.body) if first else (self.body, paragraph)
        return self._replace(body="\n\n".join(filter(None, parts)))

    def leaving_open(self, rule: str) -> "Draft":
        return self._replace(open_rules=self.open_rules | {rule})

    def crediting(self, source: str) -> "Draft":
        return self._replace(sources=tuple(dict.fromkeys((*self.sources, source))))

    def as_suggestion(self) -> Suggestion:
        return Suggestion(self.text, " and ".join(self.sources) or None, bool(PLACEHOLDER.search(self.text)))


def split_footer(message: Message) -> tuple[str, str]:
    """Return the body, and the footer that git or a release tool reads only at the end of a message."""
    paragraphs = message.body_text.split("\n\n")
    while paragraphs and _is_footer(paragraphs[-1]):
        paragraphs.pop()
    body = "\n\n".join(paragraphs)
    return body.rstrip("\n"), message.rest_text[len(body) :].lstrip("\n")


def _is_footer(paragraph: str) -> bool:
    first, *rest = paragraph.lstrip("\n").split("\n")
    # A trailer may be folded, and a maintainer's [note] or # comment may stand between two sign-offs.
    return first.startswith("BREAKING CHANGE: ") or all(
        _TOKEN.match(line) or is_trailer(line)
        for line in [first, *(line for line in rest if not line.startswith((" ", "\t", "[", "#")))]
    )


def wrap(text: str, limit: int | None, indent: str = "") -> str:
    """Wrap prose by display columns. Words and URLs stay whole, and CJK text is broken only to meet a limit."""
    wide = columns(text) > len(text)
    if wide and not limit:
        return text
    limit = limit or 72
    wrapped = textwrap.fill(
        text.replace(" #", "\0#"),  # git would drop a line that starts with #
        width=limit // 2 if wide else limit,
        subsequent_indent=indent,
        break_long_words=wide and "://" not in text,
        break_on_hyphens=False,
    )
    if wide:  # a break can fall inside a word here, so it moves one character back
        wrapped = re.sub(r"(.)\n#", r"\n\1#", wrapped)
    return wrapped.replace("\0", " ")
