"""Find candidates to replace a subject that does not say what changed."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from posixpath import basename

from saywhy.core import placeholders
from saywhy.core.config.schema import Config
from saywhy.core.edits.summary import main_scopes, place_of
from saywhy.core.evidence import DESCRIPTION, Evidence
from saywhy.core.message import parse
from saywhy.core.references import find_references
from saywhy.core.rewrite.draft import Draft, wrap
from saywhy.core.rewrite.from_change import own_stems, summaries_from_change
from saywhy.core.rewrite.habits import in_habitual_style
from saywhy.core.rewrite.words import looks_english, stems
from saywhy.core.rules.rule import Context
from saywhy.core.rules.unfinished import without_wip_mark
from saywhy.core.rules.verbs import opening_verb
from saywhy.core.width import columns

DIFF = "the diff"

_PREAMBLE = re.compile(r"^(?:This(?: (?:PR|pull request|commit|change|patch))?|I) ")
_MOST_SENTENCES = 3
_MOST_FROM_DIFF = 4
_WORTH_KEEPING = 2
"""A vague subject moves to the body if it has this many informative words that the new subject lacks."""
_LONGEST_LOCAL_QUESTION = 48


def drafted_subjects(draft: Draft, evidence: Evidence, context: Context) -> Iterator[Draft]:
    """Yield drafts with a whole subject that comes from the title, the diff or the description, best first."""
    message = context.message
    title = parse(without_wip_mark(evidence.title))
    if evidence.sole and title.summary and title.summary != message.summary:
        subject = (message.prefix or title.prefix) + title.summary
        yield _replacing(draft, subject, context).crediting("the pull request's title")
    for subject in subjects_from_diff(evidence, context):
        yield _replacing(draft, subject, context).crediting(DIFF)
    about = " ".join([evidence.title, message.subject, *(file.path for file in (context.change or ())[:20])])
    for summary in islice(_announcements(evidence, about), _MOST_SENTENCES):
        subject = in_habitual_style(summary, context, evidence.recent_subjects)
        yield _replacing(draft, subject, context).crediting(DESCRIPTION)


def subjects_from_diff(evidence: Evidence, context: Context) -> Iterator[str]:
    """Yield subjects that fit the limit. They are in English, so an author who wrote another language gets none."""
    if context.change and looks_english(context.message.summary):
        summaries = summaries_from_change(context.message, context.change)
        subjects = (in_habitual_style(summary, context, evidence.recent_subjects) for summary in summaries)
        yield from islice((subject for subject in subjects if _fits(subject, context.config)), _MOST_FROM_DIFF)


def _announcements(evidence: Evidence, about: str) -> Iterator[str]:
    """Yield the description's sentences that read like a subject. Those of an issue ask for a change instead."""
    for source in evidence.sources:
        if evidence.sole and source.name == DESCRIPTION:
            from saywhy.core.rewrite.prose import paragraphs  # This import loads a Markdown parser.
            from saywhy.core.rewrite.remarks import is_remark

            for sentence in chain.from_iterable(each.sentences for each in paragraphs(source.text, evidence.template)):
                summary = _PREAMBLE.sub("", sentence).removesuffix(".")
                if opening_verb(summary) and not is_remark(summary, about):
                    yield summary[0].upper() + summary[1:]


def subject_with_question(draft: Draft, context: Context) -> Draft:
    """Return the author's subject with the question that it leaves open."""
    message = context.message
    question = _local_question(context) or placeholders.what_question(message)
    draft = draft.leaving_open("what")
    subject = f"{draft.subject.rstrip('. ')} {question}"
    if stems(message.summary) and _fits(subject, context.config):
        return draft._replace(subject=subject)
    return _replacing(draft, message.prefix + question, context)


def _local_question(context: Context) -> str | None:
    """Return a question that names the function, the file or the folder that changed."""
    change = context.change or ()
    scopes = main_scopes(change)
    place = scopes[0].scope if len(scopes) == 1 else place_of(change) if len(change) != 2 else None
    place = basename(place) if place and len(change) == 1 else place
    if not place or place in context.message.subject:
        return None
    question = f"<What {'was broken' if placeholders.is_fix(context.message) else 'changed'} in {place}?>"
    return question if len(question) <= _LONGEST_LOCAL_QUESTION else None


def _replacing(draft: Draft, subject: str, context: Context) -> Draft:
    old = context.message
    if find_references(old.summary) or len(own_stems(old, context.change or ()) - stems(subject)) >= _WORTH_KEEPING:
        draft = draft.with_paragraph(wrap(old.summary, context.config.body_limit), first=True)
    return draft._replace(subject=subject)


def _fits(subject: str, config: Config) -> bool:
    return columns(subject) <= (config.subject_limit or 100)
