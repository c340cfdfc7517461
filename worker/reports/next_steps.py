"""Tell the reader of a review or a check what to do: apply a suggestion, answer its question, or reword by hand."""

from collections.abc import Sequence

from saywhy.core.message import parse
from saywhy.core.placeholders import PLACEHOLDER, SIGNOFF, TICKET
from saywhy.core.policy.landing import Landing
from saywhy.render.findings import is_squash, short, suggested_text
from saywhy.render.markdown import paragraphs
from worker.offer import NO_PERMISSION, Offer
from worker.reports.by_hand import by_hand
from worker.reports.wording import DESCRIPTION_IS_DROPPED, count
from worker.result import Entry, Result


def first_step(result: Result, shown: Sequence[Entry]) -> str:
    """Return the shortest thing that works for the messages that the review shows."""
    offer = result.offer or Offer(result.head, obstacle=NO_PERMISSION)
    commits = [entry for entry in shown if entry.sha and _can_be_reworded(entry)]
    # Only its author can sign a commit off.
    manual = [entry for entry in commits if offer.obstacle or "signoff" in entry.rules]
    messages = {str(entry.sha): None if entry.is_question_open else suggested_text(entry.verdict) for entry in manual}
    steps = by_hand(result.head, messages)
    if steps and offer.obstacle not in (None, NO_PERMISSION):
        steps = f"saywhy cannot reword this branch for you. {offer.obstacle} {steps}"
    return paragraphs(how_to_apply(offer, shown), steps)


def how_to_apply(offer: Offer, shown: Sequence[Entry] | None = None) -> str | None:
    """Say what Apply would do. `shown` are the entries of a review, which may be fewer than the check's."""
    actions = []
    if edit := offer.edit:
        actions += ["change the title"] if edit.title != edit.old_title else []
        actions += ["add to the description"] if edit.paragraphs else []
    if offer.messages and not offer.obstacle:
        shas = [*map(short, offer.messages)]
        which = " and ".join(shas) if len(shas) <= 2 else count(len(shas), "commit")
        is_all_shown = shown is None or offer.messages.keys() <= {entry.sha for entry in shown}
        actions.append(f"reword {which} on this branch" + ("" if is_all_shown else ", as the `saywhy` check shows"))
    if not actions:
        return None
    return f"Comment `/saywhy apply`, or press **Apply** on the check, and saywhy will {' and '.join(actions)}."


def how_to_answer(entry: Entry) -> str | None:
    """Name the comment that answers a suggestion's question, corrects its reason, or supplies a missing suggestion."""
    text = suggested_text(entry.verdict)
    if not _can_be_reworded(entry):
        return None
    name = f" {short(entry.sha)}" if entry.sha else ""
    if text and not entry.is_question_open:
        is_guessed = "why" in entry.rules and not entry.is_answered
        return f"If that is not the reason, comment `/saywhy why{name} your reason`." if is_guessed else None
    questions = set(PLACEHOLDER.findall(text or "")) - {SIGNOFF}
    if text and not questions:
        return None
    asks_only_why = TICKET not in questions and not PLACEHOLDER.search(parse(text or "").subject)
    if asks_only_why if text else entry.rules == ["why"]:
        return f"To answer, comment `/saywhy why{name} your reason`. The finished message then appears here."
    return f"To answer, comment `/saywhy reword{name}` with the whole new message on the next lines."


def where_to_edit(entry: Entry, landing: Landing | None) -> str | None:
    """Say where the new text of a squash message goes, which depends on the repository's settings."""
    if not (landing and is_squash(entry.verdict)):
        return None
    text = suggested_text(entry.verdict)
    if text and parse(text).rest_text.split() == parse(entry.verdict.commit.message).rest_text.split():
        return "Only the pull request's title has to change. The commits can stay as they are."
    if landing.message == "pr-body" or entry.rules == ["match"]:
        return "The pull request's title and description become the message. The commits can stay as they are."
    if landing.message == "blank":
        return f"{DESCRIPTION_IS_DROPPED} Or put the reason, or the issue's number, in the title."
    if entry.verdict.has_landed:
        return DESCRIPTION_IS_DROPPED
    return f"{DESCRIPTION_IS_DROPPED} Or add it to any one commit's message, with `git commit --amend`."


def _can_be_reworded(entry: Entry) -> bool:
    """Return False for a commit that has landed, or that is to be folded into another."""
    return not entry.has_landed and "fixup" not in entry.rules
