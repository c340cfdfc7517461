"""A flagged message with everything that its suggestion can draw on."""

from collections.abc import Callable
from typing import NamedTuple

from saywhy.core.change import Change
from saywhy.core.commit import Commit
from saywhy.core.evidence import Evidence
from saywhy.core.message import Message

Reworder = Callable[[str, str], str | None]
"""A language model. It takes instructions and a request, and returns its answer, or None if it gave none."""


class Case(NamedTuple):
    message: Message
    commit: Commit
    rules: frozenset[str]
    """The rules that flagged the message."""
    evidence: Evidence
    change: Change | None
