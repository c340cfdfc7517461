"""A commit as the judge sees it, wherever it was read from."""

from typing import NamedTuple


class Commit(NamedTuple):
    message: str
    sha: str | None = None
    parents: int | None = None
    """The number of parents, or None where only the text is known."""
    author: str = ""
    """The account's login, or else the name in the commit."""
    email: str = ""
    bot: bool = False

    @property
    def names(self) -> list[str]:
        """The author's name and address, and the login in a GitHub address, which is all that git knows of it."""
        mailbox, _, host = self.email.partition("@")
        login = mailbox.rpartition("+")[2] if host.startswith("users.noreply.") else ""
        return [name for name in (self.author, self.email, login) if name]
