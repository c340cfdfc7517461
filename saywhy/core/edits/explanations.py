"""The sentences that say what about a change prompted a finding, and the question that the change raises."""

import re

from saywhy.core.change import Change
from saywhy.core.edits.edit import Concern, Edit
from saywhy.core.edits.summary import is_widespread, main_scopes, merged, places_of, size_and_place, weighted_edits
from saywhy.core.message import Message

_NOTABLE_SHARE = 0.5
"""An edit below this share of the change is not asked about, unless the subject names it."""
_WORD = re.compile(r"[\w-]{4,}")
_SWITCHES_OFF = re.compile(
    r"(?i)(?:disabl|deactivat|skip|ignor|suppress|bypass|stop|(?:turn|switch)\w* off|comment\w* out)"
    r"|set \S+ to (?:false|no|off)\b"
)
_REVERT = re.compile(r"(?i)(?:revert|undo|roll(?:ed|ing)? ?back|back(?:ed)? out)(?:s|ed|ing)?\b")


def why_sentence(message: Message, change: Change | None) -> str | None:
    """Say what about the change would make a reader ask why. Return None where nothing is known of it."""
    if is_revert(message):
        return "The subject says that this undoes an earlier change."
    if not change:
        return None
    edit = _most_notable(message, change)
    return f"The diff {_statement(edit) if edit else _extent(change)}."


def what_sentence(change: Change | None) -> str | None:
    """Say what the change touches, for a subject that does not."""
    return f"The diff {_extent(change)}." if change else None


def question_about(message: Message, change: Change | None) -> str | None:
    """Return the question that the change's most notable edit raises, such as "Why 30 and not 10?"."""
    edit = _most_notable(message, change) if change and not is_revert(message) else None
    if not edit or not edit.question:
        return None
    return edit.question.replace("{}", edit.names[0]) if edit.names else edit.question


def needs_its_own_reason(message: Message, change: Change) -> bool:
    """Return whether a reason that was given for a whole pull request would not explain this commit."""
    return is_revert(message) or any(edit.concern is Concern.HIGH for edit in weighted_edits(change))


def switches_off(message: Message, change: Change) -> bool:
    """Return whether the subject or the diff shows that a behaviour is switched off."""
    actions = [edit.action for edit in weighted_edits(change) if edit.size >= 1]
    return any(map(_SWITCHES_OFF.match, [message.summary, *actions]))


def is_revert(message: Message) -> bool:
    header = message.conventional
    return bool(_REVERT.match(message.summary) or (header and header.type.lower() == "revert"))


def _most_notable(message: Message, change: Change) -> Edit | None:
    edits = weighted_edits(change)
    least = _NOTABLE_SHARE * sum(edit.size for edit in edits)
    # Where much is added as well, the diff may itself show what replaces the part that was removed.
    mostly_removes = sum(file.added for file in change) * 2 <= sum(file.removed for file in change) or len(edits) <= 2
    asking = [edit for edit in edits if edit.question and (mostly_removes or not edit.action.startswith("Remove {}"))]
    words = {*_WORD.findall(message.subject[:300])}
    named = merged([edit for edit in asking if edit.concern and not words.isdisjoint(edit.names)])
    groups = merged(asking)
    grave = [group for group in groups if group.concern is Concern.HIGH]
    large = [group for group in groups if group.size >= least and is_widespread([group], edits)]
    return next(iter(grave or named or large), None)


def _statement(edit: Edit) -> str:
    verb, _, rest = edit.phrase.partition(" ")
    places = places_of(edit) if edit.preposition else []
    place = f" {edit.preposition} {places[0]}" if places else ""
    return f"{verb.lower()}{'es' if verb.endswith(('s', 'ch')) else 's'} {rest}{place}"


def _extent(change: Change) -> str:
    scopes = " and ".join(scope.scope for scope in main_scopes(change))
    return f"{size_and_place(change)}, mainly in {scopes}" if scopes else size_and_place(change)
