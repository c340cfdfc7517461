"""What the judge hands over for rewriting."""

from collections.abc import Callable
from typing import NamedTuple

from saywhy.core.change import Change
from saywhy.core.commit import Commit
from saywhy.core.evidence import Evidence
from saywhy.core.message import Message

Reworder = Callable[[str, str], str | None]
"""A language model: instructions and a request in, its answer out; None when it cannot be reached."""


class Case(NamedTuple):
    message: Message
    commit: Commit
    rules: frozenset[str]
    """The rules that flagged it."""
    evidence: Evidence
    change: Change | None
