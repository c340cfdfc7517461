"""The `match` rule: the message accounts for its change."""

from collections.abc import Iterator

from saywhy.core.change import Change
from saywhy.core.rules.meaning import WHAT, WHY
from saywhy.core.rules.rule import Context, Problem, Rule

_DESCRIBE = "Describe that too, or move it to a commit of its own."
_UNSURE = 0.5
"""This replaces the score of a message in a language that the model cannot read."""
_LEAST_WORDS = 10
"""A diff with fewer different words shows too little to say that a message is not about it."""
_CORRECT = "Check the name, and that this is the right message."


def _check_match(context: Context) -> Iterator[Problem]:
    config, change = context.config, context.change
    is_on = (
        context.change_thresholds and config.strictness != "lenient" and (config.setting(WHAT) or config.setting(WHY))
    )
    if is_on and change and (problem := _problem(context, change) or _other_commit(context, change)):
        yield Problem(problem)


def _problem(context: Context, change: Change) -> str | None:
    from saywhy.core.matching.claims import claim_of
    from saywhy.core.matching.left_out import left_out
    from saywhy.core.matching.names import absent_name, absent_work

    message = context.message
    mismatch = context.change_scores.mismatch if context.change_scores else _UNSURE
    if claim := claim_of(message):
        from saywhy.core.matching.played_down import played_down  # few subjects need its patterns

        if evidence := played_down(message, claim, change, mismatch):
            return f"{evidence} {_DESCRIBE}"
    if evidence := absent_name(message, change, mismatch) or absent_work(message, change):
        return f"{evidence} {_CORRECT}"
    if not (claim and claim.is_plain) and (evidence := left_out(message, change)):
        return f"{evidence} {_DESCRIBE}"
    return None


def _other_commit(context: Context, change: Change) -> str | None:
    scores, thresholds = context.change_scores, context.change_thresholds
    if not (scores and thresholds and scores.mismatch >= thresholds.mismatch):
        return None
    from saywhy.core.matching.words import content_stems

    if len(content_stems(" ".join(file.patch for file in change[:20]))) < _LEAST_WORDS:
        return None
    from saywhy.core.edits.explanations import what_sentence

    return f"This seems to describe another change. {what_sentence(change)} Check that this is the right message."


MATCH = Rule(
    id="match",
    title="Does not match its change",
    description="The message accounts for the change. It applies where `what` or `why` does, except under `lenient`.",
    default=True,
    of_form=False,
    order=15,
    check=_check_match,
)
