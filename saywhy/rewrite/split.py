"""Shorten an over-long subject by moving its end into the body. No word is lost and none is added."""

import re
from collections.abc import Iterator

from saywhy import gaps
from saywhy.rewrite.draft import Draft, wrap
from saywhy.rules.form import columns

_PURPOSES = (
    "prevent|avoid|improve|reduce|allow|ensure|make|fix|stop|keep|support|enable|let|speed|save|match|align|help"
    "|simplify|enhance|eliminate|comply|work|handle|get|increase|provide|resolve|silence|satisfy|reflect|clarify"
)
# A reason clause, or a second sentence, can stand alone in the body.
_REASON = re.compile(
    rf",? (?=(?:because|since|so that|so (?:we|it|they|the)|in order to|otherwise|due to|as (?:it|they|we|this)"
    rf"|to (?:not |better )?(?:{_PURPOSES})|porque|para que|para evitar|ya que|pois|parce que|afin|car|pour éviter"
    r"|weil|damit|чтобы|потому что|так как|щоб|оскільки|бо) )",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.;] +(?=\w)|。| +(?:-{1,2}|[–—]) +")
# After these the rest is a fragment, so the body repeats the whole subject.
_CLAUSE = re.compile(r"[,:] |[，、；]| (?=\(|(?:and|but|when|if|by|instead|rather|which|while|without|after|before) )")
_PHRASE = re.compile(
    r" (?=(?:that|where|with|for|in|on|from|to|as|at|via|using|during|con|com|avec|mit|para|pour|für|dans|en|em"
    r"|no|na|y|e|et|und|bei|beim|для|при|в|у|на|и|і|та) )"
)
_BARE_BECAUSE = re.compile(r"(?i)because (?!of )")
_SHORTEST = 16


def shortened(draft: Draft, limit: int, body_limit: int | None) -> Iterator[Draft]:
    """Ways to bring the subject within the limit, best first."""
    subject = draft.subject
    prefix = draft.message.prefix

    def split(head: str, moved: str) -> Draft:
        return draft._replace(subject=head).with_paragraph(wrap(_as_sentence(moved), body_limit), first=True)

    summary = subject[len(prefix) :]
    for pattern in (_REASON, _SENTENCE):
        for head, rest in _cuts(subject, pattern, len(prefix), limit)[:1]:
            yield split(head, rest[len("because ") :] if _BARE_BECAUSE.match(rest) else rest)
            yield split(head, summary)
    for pattern in (_CLAUSE, _PHRASE):
        for head, _ in _cuts(subject, pattern, len(prefix), limit)[-1:]:
            yield split(head, summary)
    yield split(prefix + gaps.SHORT_SUBJECT, summary).leaving_open("subject-length")


def _cuts(subject: str, pattern: re.Pattern[str], start: int, limit: int) -> list[tuple[str, str]]:
    cuts = (
        (subject[: m.start()].rstrip(" ,:"), subject[m.end() :]) for m in pattern.finditer(subject, start, limit + 30)
    )
    return [
        (head, rest)
        for head, rest in cuts
        if rest and columns(head[start:]) >= _SHORTEST and columns(head) <= limit and _is_whole(head)
    ]


def _is_whole(text: str) -> bool:
    """Whether it leaves no bracket or quotation open."""
    paired = all(text.count(left) == text.count(right) for left, right in ("()", "[]", "{}", "“”", "（）"))
    return paired and text.count('"') % 2 == 0 and text.count("`") % 2 == 0


def _as_sentence(text: str) -> str:
    first, _, _ = text.partition(" ")
    if first.isalpha() and first.islower():  # not an identifier
        text = text[0].upper() + text[1:]
    ends_in_word = text[-1:].isalnum() and columns(text[-1]) == 1 and "://" not in text.rpartition(" ")[2]
    return f"{text}." if ends_in_word else text
