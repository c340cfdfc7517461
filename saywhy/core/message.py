"""Split a commit message into its subject, prefix, body and trailers."""

import re
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeVar

MAX_MESSAGE_LENGTH = 1_000_000
"""The judge refuses a longer message, and nothing else reads past this."""

URL = re.compile(r"(?<![a-z])(?:https?|ftp|ssh|git)://[^\s<>]+", re.IGNORECASE)
HTML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
"""Matches the comments that GitHub hides in a description."""

_SUFFIX = re.compile(r"(?: \(#\d+\))+$")
_EMOJI = r"(?::[a-z0-9_+-]{2,40}:|[\u2190-\u2bff\U0001f000-\U0001faff][\ufe0f\u200d]*)"
_LEADING_EMOJI = re.compile(rf"(?:{_EMOJI} ?){{1,3}}")
_TAGS = re.compile(
    rf"""\s*(?:
        {_EMOJI}\s*
      | \[[^\]\n]{{1,40}}\]:?\s*                                   # [area]
      | [A-Z][A-Z0-9]{{1,9}}-\d+(?::|\ -)?\s+                      # PROJ-12
      | [\w./*@+-]{{1,60}}(?:\([^()\n]{{0,60}}\))?!?(?::\s+|：\s*)  # type(scope)!: or area:
    ){{0,4}}""",
    re.VERBOSE,
)
_ISSUE_OR_AREAS = re.compile(r"(?:AB)?#\d+(?::| -)?\s+|(?:[\w./*{}-]{1,40}, ?){1,5}[\w./*{}-]{1,40}:\s+", re.ASCII)
_CONVENTIONAL = re.compile(r"(?P<type>\d?[^\W\d_][\w/+-]{0,40})(?:\((?P<scopes>[^()]*)\))?(?P<bang>!)?:(?P<spacing> *)")

_REFERENCE_WORDS = r"close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?|references?|see(?:\ also)?|relate[sd](?:\ to)?"
_ISSUE = r"(?:[\w.-]{1,40}/[\w.-]{1,100})?\#\d+|GH-\d+|[A-Z][A-Z0-9]{1,9}-\d+|https?://\S+"
_TRAILER = re.compile(
    rf"""(?:
        (?:[A-Z][a-z]+(?:-[A-Za-z]+)+ | [a-z]+(?:-[a-z]+)*-(?:by|id|to|on) | PR-URL | [A-Z][A-Za-z]+-?(?:Rev)?Id
          | (?i:cc|bug|link|issues?|ticket|jira|changelog)):\ \S.*
      | (?i:{_REFERENCE_WORDS})(?::\s*|\s+)(?>(?:{_ISSUE})(?:[,.\s]+|$)(?:and\s+)?)+
      | (?i:fixes):\ [0-9a-f]{{7,}}\b.*
      | \(cherry\ picked\ from\ commit\ [0-9a-f]+\)
    )""",
    re.VERBOSE,
)
# Git takes any `Token: value` for a trailer. These tokens introduce prose, which the classifier must read.
_PROSE_TOKEN = re.compile(r"(?i)(?:root-cause|side-effects?|use-case|follow-up|trade-offs?|breaking-change):")
_RULE_LINE = re.compile(r"-{3,}")
_GIT_TRAILER = re.compile(r"([A-Za-z0-9-]+)[ \t]*:\s*(.*)")
_FOOTER_TOKEN = re.compile(r"[A-Za-z][\w-]{0,40}: \S")
_WRITTEN_BY_GIT = ("Signed-off-by: ", "(cherry picked from commit ")

_Numbered = TypeVar("_Numbered", bound=tuple[int, str])


class Line(NamedTuple):
    number: int
    text: str


class Conventional(NamedTuple):
    """A subject of the form `type(scopes)!: description`."""

    type: str
    scopes: tuple[str, ...]
    breaking: bool
    spacing: str
    """The spaces after the colon. There should be exactly one."""
    start: int
    """Where the type starts in the subject."""
    end: int
    """Where the description starts in the subject."""


class _Sections(NamedTuple):
    subject: str
    """The first line, without GitHub's suffix."""
    suffix: str
    """The ` (#123)` that GitHub adds when it squashes."""
    body: tuple[Line, ...]
    """The lines between the subject and the trailers, with no blank line at either end."""
    trailers: tuple[Line, ...]


class Message(_Sections):
    """A parsed message. It subclasses the tuple so that it can remember what many rules ask of it."""

    @property
    def tags(self) -> str:
        """Leading emoji, `[tags]`, a tracker key, `type(scope): ` or `area: `, with the space that follows."""
        return _leading_tags(self.subject)

    @cached_property
    def prefix(self) -> str:
        """All that comes before the subject's first word: its tags, an issue number, or areas as in `mm, slab: `."""
        tags = self.tags
        if match := _ISSUE_OR_AREAS.match(self.subject, len(tags)):
            return self.subject[: match.end()] + _leading_tags(self.subject[match.end() :])
        return tags

    @property
    def summary(self) -> str:
        """Return the subject without its prefix."""
        return self.subject[len(self.prefix) :]

    @cached_property
    def conventional(self) -> Conventional | None:
        start = len(self.subject) - len(self.subject.lstrip())
        if emoji := _LEADING_EMOJI.match(self.subject, start):
            start = emoji.end()
        if not (match := _CONVENTIONAL.match(self.subject, start)):
            return None
        scopes = tuple(filter(None, map(str.strip, match["scopes"].split(",")))) if match["scopes"] else ()
        return Conventional(match["type"], scopes, bool(match["bang"]), match["spacing"], start, match.end())

    @property
    def body_text(self) -> str:
        return "\n".join([line.text for line in self.body])

    @property
    def trailer_text(self) -> str:
        return _joined(self.trailers)

    @property
    def rest_text(self) -> str:
        """Return the body and the trailers, in the author's paragraphs."""
        return _joined(self.body + self.trailers)

    @property
    def own_text(self) -> str:
        """Return the message without GitHub's suffix, with a blank line between its parts."""
        return "\n\n".join(filter(None, (self.subject, self.body_text, self.trailer_text)))

    @cached_property
    def references(self) -> list[str]:
        from saywhy.core.references import find_references  # most runs of the hook never need its expressions

        return find_references(self.own_text)

    @property
    def git_trailers(self) -> list[tuple[str, str]]:
        """The keys and values that git reads as trailers, as in `git log --format=%(trailers)`.

        They are in the last paragraph, which must be all trailers, or a quarter trailers if git wrote one of them.
        """
        following = self.body or self.trailers
        if following and following[0].number == 2 and "\n\n" not in self.rest_text:
            return []  # with no blank line, git reads all of it as the subject
        paragraph = "\n".join(line for line in self.rest_text.split("\n") if not line.startswith("#"))
        lines = re.sub(r"\n[ \t]+", " ", paragraph.strip("\n").rpartition("\n\n")[2]).split("\n")
        found = [(match[1], match[2]) for line in lines if (match := _GIT_TRAILER.match(line))]
        written_by_git = any(line.startswith(_WRITTEN_BY_GIT) for line in lines)
        count = len(found) + sum(line.startswith(_WRITTEN_BY_GIT[1]) for line in lines)
        return found if count == len(lines) or (written_by_git and count * 4 >= len(lines)) else []

    @property
    def is_empty(self) -> bool:
        return not (self.subject or self.suffix)


def parse(text: str) -> Message:
    """Parse a stored message. A line that starts with `#` is text here; see `strip_editor_file`."""
    text = text[:MAX_MESSAGE_LENGTH].encode(errors="replace").decode()  # JSON and argv can hold lone surrogates.
    subject, *rest = map(str.rstrip, from_first_line(text).rstrip().split("\n"))
    suffix = match[0] if (match := _SUFFIX.search(subject[-200:])) else ""
    if not rest:
        return Message(subject.removesuffix(suffix), suffix, (), ())
    numbered = [Line(number, line) for number, line in enumerate(rest, start=2)]
    split = _trailers_start(rest)
    trailers = tuple([line for line in numbered[split:] if line.text and not _RULE_LINE.fullmatch(line.text)])
    return Message(subject.removesuffix(suffix), suffix, trimmed(numbered[:split]), trailers)


def from_first_line(text: str) -> str:
    """Drop a byte order mark, and the blank lines at the start of a text that has other lines too."""
    text = text.removeprefix("\ufeff")
    rest = text.lstrip()
    return text[text.rfind("\n", 0, len(text) - len(rest)) + 1 :] if rest else text


def above_scissors(text: str, comment: str = "#") -> str:
    """Drop the scissors line of an editor's file, and the diff below it."""
    return f"\n{text}".partition(f"\n{comment} {'-' * 24} >8 {'-' * 24}")[0][1:]


def strip_editor_file(text: str, comment: str = "#") -> str:
    """Drop what git drops by default from an editor's file: comments, and everything from the scissors down."""
    lines = above_scissors(text.removeprefix("\ufeff"), comment).split("\n")
    return "\n".join(line for line in lines if not line.startswith(comment))


def is_trailer(line: str) -> bool:
    """Return whether a line is a trailer, such as `Signed-off-by: …` or `Closes #41`, and not prose."""
    return bool(_TRAILER.fullmatch(line[:1000])) and not _PROSE_TOKEN.match(line)


def split_footer(message: Message) -> tuple[str, str]:
    """Return the body, and the footer that git or a release tool reads only at the end of a message."""
    body = above_footer(message)
    return body, message.rest_text[len(body) :].lstrip("\n")


def above_footer(message: Message) -> str:
    paragraphs = message.body_text.split("\n\n") if message.body else []
    while paragraphs and _is_footer(paragraphs[-1]):
        paragraphs.pop()
    return "\n\n".join(paragraphs).rstrip("\n")


def _is_footer(paragraph: str) -> bool:
    first, *rest = paragraph.lstrip("\n").split("\n")
    # A trailer may be folded, and a maintainer's [note] or # comment may stand between two sign-offs.
    return first.startswith("BREAKING CHANGE: ") or all(
        _FOOTER_TOKEN.match(line) or is_trailer(line)
        for line in [first, *(line for line in rest if not line.startswith((" ", "\t", "[", "#")))]
    )


def _leading_tags(text: str) -> str:
    match = _TAGS.match(text)
    return match[0] if match else ""


def _trailers_start(lines: list[str]) -> int:
    start = len(lines)
    for index in reversed(range(len(lines))):
        line = lines[index]
        if is_trailer(line) or (start < len(lines) and _RULE_LINE.fullmatch(line)):
            start = index
        elif line:
            break
    return start


def _joined(lines: tuple[Line, ...]) -> str:
    """Join lines with the blank lines between them, because paragraphs decide what git reads as trailers."""
    after_blank = {line.number for before, line in pairwise(lines) if line.number > before.number + 1}
    return "\n".join(f"\n{line.text}" if line.number in after_blank else line.text for line in lines)


def trimmed(lines: list[_Numbered]) -> tuple[_Numbered, ...]:
    """Drop the empty lines at both ends of a list of numbers and lines."""
    start, end = 0, len(lines)
    while start < end and not lines[start][1]:
        start += 1
    while start < end and not lines[end - 1][1]:
        end -= 1
    return tuple(lines[start:end])
