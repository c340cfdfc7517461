"""The `what` and `why` rules. `asking` decides when they apply."""

from collections.abc import Iterator

from saywhy.core.placeholders import is_fix
from saywhy.core.rules.asking import asks_what, asks_why, excuse
from saywhy.core.rules.rule import Context, Note, Problem, Rule

_SAY_WHAT = "Say what changed: a reader cannot tell without opening the diff."


def _check_what(context: Context) -> Iterator[Problem]:
    if context.message.is_empty or asks_what(context):
        from saywhy.core.edits.explanations import what_sentence  # a message that passes never needs its patterns

        touched = what_sentence(context.change)
        yield Problem(f"Say what changed. {touched}" if touched else _SAY_WHAT)


WHAT = Rule(
    id="what",
    title="Does not say what changed",
    description="The message says what changed.",
    default=True,
    of_form=False,
    needs_model=True,
    order=20,
    check=_check_what,
)


def _check_why(context: Context) -> Iterator[Problem | Note]:
    message = context.message
    if message.is_empty and context.config.setting(WHAT):
        return
    if not asks_why(context):
        if reason := excuse(context):
            yield Note(reason)
    else:
        from saywhy.core.edits.explanations import what_sentence, why_sentence

        question = "what was wrong before this fix" if is_fix(message) else "the problem solved, or what is gained"
        cause = why_sentence(message, context.change)
        is_repeated = context.applies(WHAT) and asks_what(context) and cause == what_sentence(context.change)
        sentences = filter(None, [f"Say why: {question}.", None if is_repeated else cause])
        yield Problem(" ".join(sentences), message.body[0].number if message.body else 1)


WHY = Rule(
    id="why",
    title="Does not say why",
    description="The message says why.",
    default=True,
    of_form=False,
    needs_model=True,
    order=30,
    check=_check_why,
)
