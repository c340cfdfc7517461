"""What is known about a commit beyond its message. Callers fetch it; the judge only reads it."""

from typing import NamedTuple

from saywhy.core.change import FileChange


class Source(NamedTuple):
    """Markdown in which the author may have given a reason."""

    name: str
    """Reads well in a sentence: "issue #12"."""
    text: str


MAX_SOURCE_LENGTH = 65_536
"""GitHub's own limit on a description."""
DESCRIPTION = "the pull request's description"
TEMPLATE_PATHS = tuple(
    folder + name
    for folder in (".github/", "", "docs/")
    for name in ("pull_request_template.md", "PULL_REQUEST_TEMPLATE.md")
)


class Evidence(NamedTuple):
    title: str = ""
    """The pull request's."""
    sources: tuple[Source, ...] = ()
    files: tuple[FileChange, ...] = ()
    """Every changed file, or none: part of the list could make a code change look like documentation."""
    template: str = ""
    """The repository's pull-request template, whose sentences are nobody's reason."""
    sole: bool = True
    """False when the title and the sources also speak for other commits."""
