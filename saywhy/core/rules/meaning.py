"""The `what` and `why` rules: what the classifier's scores mean for one message."""

import re
from collections.abc import Iterator

from saywhy.core.file_kinds import routine_kinds
from saywhy.core.message import Message
from saywhy.core.placeholders import is_fix
from saywhy.core.rules.references import refers_to_issue
from saywhy.core.rules.rule import Context, Note, Problem, Rule
from saywhy.core.scoring import EVEN, Scores, lacks_what, lacks_why

# The subject that GitHub's web editor offers names only a place. The classifier doubts it, but not enough to
# flag it. For the files left out here, the place says what changed.
_PLACE_ONLY = re.compile(
    r"(?i)(?:update[sd]?|edit(?:ed)?|modif(?:y|ied)|changed?) (?!\S*(?:lock|change|release|news|requirements|go\.sum))"
    r"(?:\S+\.[a-z]\w{0,5}|readme|dockerfile|makefile)"
)


def _check_what(context: Context) -> Iterator[Problem]:
    message, scores, thresholds = context.message, context.scores, context.thresholds
    if message.is_empty or (
        scores and thresholds and (lacks_what(scores, thresholds) or _names_only_a_place(message, scores))
    ):
        yield Problem("Say what changed: a reader cannot tell without opening the diff.")


def _names_only_a_place(message: Message, scores: Scores) -> bool:
    # The score keeps its say, so that a team can teach the model that such a subject is enough.
    return scores.what < EVEN.what and not message.body and bool(_PLACE_ONLY.fullmatch(message.summary[:300]))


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
    message, scores, thresholds = context.message, context.scores, context.thresholds
    strictness = context.config.strictness
    if not (scores and thresholds and lacks_why(scores, thresholds, strictness)):
        return
    if message.is_empty and context.config.setting(WHAT):
        return
    if strictness != "strict" and refers_to_issue(context):
        return
    if strictness != "strict" and (kinds := routine_kinds(context.change or ())):
        yield Note(f"changes only {' and '.join(kinds)}, so it needs no reason")
    else:
        question = "what was wrong before this fix" if is_fix(message) else "the problem solved, or what is gained"
        yield Problem(f"Say why: {question}.", message.body[0].number if message.body else 1)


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
