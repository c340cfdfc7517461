"""Phrases that the check, the review and the statuses share."""

from collections.abc import Callable
from datetime import UTC, datetime

from saywhy.github.publisher import MAX_BODY_BYTES
from saywhy.render import findings
from saywhy.store.decisions import Decision
from worker.result import Entry

_DECIDED = {"accept": "Accepted", "reject": "Rejected", "override": "Overridden"}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def decided(decision: Decision) -> str:
    when = datetime.fromtimestamp(decision.at, UTC)
    return f"{_DECIDED[decision.kind]} by {decision.by} on {when:%Y-%m-%d} at {when:%H:%M} UTC"


def advice(entry: Entry) -> list[str]:
    return findings.advice(entry.verdict, _request(entry))


def section(entry: Entry) -> str:
    return findings.section(entry.verdict, _request(entry))


def _request(entry: Entry) -> str | None:
    """Return what the maintainer who rejected a message asked for."""
    if not (rejection := entry.rejection):
        return None
    wanted = " and ".join("what changed" if mark == "what" else "why" for mark in sorted(rejection.marks))
    request = f"for this message to say {wanted}" if wanted else "for this message to be reworded"
    return f"{rejection.by} asked {request}."


def fitted(render: Callable[[int], str], most: int) -> str:
    """The text with as many items as GitHub has room for. Cutting it instead could leave a fence open."""
    while len((text := render(most)).encode()) > MAX_BODY_BYTES and most:
        most = most * 2 // 3
    return text
