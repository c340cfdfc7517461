"""Work out what Apply would do, and remember since when it has been shown."""

import logging
from typing import NamedTuple

from msgspec.structs import replace

from saywhy.core.message import parse
from saywhy.core.policy.description import missing_from, new_paragraphs
from saywhy.core.rewrite.answers import credits_in
from saywhy.github.errors import Refused, Unavailable
from saywhy.github.payloads import Pull
from saywhy.render.findings import suggested_text
from saywhy.render.markdown import UNPRINTABLE, plain
from saywhy.store.verdicts import digest
from worker.offer import Offer, PullEdit
from worker.reports.check import described_entries
from worker.result import Entry, Result
from worker.steps import rewording
from worker.steps.work import DAY, Work

log = logging.getLogger(__name__)


class Shown(NamedTuple):
    offer: Offer
    since: float | None = None
    """When the check and the review both had it. None while they are being written."""


def with_offer(work: Work, pull: Pull, result: Result) -> Result:
    """Call this before the result is published, so that an earlier offer is no longer applied from then on."""
    if result.loaded.observes:
        return result
    ready = [(entry, text) for entry in described_entries(result) if (text := _complete_text(entry))]
    commits = [(entry, text) for entry, text in ready if entry.sha]
    offer = Offer(
        result.head,
        next((_edit(pull, result, entry, text) for entry, text in ready if not entry.sha), None),
        {str(entry.sha): text for entry, text in commits},
        tuple(digest(entry.verdict.commit.message) for entry, _ in commits),
    )
    if any(entry.sha for entry in result.flagged):
        offer = replace(offer, obstacle=_obstacle(work, pull, result, offer))
    earlier = load(work, pull.number)
    shown = Shown(offer, earlier.since if earlier and earlier.offer.id == offer.id else None)
    if shown != earlier:
        _save(work, pull.number, shown)
    return result._replace(offer=offer)


def mark_shown(work: Work, number: int, result: Result, since: float) -> None:
    if result.offer and load(work, number) == Shown(result.offer):
        _save(work, number, Shown(result.offer, since))


def load(work: Work, number: int) -> Shown | None:
    return work.state.get(f"offer:{number}", Shown)


def withdraw(work: Work, number: int) -> None:
    work.state.drop(f"offer:{number}")


def _save(work: Work, number: int, shown: Shown) -> None:
    work.state.put(f"offer:{number}", shown, work.context.settings.retention_days * DAY)


def _complete_text(entry: Entry) -> str | None:
    """Return the suggestion if it can be taken as it stands, and is displayed exactly as it would be written."""
    text, original = suggested_text(entry.verdict), entry.verdict.commit.message
    if not text or entry.is_question_open or UNPRINTABLE.search(text) or text == original.strip():
        return None
    return text if credits_in(text) == credits_in(original) else None


def _edit(pull: Pull, result: Result, entry: Entry, text: str) -> PullEdit | None:
    original = entry.verdict.commit.message
    paragraphs = [part for part in new_paragraphs(text, original) if not credits_in(part)]
    new = tuple(part for part in paragraphs if missing_from(pull.body or "", [part]))
    title = text.partition("\n")[0] if parse(text).subject != parse(original).subject else pull.title
    is_dropped = not result.landing or result.landing.message != "pr-body"
    return PullEdit(pull.title, title, new, is_dropped, digest(original)) if new or title != pull.title else None


def _obstacle(work: Work, pull: Pull, result: Result, offer: Offer) -> str | None:
    """Return what prevents rewording. Apply checks again, so a failure here only makes the review less exact."""
    if all(entry.has_landed for entry in result.flagged if entry.sha):
        return rewording.LANDED
    try:
        branch = rewording.writable_branch(work, pull)
        if offer.messages and not work.context.is_short_of_time():
            rewording.commits_to_rewrite(work, pull, branch, offer)
    except rewording.Obstacle as obstacle:
        return str(obstacle)
    except Refused as error:
        return plain(str(error))
    except Unavailable as error:
        log.warning("Could not tell whether the commits can be reworded: %s", error)
    return None
