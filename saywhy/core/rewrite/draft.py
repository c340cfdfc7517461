"""A suggested message while it is being put together."""

import re
import textwrap
from typing import NamedTuple

from saywhy.core.message import Message, parse
from saywhy.core.placeholders import PLACEHOLDER
from saywhy.core.verdict import Suggestion
from saywhy.core.width import columns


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
