"""Follow each message of a pull request from check to check, and decide what became of its findings.

A message that replaces another takes its place. So a reworded message counts once, and a finding counts as reworded
only when the new text no longer has it.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from msgspec import Struct
from msgspec.structs import replace

Fate = Literal["reworded", "applied", "accepted", "overridden", "merged", "unseen", "dropped", "open"]
"""`merged` means merged with the finding, and `unseen` is the same under `mode: observe`.

`dropped` means that the pull request was closed, or that something other than new text ended the finding, such as a
change of the config.
"""
FATES: tuple[Fate, ...] = get_args(Fate)

MessageKind = Literal["commit", "squash", "title"]
"""A commit's message, a predicted squash message, or a pull request's title."""

MESSAGE_MEASURES = ("judged", "flagged")
PULL_MEASURES = ("pulls", "pulls_blockable", "pulls_merged_blockable")
"""The pull requests checked, those that `enforce` would have blocked at some check, and those merged in that state."""
MEASURES = (*MESSAGE_MEASURES, *FATES, *PULL_MEASURES)
ALL_RULES = ""
"""Stands in place of a rule's id in the counts over all rules."""

_DECIDED: dict[str | None, Fate] = {"accept": "accepted", "override": "overridden"}
_UNRESOLVED: tuple[Fate, ...] = ("open", "merged", "unseen")


class Observation(NamedTuple):
    """What one check found about one message. It holds no text."""

    digest: str
    """A hash of the message's words."""
    text_hash: str
    """A hash of its exact text, which new wrapping or a sign-off also changes."""
    rules: tuple[str, ...] = ()
    decision: str | None = None
    suggestion_digest: str | None = None
    kind: MessageKind = "commit"
    is_counted: bool = True
    """False for a message that was skipped, or that was counted when it landed on another branch."""
    is_blockable: bool = False
    """Whether it would fail the check under `enforce`, in a repository that does not enforce."""
    is_shown: bool = True
    """False in a repository that only observes."""


class TrackedMessage(Struct, frozen=True, omit_defaults=True):
    day: int
    """When it was first judged, in days since 1970 (UTC). All its counts belong to that day."""
    latest: Observation
    fates: dict[str, Fate] = {}
    previous_digest: str | None = None
    was_blockable: bool = False
    is_applied: bool = False
    """Whether a suggestion was applied to the message, and no check has seen the new text yet."""
    is_gone: bool = False
    is_merged: bool = False
    landed_sha: str | None = None


def after_check(tracked: Sequence[TrackedMessage], found: Sequence[Observation], day: int) -> list[TrackedMessage]:
    """Return the messages of a pull request after a check that read all of them."""
    by_digest: defaultdict[tuple[str, str], deque[int]] = defaultdict(deque)
    for index in sorted(range(len(tracked)), key=lambda index: tracked[index].is_gone):
        by_digest[tracked[index].latest.kind, tracked[index].latest.digest].append(index)
    matched, new = {}, []
    for observation in found:
        if same := by_digest[observation.kind, observation.digest]:
            matched[same.popleft()] = observation
        elif observation.is_counted:
            new.append(observation)

    unmatched = {kind: deque(item for item in new if item.kind == kind) for kind in get_args(MessageKind)}
    kinds = {observation.kind for observation in found}
    result = []
    for index, message in enumerate(tracked):
        kind = message.latest.kind
        if index in matched:
            message = _revised(message, matched[index])
        elif not message.is_gone and unmatched[kind]:
            message = _revised(message, unmatched[kind].popleft())
        elif not message.is_gone:
            # A commit that was squashed into another counts as reworded. If no message of its kind is left, the config
            # changed.
            ending: Fate = "reworded" if kind in kinds else "dropped"
            message = replace(message, fates=_changed(message.fates, ("open",), ending), is_gone=True)
        result.append(message)
    return [*result, *(first_seen(item, day) for kind in unmatched for item in unmatched[kind])]


def first_seen(observation: Observation, day: int) -> TrackedMessage:
    return _revised(TrackedMessage(day, observation), observation)


def after_close(message: TrackedMessage, *, is_merged: bool) -> TrackedMessage:
    fate: Fate = "dropped" if not is_merged else "merged" if message.latest.is_shown else "unseen"
    return replace(message, fates=_changed(message.fates, ("open",), fate), is_merged=is_merged and not message.is_gone)


def after_squash(message: TrackedMessage, landed: Observation) -> TrackedMessage:
    """Compare a predicted squash message with the real one, which whoever merged may have edited."""
    if not (message.latest.kind == "squash" and landed.is_counted) or landed.digest == message.latest.digest:
        return message
    ending = _ending(message, landed)
    fates = {
        rule: ending if fate in _UNRESOLVED and rule not in landed.rules else fate
        for rule, fate in message.fates.items()
    }
    is_blockable = message.latest.is_blockable and landed.is_blockable
    return replace(message, fates=fates, latest=message.latest._replace(is_blockable=is_blockable))


def after_apply(message: TrackedMessage, digest: str) -> TrackedMessage:
    """Note that the suggestion for a message was applied. The check of the new text may come before or after this."""
    if message.latest.digest == digest:
        return replace(message, is_applied=True)
    if message.previous_digest == digest:
        return replace(message, fates=_changed(message.fates, ("reworded",), "applied"))
    return message


def counts(tracked: Sequence[TrackedMessage], *, is_pull: bool) -> Counter[tuple[int, str, str]]:
    """Return what the messages add to the totals, by day, rule and measure. A rule's `flagged` is its findings."""
    total: Counter[tuple[int, str, str]] = Counter()
    for message in tracked:
        total[message.day, ALL_RULES, "judged"] += 1
        total[message.day, ALL_RULES, "flagged"] += bool(message.fates)
        for rule, fate in message.fates.items():
            total.update([(message.day, rule, "flagged"), (message.day, rule, fate), (message.day, ALL_RULES, fate)])
    if tracked and is_pull:
        day = tracked[0].day
        total[day, ALL_RULES, "pulls"] = 1
        total[day, ALL_RULES, "pulls_blockable"] += any(message.was_blockable for message in tracked)
        total[day, ALL_RULES, "pulls_merged_blockable"] += any(
            message.is_merged and message.latest.is_blockable for message in tracked
        )
    return total


def _revised(message: TrackedMessage, now: Observation) -> TrackedMessage:
    is_new_text = now.text_hash != message.latest.text_hash
    return replace(
        message,
        latest=now,
        fates={
            **_changed(message.fates, ("open",), _ending(message, now) if is_new_text else "dropped"),
            **dict.fromkeys(now.rules, _DECIDED.get(now.decision, "open")),
        },
        previous_digest=message.latest.digest if is_new_text else message.previous_digest,
        was_blockable=message.was_blockable or now.is_blockable,
        is_applied=message.is_applied and not is_new_text,
        is_gone=False,
    )


def _ending(message: TrackedMessage, now: Observation) -> Fate:
    return "applied" if message.is_applied or now.digest == message.latest.suggestion_digest else "reworded"


def _changed(fates: dict[str, Fate], old: Sequence[Fate], new: Fate) -> dict[str, Fate]:
    return {rule: new if fate in old else fate for rule, fate in fates.items()}
