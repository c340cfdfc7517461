"""A pull request's description as the body of a squash commit."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator

from saywhy.core.evidence import MAX_SOURCE_LENGTH
from saywhy.core.message import HTML_COMMENT, is_trailer, parse

SQUASH_WIDTH = 72
"""GitHub wraps a description at this column when it makes it a commit's body."""

TEMPLATE_NAME = "pull_request_template"
_USUAL_TEMPLATES = [
    f"{folder}{name}.md" for folder in (".github/", "", "docs/") for name in (TEMPLATE_NAME, TEMPLATE_NAME.upper())
]
_MOST_TEMPLATES = 10
_TICK = re.compile(r"\[[ xX✓✔]{0,3}\]")
_FENCES = ("```", "~~~")


def find_template(read: Callable[[str], str | None], paths_in: Callable[[str], Iterable[str]]) -> str:
    """Return a repository's template, or all its templates joined. GitHub ignores the case of their names."""
    if usual := next(filter(None, map(read, _USUAL_TEMPLATES)), None):
        return usual
    for folder in (".github", "docs"):
        for path in paths_in(folder):
            if path.lower().removesuffix(".md").removesuffix(".txt") == f"{folder}/{TEMPLATE_NAME}":
                return read(path) or "\n\n".join(filter(None, map(read, [*paths_in(path)][:_MOST_TEMPLATES])))
    return ""


def squash_body(description: str, template: str) -> str:
    """Return the author's own lines of a description, wrapped as GitHub will wrap them."""
    unwritten = {_normalised(line) for line in _lines(template) if not line.lstrip().startswith(_FENCES)} - {""}
    own = (line for line in _lines(description) if _normalised(line) not in unwritten)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(_wrapped(own))).strip()


def new_paragraphs(suggestion: str, squash_message: str) -> list[str]:
    """Return the paragraphs that a suggestion adds to the body of a squash message."""
    before = _words(parse(squash_message).rest_text)
    return [part for part in re.split(r"\n\n+", parse(suggestion).rest_text) if part and _words(part) not in before]


def missing_from(description: str, paragraphs: Iterable[str]) -> str:
    """Join those of the paragraphs that a description does not show yet, however it is wrapped."""
    shown = _words(HTML_COMMENT.sub("", description))
    return "\n\n".join(paragraph for paragraph in paragraphs if _words(paragraph) not in shown)


def extended(description: str, addition: str) -> str:
    """Add text at the end, or at the start if the end holds trailers or an open comment or code block."""
    if not description.strip():
        return addition
    ends_in_trailer = bool(parse(f"-\n\n{HTML_COMMENT.sub('', description)}").trailers)
    in_comment = description.rfind("<!--") > description.rfind("-->")
    in_fence = sum(line.lstrip().startswith(_FENCES) for line in description.split("\n")) % 2
    return "\n\n".join(
        [addition, description] if ends_in_trailer or in_comment or in_fence else [description, addition]
    )


def _words(text: str) -> str:
    return f" {' '.join(text.split())} "


def _lines(markdown: str) -> list[str]:
    text = HTML_COMMENT.sub("", markdown[:MAX_SOURCE_LENGTH].removeprefix("\ufeff"))
    return [line.rstrip() for line in text.split("\n")]


def _normalised(line: str) -> str:
    """Normalise a line, so that a checklist item still matches the template after its box was ticked."""
    return " ".join(_TICK.sub("[]", line).split())


def _wrapped(lines: Iterable[str]) -> Iterator[str]:
    fenced = False
    for line in lines:
        fenced ^= line.lstrip().startswith(_FENCES)
        if fenced or len(line) <= SQUASH_WIDTH or line.startswith(("    ", "\t")) or is_trailer(line):
            yield line
        else:
            yield from textwrap.wrap(line, SQUASH_WIDTH, break_long_words=False, break_on_hyphens=False)
