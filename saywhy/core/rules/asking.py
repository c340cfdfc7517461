"""Decide from the model's scores whether to ask an author what changed, or why.

`strict` looks at the text alone. The other levels look at the message beside its change, if the model can.
"""

from saywhy.core.file_kinds import routine_kinds
from saywhy.core.lazy_pattern import lazy_pattern
from saywhy.core.rules.references import refers_to_issue
from saywhy.core.rules.rule import Context
from saywhy.core.scoring import EVEN, lacks_what, lacks_why

_LIKELY = 0.5
# The subject that GitHub's web editor offers names only a file. A text-only model scores it low, but not low enough to
# flag it. For the files that are excluded here, the name says what changed.
_PLACE_ONLY = lazy_pattern(
    r"(?i)(?:update[sd]?|edit(?:ed)?|modif(?:y|ied)|changed?) (?!\S*(?:lock|change|release|news|requirements|go\.sum))"
    r"(?:\S+\.[a-z]\w{0,5}|readme|dockerfile|makefile)"
)


def asks_what(context: Context) -> bool:
    message, scores, thresholds, beside = context.message, context.scores, context.thresholds, context.change_scores
    if not (scores and thresholds):
        return False
    if context.config.strictness == "strict" or not beside:
        names_a_place = not message.body and bool(_PLACE_ONLY.fullmatch(message.summary[:300]))
        return lacks_what(scores, thresholds) or (names_a_place and lacks_what(scores, EVEN))
    if not _is_worth_a_comment(context):
        return False
    if context.config.strictness == "lenient":
        return lacks_what(scores, thresholds)
    # If both scores are uncertain, ask about the likelier fault.
    return lacks_what(scores, EVEN) or (_gives_no_reason(context) and 1 - scores.what > beside.need)


def asks_why(context: Context) -> bool:
    scores, thresholds, beside = context.scores, context.thresholds, context.change_scores
    strictness = context.config.strictness
    if not (scores and thresholds) or strictness == "lenient":
        return False
    if strictness == "strict":
        return lacks_why(scores, thresholds, strictness)
    if not _gives_no_reason(context):
        return False
    if not beside:
        return lacks_why(scores, thresholds, strictness) and not routine_kinds(context.change or ())
    return _is_worth_a_comment(context) and (beside.need >= _LIKELY or not asks_what(context))


def excuse(context: Context) -> str | None:
    """Say why `balanced` asks for no reason. The scores may be estimates, so this never claims that none is given."""
    if context.config.strictness != "balanced" or not context.change or not _gives_no_reason(context):
        return None
    if asks_what(context):
        return None
    if kinds := routine_kinds(context.change):
        return f"changes only {' and '.join(kinds)}, so it needs no reason"
    return "a maintainer is unlikely to ask why this change was made" if context.change_scores else None


def _gives_no_reason(context: Context) -> bool:
    return context.scores is not None and context.scores.why < EVEN.why and not refers_to_issue(context)


def _is_worth_a_comment(context: Context) -> bool:
    assert context.change_scores and context.change_thresholds
    least = context.change_thresholds
    return context.change_scores.speak >= (least.speak_without_diff if context.change is None else least.speak)
