"""Split a commit message into its parts. Nothing here judges."""

import re
from itertools import pairwise
from typing import NamedTuple

MAX_MESSAGE_LENGTH = 1_000_000
"""The judge refuses a longer message, and nothing else reads past this."""

URL = re.compile(r"(?<![a-z])(?:https?|ftp|ssh|git)://[^\s<>]+", re.IGNORECASE)
HTML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
"""What GitHub hides of a description."""

_SUFFIX = re.compile(r"(?: \(#\d+\))+$")
_EMOJI = r"(?::[a-z0-9_+-]{2,40}:|[\u2190-\u2bff\U0001f000-\U0001faff][\ufe0f\u200d]*)"
_LEADING_EMOJI = re.compile(rf"(?:{_EMOJI} ?){{1,3}}")
_PREFIX = re.compile(
    rf"""\s*(?:
        {_EMOJI}\s*
      | \[[^\]\n]{{1,40}}\]:?\s*                                   # [area]
      | [A-Z][A-Z0-9]{{1,9}}-\d+(?::|\ -)?\s+                      # PROJ-12
      | [\w./*@+-]{{1,60}}(?:\([^()\n]{{0,60}}\))?!?(?::\s+|：\s*)  # type(scope)!: or area:
    ){{0,4}}""",
    re.VERBOSE,
)
_CONVENTIONAL = re.compile(r"(?P<type>[A-Za-z]+)(?:\((?P<scopes>[^()]*)\))?(?P<bang>!)?:(?P<gap> *)")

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

_REFERENCE = re.compile(
    r"(?<![\w&/#])(?:[\w.-]{1,40}/[\w.-]{1,100})?#[1-9]\d{0,6}\b"
    r"|\b(?i:GH)-[1-9]\d*\b"
    r"|(?<![\w./-])(?P<tracker>[A-Z][A-Z0-9]{1,9})-[1-9]\d*\b(?![.-]\d)",
    re.ASCII,
)
_ISSUE_URL = re.compile(r"(?i)/(?:issues?|bugs?|tickets?|browse|work_?items?)/(?:[\w-]*\D)?\d|show_bug\.cgi\?id=\d")
# Standards and algorithms that are spelt like a tracker key.
_NOT_TRACKERS = frozenset({
    "AES", "AGPL", "ANSI", "APACHE", "ARM", "ASCII", "BASE", "BCP", "BIP", "BSD", "CC", "COVID", "CP", "CRC",
    "CWE", "ECMA", "EIP", "EPL", "ERC", "ES", "FIPS", "GFDL", "GMT", "GPL", "GPT", "HMAC", "HTML", "HTTP",
    "IA", "IBM", "IEC", "IEEE", "ISO", "JDK", "JEP", "JSR", "KOI8", "LATIN", "LGPL", "MD", "MPEG", "MPL",
    "PEP", "PKCS", "PSR", "RFC", "RS", "RSA", "SHA", "SHA2", "SHA3", "TLS", "UCS", "USB", "UTC", "UTF",
    "WIN", "WINDOWS", "X86",
})  # fmt: skip


class Line(NamedTuple):
    number: int
    text: str


class Conventional(NamedTuple):
    """A subject of the form `type(scopes)!: description`."""

    type: str
    scopes: tuple[str, ...]
    breaking: bool
    gap: str
    """The spaces after the colon; exactly one is right."""
    start: int
    """Where the type starts in the subject."""
    end: int
    """Where the description starts in the subject."""


class Message(NamedTuple):
    subject: str
    """The first line, less GitHub's suffix."""
    suffix: str
    """The ` (#123)` that GitHub adds when it squashes."""
    body: tuple[Line, ...]
    """What stands between the subject and the trailers, with no blank line at either end."""
    trailers: tuple[Line, ...]

    @property
    def prefix(self) -> str:
        """Emoji, `[tags]`, a tracker key, `type(scope): ` or `area: `, with the space that follows."""
        match = _PREFIX.match(self.subject)
        return match[0] if match else ""

    @property
    def summary(self) -> str:
        """The subject after its prefix."""
        return self.subject[len(self.prefix) :]

    @property
    def conventional(self) -> Conventional | None:
        start = len(self.subject) - len(self.subject.lstrip())
        if emoji := _LEADING_EMOJI.match(self.subject, start):
            start = emoji.end()
        if not (match := _CONVENTIONAL.match(self.subject, start)):
            return None
        scopes = tuple(filter(None, (scope.strip() for scope in (match["scopes"] or "").split(","))))
        return Conventional(match["type"], scopes, bool(match["bang"]), match["gap"], start, match.end())

    @property
    def body_text(self) -> str:
        return "\n".join(line.text for line in self.body)

    @property
    def trailer_text(self) -> str:
        return _joined(self.trailers)

    @property
    def rest_text(self) -> str:
        """The body and the trailers, in the author's paragraphs."""
        return _joined(self.body + self.trailers)

    @property
    def own_text(self) -> str:
        """All that the author wrote: the message less GitHub's suffix, with a blank line between its parts."""
        return "\n\n".join(filter(None, (self.subject, self.body_text, self.trailer_text)))

    @property
    def references(self) -> list[str]:
        return find_references(self.own_text)

    @property
    def is_empty(self) -> bool:
        return not (self.subject or self.suffix)


def parse(text: str) -> Message:
    """Parse a stored message. A line that starts with `#` is text here; see `strip_editor_file`."""
    # No BOM, and no lone surrogate from JSON or argv.
    text = text[:MAX_MESSAGE_LENGTH].encode(errors="replace").decode("utf-8-sig")
    lines = [line.rstrip() for line in text.split("\n")]
    first = next((index for index, line in enumerate(lines) if line), 0)
    subject, *rest = lines[first:]
    suffix = match[0] if (match := _SUFFIX.search(subject[-200:])) else ""
    numbered = [Line(number, line) for number, line in enumerate(rest, start=2)]
    split = _trailers_start(rest)
    trailers = tuple(line for line in numbered[split:] if line.text and not _RULE_LINE.fullmatch(line.text))
    return Message(subject.removesuffix(suffix), suffix, _trimmed(numbered[:split]), trailers)


def strip_editor_file(text: str, comment: str = "#") -> str:
    """Drop what git drops from a commit-msg hook's file: comments, and everything from the scissors down."""
    scissors = f"{comment} {'-' * 24} >8 {'-' * 24}"
    kept = []
    for line in text.removeprefix("\ufeff").split("\n"):
        if line.rstrip() == scissors:
            break
        if not line.startswith(comment):
            kept.append(line)
    return "\n".join(kept)


def find_references(text: str) -> list[str]:
    """References to issues: `#12`, `GH-12`, `owner/repo#12`, tracker keys, and URLs of issues."""
    urls = [url.rstrip(".,;)]") for url in URL.findall(text) if _ISSUE_URL.search(url[:500])]
    matches = _REFERENCE.finditer(URL.sub(" ", text))
    return [match[0] for match in matches if match["tracker"] not in _NOT_TRACKERS] + urls


def is_trailer(line: str) -> bool:
    """Whether a line is bookkeeping (`Signed-off-by: …`, `Closes #41`) and not prose."""
    return bool(_TRAILER.fullmatch(line[:1000])) and not _PROSE_TOKEN.match(line)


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
    """Blank lines stay: git finds no trailer in a paragraph that also holds `Closes #12`."""
    after_blank = {line.number for before, line in pairwise(lines) if line.number > before.number + 1}
    return "\n".join("\n" * (line.number in after_blank) + line.text for line in lines)


def _trimmed(lines: list[Line]) -> tuple[Line, ...]:
    filled = [index for index, line in enumerate(lines) if line.text]
    return tuple(lines[filled[0] : filled[-1] + 1]) if filled else ()
