"""What suggestions draw on apart from the diff, such as the pull request's text. Callers fetch it for the judge."""

from typing import NamedTuple


class Source(NamedTuple):
    """Markdown in which the author may have given a reason."""

    name: str
    """The source's name as it appears in a sentence, such as "issue #12"."""
    text: str


RECENT_SUBJECTS = 30
MAX_SOURCE_LENGTH = 65_536
"""GitHub's own limit on a description."""
DESCRIPTION = "the pull request's description"


class Evidence(NamedTuple):
    title: str = ""
    """The pull request's title."""
    sources: tuple[Source, ...] = ()
    template: str = ""
    """The repository's pull request template, whose sentences never count as a reason."""
    sole: bool = True
    """This is False when the title and the sources also describe other commits."""
    recent_subjects: tuple[str, ...] = ()
    """The subjects of the repository's latest commits, whose prefixes and letter case a drafted subject follows."""
