"""Phrases that the check, the review and the statuses share."""

from collections.abc import Callable
from datetime import UTC, datetime

from saywhy.core.message import parse
from saywhy.github.publisher import MAX_BODY_BYTES
from saywhy.render.markdown import code, fence, plain
from saywhy.store.decisions import Decision
from worker.result import Entry

MAX_SUGGESTION_LENGTH = 4000
_MOST_FINDINGS = 6
_DECIDED = {"accept": "Accepted", "reject": "Rejected", "override": "Overridden"}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def short(sha: str) -> str:
    return sha[:7]


def subject(entry: Entry) -> str:
    return parse(entry.verdict.commit.message[:2000]).subject or "(empty)"


def decided(decision: Decision) -> str:
    when = datetime.fromtimestamp(decision.at, UTC)
    return f"{_DECIDED[decision.kind]} by {decision.by} on {when:%Y-%m-%d} at {when:%H:%M} UTC"


def advice(entry: Entry) -> list[str]:
    """What to do about a flagged message, as plain sentences."""
    sentences = [finding.message for finding in entry.verdict.findings]
    if rejection := entry.rejection:
        wanted = " and ".join("what changed" if mark == "what" else "why" for mark in sorted(rejection.marks))
        request = f"for this message to say {wanted}" if wanted else "for this message to be reworded"
        sentences.insert(0, f"{rejection.by} asked {request}.")
    return list(dict.fromkeys(sentences))[:_MOST_FINDINGS]


def advice_list(entry: Entry) -> str:
    sentences = [plain(sentence) for sentence in advice(entry)]
    return sentences[0] if len(sentences) == 1 else "\n".join(f"- {sentence}" for sentence in sentences)


def suggested_text(entry: Entry) -> str | None:
    """None also for one that is too long to show whole: part of a message is not worth taking."""
    suggestion = entry.verdict.suggestion
    return suggestion.text.strip() if suggestion and len(suggestion.text) <= MAX_SUGGESTION_LENGTH else None


def suggestion_lead(entry: Entry) -> str:
    suggestion = entry.verdict.suggestion
    # The names of sources are our own words, and "issue #12" should be a link.
    source = f", from {suggestion.source}" if suggestion and suggestion.source else ""
    gap = " (only you can answer the question in angle brackets)" if suggestion and suggestion.has_gap else ""
    return f"Suggested{source}{gap}:"


def section(entry: Entry) -> str:
    """One flagged message: what it lacks, and the suggestion."""
    heading = f"#### {short(entry.sha) if entry.sha else 'Squash message'} {code(subject(entry), 100)}"
    text = suggested_text(entry)
    return paragraphs(heading, advice_list(entry), text and suggestion_lead(entry), text and fence(text))


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(filter(None, parts))


def fitted(render: Callable[[int], str], most: int) -> str:
    """The text with as many items as GitHub has room for. Cutting it instead could leave a fence open."""
    while len((text := render(most)).encode()) > MAX_BODY_BYTES and most:
        most = most * 2 // 3
    return text
