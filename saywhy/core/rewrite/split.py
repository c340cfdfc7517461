"""Shorten a long subject by moving its reason or its second sentence into the body.

What stays must still be true by itself. A condition, an object or a list is never cut off: the author is asked.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from saywhy.core import placeholders
from saywhy.core.lazy_pattern import lazy_pattern
from saywhy.core.message import URL, Message
from saywhy.core.rewrite.draft import Draft, wrap
from saywhy.core.width import columns

BULLET = lazy_pattern(r" *(?:[-*+]|\d+[.)]) +")

_SHORTEST = 16
_WRAPPED_AT = 55

_SENTENCE_END = lazy_pattern(r"(?<!\.)\. +(?=[^\W\d])|; +(?=\w)|。")
_MAY_BE_ABBREVIATION = lazy_pattern(r"(?:\.\w|\b(?:\w|[A-Z][a-z]{1,3}|vs|cf|no|etc|max|min|incl|excl|resp|approx))$")
# After "temp." or "misc.", a lower-case letter continues the same sentence.
_OPENS_SENTENCE = lazy_pattern(r"[^a-z]|(?:it|this|they|these|we|the|also|now|fixes|closes)\b")
_REASON = lazy_pattern(
    r"""(?P<comma>,)?\ (?=(?:
        (?P<cause>because(?!\ of)|since\ (?:it|they|we|this|there)|porque|ya\ que|parce\ que|weil|потому\ что|так\ как
            |т\.к\.|оскільки)
      | (?P<infinitive>to\ (?:prevent|avoid|reduce|improve|ensure|speed\ up|silence|comply|satisfy|eliminate|fix
            |minimi[sz]e|work\ around))
      | so\ (?:that|we|it|they)|in\ order\ to|para\ que|para\ evitar|afin|pour\ éviter|damit|чтобы|щоб
      | (?<=,\ )(?:because|since|due\ to|so(?!\ (?:far|long))|as\ (?:it|they|we|this)|pois|car|бо)
    )\ ) | (?P<wide_comma>，)(?=因为|以免|以避免|以便|避免|防止)""",
    re.IGNORECASE | re.VERBOSE,
)
# "Don't fail the build because a linter is missing" does not say "Don't fail the build".
_NEGATION = lazy_pattern(
    r"(?i)n['’]t\b|\b(?:not?|dont|never|cannot|stop|avoid|prevent|without|only|just|não|nicht|keine?n?|pas|не)\b"
)
# In "Retry uploads that fail because the disk is full", the cause belongs to "fail".
_INNER_CLAUSE = lazy_pattern(
    r"(?i) (?:that|which|who|where|when|if|unless|while|que|qui|cuando|quando|si|wenn|когда|если|котор\w+|коли|якщо) "
    r"| \w{3,}(?:ed|ing)(?: (?:by|with|in|on|at)\b.*)?$| fails?$"
)
# In "Remove the lock that was taken to avoid a race", the purpose is that of the lock and not of its removal.
_HAS_OWN_PURPOSE = lazy_pattern(
    r"(?i) (?:that|which|who) | (?:\w{2,}[^e]ed|used|taken|made|written|meant|kept|put)$"
    r"|^(?:remov|revert|drop|delet|undo).* (?:changes?|commit|patch|hack|workaround|logic)$"
)
# "Make the timeout so that…" and "Rename it from Repair to fix all" are not whole without the rest.
_NEEDS_COMPLEMENT = lazy_pattern(
    r"(?i)^make (?:it|(?:the|an?)(?: \S+){1,2})$|^(?:renam|chang|switch).* from (?!.* to )"
)
# In "Show the days since it was created", "since" refers to a time.
_SPEAKS_OF_TIME = lazy_pattern(r"(?i)\b(?:time|age|(?:second|minute|hour|day|week|month|year|change|commit|event)s)\b")
# In "Allow admins to silence alerts", the infinitive is the change itself.
_TAKES_INFINITIVE = lazy_pattern(
    r"(?i)\b(?:allow|enabl|forc|permit|requir|tell|ask|teach|want|need|tr[yi]|attempt|fail|refus|caus|help|prompt|remind"
    r"|offer|ability|able|unable|possible|option|way|how|whether|easier|enough|too)(?:e?s|e|ed|ing|ure)?\b"
)
_QUALIFIES = (
    r"but|except|unless|if|when(?:ever)?|while|until|only|not|however|otherwise|else|or|and|instead|rather|without"
    r"|with|for|on|in|from|to|after|before|provided|as long as|that|which|where"
)
_OPENS_WITH_QUALIFIER = lazy_pattern(rf"(?i)(?:{_QUALIFIES})\b")
_LIMITS = lazy_pattern(
    r"(?i)\b(?:only|except|unless|but|applies|temporarily|for now)\b"
    r"|\b(?:sauf|nur|außer|solo|sólo|excepto|apenas|только|кроме|лише)\b"
    r"|仅|只|除|のみ|だけ|ただし"
)
_ENDS_MID_PHRASE = lazy_pattern(
    r"(?i) (?:that|which|where|by|into|with|without|for|in|on|from|to|as|at|via|using|during|after|before|an?|the|and"
    r"|or|not|of|is|are|be|both|only|even|just|mainly|mostly|partly|also|instead|used|based|due|such|according|related"
    r"|que|con|com|avec|mit|para|pour|für|dans|en|em|na|al|ao|del|do|da|du|von|bei|beim|de|la|el|y|e|et|und"
    r"|для|при|в|у|на|и|того|так|in order)$"
)
_BECAUSE = lazy_pattern(r"(?i)^because (?!of )")


def rejoined(message: Message) -> Message:
    """Put a first sentence that was wrapped onto the next lines back on one line, or a blank line would cut it."""
    subject = message.subject
    if not message.body or message.body[0].number != 2 or subject.endswith((".", "!", "?", ":", "。")):
        return message
    second = message.body[0].text.lstrip()
    runs_on = len(subject) >= _WRAPPED_AT or _ENDS_MID_PHRASE.search(subject) or _OPENS_WITH_QUALIFIER.match(second)
    if not (subject.endswith(",") or (runs_on and second[0].islower())):
        return message
    lines = (line.text for line in message.body)
    rest = list(takewhile(lambda text: text and not (BULLET.match(text) or URL.match(text)), lines))
    return message._replace(subject=" ".join([subject, *map(str.strip, rest)]), body=message.body[len(rest) :])


def shortened(draft: Draft, limit: int, body_limit: int | None) -> Iterator[Draft]:
    """Yield ways to bring the subject within the limit, best first. The last asks the author."""
    prefix = draft.message.prefix
    summary = draft.subject[len(prefix) :]

    def split(head: str, moved: str) -> Draft:
        return draft._replace(subject=prefix + head).with_paragraph(wrap(_as_sentence(moved), body_limit), first=True)

    if summary.endswith(".") and not summary.endswith("..") and columns(draft.subject) == limit + 1:
        yield draft._replace(subject=draft.subject[:-1])
    for head, rest in sorted(_safe_cuts(summary, limit), key=lambda cut: len(cut[0])):
        if _SHORTEST <= columns(head) <= limit - columns(prefix) and _is_whole(head):
            yield split(head, _BECAUSE.sub("", rest))
            yield split(head, summary)
            break
    yield split(placeholders.SHORT_SUBJECT, summary).leaving_open("subject-length")


def _safe_cuts(summary: str, limit: int) -> Iterator[tuple[str, str]]:
    """Yield each start of the summary that is true without the rest, together with that rest."""
    for match in _SENTENCE_END.finditer(summary, 0, limit + 5):
        head, rest = summary[: match.start()], summary[match.end() :]
        if match[0].startswith(".") and (_MAY_BE_ABBREVIATION.search(head) or not _OPENS_SENTENCE.match(rest)):
            continue
        if rest and not (_OPENS_WITH_QUALIFIER.match(rest) or _LIMITS.search(rest)):
            yield head, rest
    for match in _REASON.finditer(summary, 0, limit + 30):
        head, rest = summary[: match.start()], summary[match.end() :]
        is_set_off = match["comma"] or match["wide_comma"]
        is_ambiguous = (
            _NEGATION.search(head)
            or _NEEDS_COMPLEMENT.search(head)
            or (not match["cause"] and _HAS_OWN_PURPOSE.search(head))
            or (rest.lower().startswith("since") and _SPEAKS_OF_TIME.search(head))
            or (match["cause"] and _INNER_CLAUSE.search(head))
            or (match["infinitive"] and _TAKES_INFINITIVE.search(head))
        )
        if (is_set_off or not is_ambiguous) and not _LIMITS.search(rest):
            yield head, rest


def _is_whole(text: str) -> bool:
    """Say whether the text leaves no bracket, quotation or phrase open."""
    paired = all(text.count(left) == text.count(right) for left, right in ("()", "[]", "{}", "“”", "（）", "«»"))
    quotes = (text.count('"'), text.count("`"), len(re.findall(r"\B'|'\B", text)))
    return paired and not any(count % 2 for count in quotes) and not _ENDS_MID_PHRASE.search(text)


def _as_sentence(text: str) -> str:
    first, _, _ = text.partition(" ")
    if first.replace("'", "").isalpha() and first.islower():  # An identifier keeps its letter case.
        text = text[0].upper() + text[1:]
    ends_in_word = text[-1:].isalnum() and columns(text[-1]) == 1 and "://" not in text.rpartition(" ")[2]
    return f"{text}." if ends_in_word else text
