"""Choose the best rewrite that the evidence allows, and judge it again before anyone sees it.

The search for each message is a generator that yields drafts to be judged, so all messages share classifier batches.
The modules that read a diff are imported late, because a fault of form needs none of them.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from saywhy.core import placeholders
from saywhy.core.assessor import Assessment, Assessor
from saywhy.core.config.schema import Config
from saywhy.core.message import parse, split_footer
from saywhy.core.rewrite.case import Case, Reworder
from saywhy.core.rewrite.draft import Draft, wrap
from saywhy.core.rewrite.form import fixed
from saywhy.core.rewrite.split import rejoined
from saywhy.core.rules.match import MATCH
from saywhy.core.rules.rule import Context
from saywhy.core.rules.unfinished import without_wip_mark
from saywhy.core.scoring import EVEN, lacks_what
from saywhy.core.verdict import Suggestion

if TYPE_CHECKING:
    from saywhy.core.rewrite.reasons import ReasonFinder

MAX_REWRITTEN_LENGTH = 20_000
MAX_REWORDED = 5
"""One call sends at most this many messages to a language model, so that a slow one cannot hold up a check."""
_MOST_REASONS = 3

Search = Generator[Draft, Assessment, Draft | None]
Finder = Callable[[], "ReasonFinder"]


def suggest_all(
    cases: Sequence[Case], assessor: Assessor, subjects: Sequence[str], reword: Reworder | None
) -> list[Suggestion | None]:
    """Return a suggestion or None for each case. `subjects` are those of all the commits judged together."""

    @cache
    def finder() -> "ReasonFinder":
        from saywhy.core.rewrite.reasons import ReasonFinder  # This import loads a Markdown parser.

        return ReasonFinder(assessor, subjects)

    drafts = _run([_search(case, assessor, finder) for case in cases], cases, assessor)
    if reword:
        drafts = _reworded_by_model(cases, drafts, assessor, reword)
    return [draft and draft.as_suggestion() for draft in drafts]


def _run(searches: Sequence[Search], cases: Sequence[Case], assessor: Assessor) -> list[Draft | None]:
    results: list[Draft | None] = [None] * len(searches)
    answers: dict[int, Assessment | None] = dict.fromkeys(range(len(searches)))
    while answers:
        asked: dict[int, Draft] = {}
        for index, answer in answers.items():
            try:
                asked[index] = next(searches[index]) if answer is None else searches[index].send(answer)
            except StopIteration as finished:
                results[index] = finished.value
        assessments = assessor.assess([_context(draft, cases[index], assessor) for index, draft in asked.items()])
        answers = dict(zip(asked, assessments, strict=True))
    return results


def _context(draft: Draft, case: Case, assessor: Assessor) -> Context:
    return assessor.context(case.message, case.commit, case.change).about(draft)


def _search(case: Case, assessor: Assessor, finder: Finder) -> Search:
    if len(case.message.own_text) > MAX_REWRITTEN_LENGTH:
        return None
    draft = _starting_point(case)
    # Where a finding asks why, so does the suggestion, even if its new subject would pass without a reason.
    needs_reason = "why" in case.rules
    if "match" in case.rules:
        if not (matching := (yield from _matching_subject(draft, case, assessor))):
            return None
        draft = matching
    elif "what" in case.rules or not draft.subject:
        draft = yield from _better_subject(draft, case, assessor, finder)

    if not needs_reason and (passing := (yield from _first_passing([draft], case, assessor))):
        return passing
    asking = draft.with_paragraph(_why_question(draft, case, assessor)).leaving_open("why")
    return (yield from _first_passing([*_with_reasons(draft, case, assessor, finder), asking], case, assessor))


def _why_question(draft: Draft, case: Case, assessor: Assessor) -> str:
    # A subject that is only a question no longer shows the kind of change.
    subject = parse(placeholders.without_placeholders(draft.subject))
    message = subject if subject.summary else case.message
    if not assessor.scorer:  # No finding asks why, so the question is only there to fill the body.
        return placeholders.why_question(message)
    from saywhy.core.edits.explanations import question_about

    question = f"<{question_about(message, case.change) or ''}>"
    fits = len(question) <= (assessor.config.body_limit or len(question))
    return question if fits and placeholders.PLACEHOLDER.fullmatch(question) else placeholders.why_question(message)


def _matching_subject(draft: Draft, case: Case, assessor: Assessor) -> Search:
    """Draft a subject from the diff alone, because the author's prefix and summary describe something else.

    A message with a body or a reference gets none: only its author knows which parts of it belong to this change.
    """
    from saywhy.core.references import find_references
    from saywhy.core.rewrite.subjects import DIFF, subjects_from_diff
    from saywhy.core.rewrite.words import looks_english

    if looks_english(case.message.summary) and not (draft.body or find_references(case.message.subject)):
        context = assessor.context(parse(""), case.commit, case.change)
        for subject in subjects_from_diff(case.evidence, context):
            candidate = draft._replace(subject=subject).crediting(DIFF)
            if not (yield candidate).rules & {"what", "match"}:
                return candidate
    return None


def _better_subject(
    draft: Draft, case: Case, assessor: Assessor, finder: Finder
) -> Generator[Draft, Assessment, Draft]:
    """Return the first draft that says what changed, or else one that asks."""
    from saywhy.core.rewrite.subjects import DIFF, drafted_subjects, subject_with_question
    from saywhy.core.rewrite.words import stems

    context = _context(draft, case, assessor)
    for candidate in drafted_subjects(draft, case.evidence, context):
        # The subject is judged alone, because a good body would let a vague subject pass.
        assessment = yield candidate._replace(body="", trailers="")
        # A subject that is drafted from the diff is always specific, so it only has to pass.
        if not assessment.rules & {"what", "match"} and (DIFF in candidate.sources or _says_what(assessment)):
            return candidate
    # A subject that names only a file is enough if the author's sentences in the body say the rest.
    for candidate in _with_reasons(draft, case, assessor, finder) if stems(draft.message.summary) else ():
        if _says_what((yield candidate)):
            return candidate
    return subject_with_question(draft, context)


def _says_what(assessment: Assessment) -> bool:
    return "what" not in assessment.rules and not (assessment.scores and lacks_what(assessment.scores, EVEN))


def _starting_point(case: Case) -> Draft:
    """Return the author's message without its mark of unfinished work and without our earlier questions."""
    message = rejoined(case.message)
    subject = placeholders.without_placeholders(message.subject.removeprefix(f"{placeholders.TYPE}: ")).strip()
    if "wip" in case.rules:
        subject = without_wip_mark(subject)
    rest = parse(placeholders.without_placeholders(f"-\n\n{message.rest_text}"))
    body, footer = split_footer(rest)
    return Draft(subject, body, footer, message.suffix)


def _with_reasons(draft: Draft, case: Case, assessor: Assessor, finder: Finder) -> Iterator[Draft]:
    if case.evidence.sources:
        message = parse(placeholders.without_placeholders(draft.text))
        passages = finder().reasons_for(message, case.evidence, case.change or (), case.message.summary)
        for passage in passages[:_MOST_REASONS]:
            paragraph = wrap(passage.text, assessor.config.body_limit)
            yield (
                draft
                if paragraph in draft.body
                else draft.with_paragraph(paragraph, first=True).crediting(passage.source)
            )


def _first_passing(drafts: Iterable[Draft], case: Case, assessor: Assessor) -> Search:
    """Return the first draft that, with its form fixed, has no findings but those that its placeholders stand for."""
    for draft in drafts:
        for candidate in fixed(draft, _context(draft, case, assessor)):
            allowed = candidate.open_rules - {"subject-length"} | ({"wip"} if candidate.open_rules else set())
            if (yield candidate).rules <= allowed:
                return candidate
    return None


def _reworded_by_model(
    cases: Sequence[Case], drafts: list[Draft | None], assessor: Assessor, reword: Reworder
) -> list[Draft | None]:
    from saywhy.core.rewrite import wording

    drafts = list(drafts)
    wanted = ((index, draft) for index, draft in enumerate(drafts) if draft and cases[index].rules & {"what", "why"})
    for index, draft in islice(wanted, MAX_REWORDED):
        case = cases[index]
        if not (draft.sources or case.change):
            continue  # There is nothing to base the wording on.
        answer = reword(wording.INSTRUCTIONS, wording.request_for(draft, case))
        if answer is None:
            break
        candidate = wording.reworded(draft, case, answer, assessor.config)
        # The model's wording must match the change even where the config has the `match` rule off.
        if candidate and not any(MATCH.check(_context(candidate, case, assessor)._replace(config=Config()))):
            drafts[index] = _run([_first_passing([candidate], case, assessor)], [case], assessor)[0] or draft
    return drafts
