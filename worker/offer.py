"""What Apply would do to a pull request. It is stored with each check, so that only the text that was shown is used."""

import hashlib
from typing import NamedTuple

import msgspec

NO_PERMISSION = "This installation of saywhy may not change branches. Its owner can grant it write access to contents."
"""The obstacle in every installation that has the default permissions."""


class PullEdit(NamedTuple):
    old_title: str
    title: str
    paragraphs: tuple[str, ...]
    """What is added to the description."""
    is_description_dropped: bool
    """Whether the repository's settings leave the description out of the squash commit."""
    digest: str
    """The digest of the message that the edit replaces."""


class Offer(msgspec.Struct, frozen=True):
    head: str
    edit: PullEdit | None = None
    messages: dict[str, str] = {}
    """The new message of each commit, by its SHA, oldest first."""
    digests: tuple[str, ...] = ()
    """The digests of the commits' current messages."""
    obstacle: str | None = None
    """Why the App could not reword the commits at the time of the check, in Markdown."""

    @property
    def is_empty(self) -> bool:
        return not (self.edit or self.messages)

    @property
    def can_be_applied(self) -> bool:
        return bool(self.edit or (self.messages and not self.obstacle))

    @property
    def id(self) -> str:
        """A hash of the head and the text, short enough for the identifier of a button."""
        return hashlib.sha256(msgspec.json.encode([self.head, self.edit, self.messages])).hexdigest()[:14]
