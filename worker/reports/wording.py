"""Phrases that the check, the review and the statuses share."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from saywhy.github.publisher import MAX_BODY_BYTES
from saywhy.render import findings
from saywhy.store.decisions import Decision
from worker.result import Entry

_DECIDED = {"accept": "Accepted", "reject": "Rejected", "override": "Overridden"}
DESCRIPTION_IS_DROPPED = (
    "This repository's settings leave the description out of the squash commit, "
    "so whoever merges has to paste the new text into the merge box."
)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def named(entries: Sequence[Entry], judged: int, one: str) -> str:
    """Name flagged entries as the subject of a sentence. `one` is the name for the only message that was judged."""
    messages = sum(not entry.verdict.is_title for entry in entries)
    if not messages:
        return "The pull request's title"
    which = one if judged == 1 else f"{messages:,} of {judged:,} commit messages"
    return which if messages == len(entries) else f"The pull request's title and {which[0].lower()}{which[1:]}"


def decided(decision: Decision) -> str:
    when = datetime.fromtimestamp(decision.at, UTC)
    remark = f": “{decision.remark}”" if decision.remark else ""
    return f"{_DECIDED[decision.kind]} by {decision.by} on {when:%Y-%m-%d} at {when:%H:%M} UTC{remark}"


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
    remark = f": “{rejection.remark}”" if rejection.remark else "."
    return f"{rejection.by} asked {request}{remark}"


def fitted(render: Callable[[int], str], most: int) -> str:
    """Return the text with as many items as GitHub has room for. Cutting it instead could leave a fence open."""
    return render(most_that_fit(render, most))


def most_that_fit(render: Callable[[int], str], most: int) -> int:
    while most and len(render(most).encode()) > MAX_BODY_BYTES:
        most = most * 2 // 3
    return most
