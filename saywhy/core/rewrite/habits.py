"""Give a drafted subject the prefix and the letter case that the repository's other subjects have."""

import re
from collections import Counter
from collections.abc import Sequence

from saywhy.core.message import Message, parse
from saywhy.core.rules.conventional import CONVENTIONAL_TYPES, guess_type
from saywhy.core.rules.rule import Context

_FEWEST_SUBJECTS = 3
_HABIT_SHARE = 0.6
_AREA = re.compile(r"\[?([\w./-]+)(?:\]:?|:) ")


def in_habitual_style(summary: str, context: Context, history: Sequence[str]) -> str:
    """Return the subject for a summary that starts with a capital. A prefix that the author wrote stays."""
    old = context.message
    others = [parse(subject) for subject in history if not subject.startswith(("Merge ", "Revert "))]
    others = [other for other in others if other.subject != old.subject and other.summary[:1].isalpha()]
    prefix = old.prefix or _habitual_prefix(context._replace(message=parse(summary)), others)
    prefix = f"{prefix} " if prefix and not prefix.endswith((" ", "：")) else prefix
    alike = [other for other in others if bool(other.prefix) == bool(prefix)]
    if len(alike) >= _FEWEST_SUBJECTS:
        is_lower = _is_habit([other.summary[0].islower() for other in alike])
    else:
        is_lower = prefix.endswith(": ") and not (old.prefix and old.summary[:1].isupper())
    return prefix + (summary[0].lower() + summary[1:] if is_lower else summary)


def _is_habit(answers: Sequence[bool]) -> bool:
    return len(answers) >= _FEWEST_SUBJECTS and sum(answers) >= _HABIT_SHARE * len(answers)


def _habitual_prefix(context: Context, others: Sequence[Message]) -> str:
    if _is_habit([bool(other.conventional and other.conventional.type in CONVENTIONAL_TYPES) for other in others]):
        kind = guess_type(context)
        return f"{kind}: " if kind else ""
    if not context.change or not _is_habit([bool(other.prefix) for other in others]):
        return ""
    # An area fits if the path of every changed file names it.
    names = [{*re.split(r"[/.]", file.path.lower())} for file in context.change]
    for prefix, _ in Counter(other.prefix for other in others).most_common():
        area = _AREA.fullmatch(prefix)
        if area and all(name.issuperset(re.split(r"[/.]", area[1].lower())) for name in names):
            return prefix
    return ""
