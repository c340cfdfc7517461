"""A placeholder is a question in angle brackets that a suggestion leaves for the author to answer."""

import re

from saywhy.core.lazy_pattern import lazy_pattern
from saywhy.core.message import Message

PLACEHOLDER = lazy_pattern(r"(?<![\w`])<(?:What|Why|Which|Who|How) [^<>\n]{3,120}\?>(?!`)")

SHORT_SUBJECT = "<What is the gist, in one line?>"
TYPE = "<Which type?>"
TICKET = "<Which issue is this for?>"
SIGNOFF = "<Who signs this off (git commit -s)?>"

# Later in a subject these words are often names or adjectives, as in "Deprecate the `resolve` option".
_FIX = lazy_pattern(
    r"(?i)^\W*(?:(?:small|minor|quick|another|more|some|try(?:ing)? to|attempt to) )?"
    r"(?:(?:bug|hot)?fix(?:e[sd]|ing)?|correct(?:s|ed)?|repair(?:s|ed)?|resolve[sd]?|work ?around)(?![\w.-]\w|\w)"
    r"|(?:^| )(?:bug ?|hot)?fix(?:e[sd])?\W*$|\b(?:corrig|correç|arregl|behob|исправ|виправ)|修复|修正|수정"
)
_REMOVED_NAME = lazy_pattern(
    r"(?i:remov|delet|drop|deprecat)\w* (?:the )?`?(?=[\w.-]*(?:`|\w[_.]\w|[a-z][A-Z])|--)([\w.-]{2,60})(?<!\.)"
)
_REASON_QUESTIONS = (
    (r"revert|undo|roll(?:ed)? ?back", "What went wrong with the change that this undoes?"),
    (r"remov|delet|drop|disabl|deprecat|skip", "Why is it no longer wanted?"),
    (r"renam", "What was wrong with the old name?"),
    (
        r"refactor|mov(?:e|ing)|extract|split|simplif|rewr|restructur|reorgani|inlin",
        "What does this make easier?",
    ),
    (r"perf\b|optimi|speed|cach", "What was slow before?"),
    (r"bump|upgrad|downgrad|pin", "What needs this version?"),
    (r"replac|switch|us(?:e|ing)|migrat|convert", "What was wrong with the old way?"),
    (r"increas|decreas|rais|lower|reduc|set|limit|cap\b", "What went wrong with the old value?"),
    (r"handl|prevent|avoid|guard|check|validat|ensur|don't|do not", "What went wrong without this?"),
    (r"feat|add|allow|support|implement|introduc|creat|enabl|expos", "What is this needed for?"),
)


def without_placeholders(text: str) -> str:
    return PLACEHOLDER.sub("", text) if "?>" in text else text


def is_fix(message: Message) -> bool:
    return bool(_FIX.search(message.summary[:200]) or _FIX.search(message.prefix))


def what_question(message: Message) -> str:
    return "<What was broken, and where?>" if is_fix(message) else "<What exactly changed?>"


def why_question(message: Message) -> str:
    """Return the question that fits the kind of change which the subject announces."""
    if removed := _REMOVED_NAME.match(message.summary):
        return f"<What replaces `{removed[1]}`?>"
    if is_fix(message):
        return "<What went wrong before this fix?>"
    header = message.conventional
    for opening in (message.summary, header.type if header else ""):
        for verbs, question in _REASON_QUESTIONS:
            if re.match(verbs, opening, re.IGNORECASE):
                return f"<{question}>"
    return "<Why is this change needed?>"
