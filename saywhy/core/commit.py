"""A commit as the judge sees it, wherever it was read from."""

from typing import NamedTuple


class Commit(NamedTuple):
    message: str
    sha: str | None = None
    parents: int | None = None
    """None where only the text is known."""
    author: str = ""
    """The account's login, else the name in the commit."""
    email: str = ""
    bot: bool = False
