"""Candidates to replace a subject that does not say what changed."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from saywhy.core import placeholders
from saywhy.core.change import Change
from saywhy.core.config.schema import Config
from saywhy.core.evidence import DESCRIPTION, Evidence
from saywhy.core.message import parse
from saywhy.core.references import find_references
from saywhy.core.rewrite.diff import place_of, subjects_from_diff
from saywhy.core.rewrite.draft import Draft, wrap
from saywhy.core.rewrite.words import looks_english, stems
from saywhy.core.rules.unfinished import without_wip_mark
from saywhy.core.rules.verbs import opening_verb
from saywhy.core.width import columns

_PREAMBLE = re.compile(r"^(?:This(?: (?:PR|pull request|commit|change|patch))?|I) ")
_MOST_SENTENCES = 3
_TELLING = 3
"""With this many content words, a vague subject still says something that should not be lost."""


def drafted_subjects(draft: Draft, evidence: Evidence, change: Change, config: Config) -> Iterator[Draft]:
    """Whole subjects taken from the evidence, best first."""
    message = draft.message
    title = parse(without_wip_mark(evidence.title))
    if evidence.sole and title.summary and title.summary != message.summary:
        subject = (message.prefix or title.prefix) + title.summary
        yield _replacing(draft, subject, config).crediting("the pull request's title")
    for summary in subjects_from_diff(change) if looks_english(message.summary) else ():
        subject = message.prefix + _cased(summary, message.prefix, message.summary)
        if subject.isprintable() and _fits(subject, config):
            yield _replacing(draft, subject, config).crediting("the diff")
    for summary in islice(_announcements(evidence), _MOST_SENTENCES):
        subject = message.prefix + _cased(summary, message.prefix, message.summary)
        yield _replacing(draft, subject, config).crediting(DESCRIPTION)


def _announcements(evidence: Evidence) -> Iterator[str]:
    """Sentences of the description that read like a subject. An issue's would ask for a change, not report one."""
    for source in evidence.sources:
        if evidence.sole and source.name == DESCRIPTION:
            from saywhy.core.rewrite.prose import paragraphs  # loads a Markdown parser

            for sentence in chain.from_iterable(paragraphs(source.text, evidence.template)):
                if opening_verb(summary := _PREAMBLE.sub("", sentence).removesuffix(".")):
                    yield summary[0].upper() + summary[1:]


def subject_with_gap(draft: Draft, change: Change, config: Config) -> Draft:
    """The author's subject, with the question that it leaves open."""
    message = draft.message
    gap = placeholders.what_gap(message)
    draft = draft.leaving_open("what")
    place = place_of(change)
    if place and place.isprintable() and place not in draft.subject and not placeholders.is_fix(message):
        local_gap = f"<What changed in {place}?>"
        gap = local_gap if placeholders.GAP.fullmatch(local_gap) and len(local_gap) <= 40 else gap
    subject = f"{draft.subject.rstrip('. ')} {gap}"
    if stems(message.summary) and _fits(subject, config):
        return draft._replace(subject=subject)
    return _replacing(draft, message.prefix + gap, config)


def _replacing(draft: Draft, subject: str, config: Config) -> Draft:
    old = draft.message.summary
    if find_references(old) or len(stems(old) - stems(subject)) >= _TELLING:
        draft = draft.with_paragraph(wrap(old, config.body_limit), first=True)
    return draft._replace(subject=subject)


def _cased(summary: str, prefix: str, old: str) -> str:
    return summary[0].lower() + summary[1:] if prefix and not old[:1].isupper() else summary


def _fits(subject: str, config: Config) -> bool:
    return columns(subject) <= (config.subject_limit or 100)
