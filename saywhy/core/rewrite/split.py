"""Shorten an over-long subject by moving its end into the body. No word is added, and only articles are lost."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from saywhy.core import placeholders
from saywhy.core.message import URL, Message
from saywhy.core.rewrite.draft import Draft, wrap
from saywhy.core.rewrite.words import looks_english
from saywhy.core.rules.verbs import opening_verb
from saywhy.core.width import columns

_PURPOSES = (
    "prevent|avoid|improve|reduce|allow|ensure|make|fix|stop|keep|support|enable|let|speed|save|match|align|help"
    "|simplify|enhance|eliminate|comply|work|handle|get|increase|provide|resolve|silence|satisfy|reflect|clarify|streamline|minimi[sz]e"
)
# A reason clause, or a second sentence, can stand alone in the body.
_REASON = re.compile(
    rf",? (?=(?:because|since|so that|so (?:we|it|they|the)|in order to|otherwise|due to|as (?:it|they|we|this)"
    rf"|to (?:not |better )?(?:{_PURPOSES})|porque|para que|para evitar|ya que|pois|parce que|afin|car|pour éviter"
    r"|weil|damit|чтобы|потому что|так как|т\.к\.|щоб|оскільки|бо) )",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"(?<!\.\w)(?<!\bvs)[.;] +(?=\w)|。| +(?:-{1,2}|[–—]) +")
_NEXT_ACTION = re.compile(r"(?:,? and|,) (?:also )?")
_CLAUSE = re.compile(
    r"[,:] (?!which |who |whose )(?=(?:[^\s,]+ ){3})|[，；]"
    r"| (?=(?:but|and not|when|if|unless|instead of|rather than|while) )"
)
_LINKS = (
    "that|which|where|by|into|with|without|for|in|on|from|to|as|at|via|using|during|after|before|que|con|com|avec|mit"
    "|para|pour|für|dans|en|em|na|al|ao|del|do|da|du|von|bei|beim|для|при|в|у|на"
)
# After these the rest is a fragment, so the body repeats the whole subject.
_PHRASE = re.compile(rf" (?=\(|(?:{_LINKS}) )")
_DANGLING = re.compile(
    rf"(?i) (?:{_LINKS}|an?|the|and|or|not|of|is|are|be|both|only|even|instead|used|based|due|such|according"
    r"|related|de|la|el|y|e|et|und|и)$"
)
# Japanese and Korean end with the verb, so there it is the end of the subject that must stay.
_VERB_LAST = re.compile(r"[\u3040-\u30ff\uac00-\ud7af]")
_PAUSE = re.compile(r"[、，,] ?| ")
_ARTICLE = re.compile(r"""(`[^`]*`|"[^"]*"|\B'[^']*')|(?<= )(?:the |an |a (?=(?!with|from)[a-z]{4}))""")
_BARE_BECAUSE = re.compile(r"(?i)because (?!of )")
_SHORTEST = 16
_WRAPPED_AT = 55
BULLET = re.compile(r" *(?:[-*+]|\d+[.)]) +")


def rejoined(message: Message) -> Message:
    """A first sentence that was wrapped onto the next lines, back on one line. A blank line would cut it in two."""
    subject = message.subject
    if not message.body or message.body[0].number != 2 or subject.endswith((".", "!", "?", ":", "。")):
        return message
    is_wrapped = len(subject) >= _WRAPPED_AT and message.body[0].text[0].islower()
    if not (is_wrapped or subject.endswith(",") or (_DANGLING.search(subject) and message.body[0].text[0].islower())):
        return message
    lines = (line.text for line in message.body)
    rest = list(takewhile(lambda text: text and not (BULLET.match(text) or URL.match(text)), lines))
    return message._replace(subject=" ".join([subject, *map(str.strip, rest)]), body=message.body[len(rest) :])


def shortened(draft: Draft, limit: int, body_limit: int | None) -> Iterator[Draft]:
    """Ways to bring the subject within the limit, best first."""
    subject = draft.subject
    prefix = draft.message.prefix
    summary = subject[len(prefix) :]

    def split(head: str, moved: str) -> Draft:
        return draft._replace(subject=head).with_paragraph(wrap(_as_sentence(moved), body_limit), first=True)

    def cuts(pattern: re.Pattern[str], shortest: int = _SHORTEST) -> list[tuple[str, str]]:
        matches = pattern.finditer(subject, len(prefix), limit + 30)
        halves = ((subject[: match.start()].rstrip(" ,:"), subject[match.end() :]) for match in matches)
        return [
            (head, rest)
            for head, rest in halves
            if rest and shortest <= columns(head) - columns(prefix) and columns(head) <= limit and _is_whole(head)
        ]

    for head, rest in sorted([*cuts(_SENTENCE)[:1], *cuts(_REASON)[:1]], key=lambda cut: len(cut[0]))[:1]:
        yield split(head, rest[len("because ") :] if _BARE_BECAUSE.match(rest) else rest)
        yield split(head, summary)
    terse = _ARTICLE.sub(r"\1", subject) if looks_english(summary) else subject
    if columns(terse := terse.removesuffix(".").rstrip(",")) <= limit:
        yield draft._replace(subject=terse)
    if _VERB_LAST.search(summary):
        ends = (prefix + summary[pause.end() :] for pause in _PAUSE.finditer(summary, max(0, len(summary) - limit)))
        for end in islice((end for end in ends if _SHORTEST <= columns(end) <= limit and _is_whole(end)), 1):
            yield split(end, summary)
    else:
        # Between two nouns, "and" is no place to cut: half of the subject would be false.
        actions = [(head, rest) for head, rest in cuts(_NEXT_ACTION) if opening_verb(rest)]
        for head, rest in [*actions[-1:], *cuts(_CLAUSE, limit // 3)[-1:]]:
            yield split(head, rest)
        for head, _ in cuts(_PHRASE)[-1:]:
            yield split(head, summary)
    # With no seam left, do as GitHub does with a long subject.
    for head, _ in [cut for cut in cuts(_PAUSE, 1) if columns(cut[0]) < limit][-1:]:
        yield split(f"{head}…", summary)
    yield split(prefix + placeholders.SHORT_SUBJECT, summary).leaving_open("subject-length")


def _is_whole(text: str) -> bool:
    """Whether it leaves no bracket, quotation or phrase open."""
    paired = all(text.count(left) == text.count(right) for left, right in ("()", "[]", "{}", "“”", "（）"))
    return paired and text.count('"') % 2 == 0 and text.count("`") % 2 == 0 and not _DANGLING.search(text)


def _as_sentence(text: str) -> str:
    first, _, _ = text.partition(" ")
    if first.replace("'", "").isalpha() and first.islower():  # not an identifier
        text = text[0].upper() + text[1:]
    ends_in_word = text[-1:].isalnum() and columns(text[-1]) == 1 and "://" not in text.rpartition(" ")[2]
    return f"{text}." if ends_in_word else text
