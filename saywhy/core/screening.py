"""The first stage: pass the commits that are plainly fine on a quick estimate, so that the encoder need not read them.

It never makes a finding. A commit that it does not pass is judged in full.
"""

from saywhy.core.rules.rule import Context
from saywhy.core.scoring import Estimate

_LEAST_WHAT = 0.7
"""A vague message is always read, because its scores also decide which drafts count as better."""
_MOST_MISMATCH = 0.85
_ASSUMED_MISMATCH = 0.99
"""The rules get this share of the threshold as the score, so a commit is read wherever `match` could have evidence."""


def may_screen(context: Context) -> bool:
    """`strict` and a message without a diff rest on the text, which only the encoder reads well enough."""
    thresholds = context.change_thresholds
    return bool(thresholds and thresholds.screen and context.change and context.config.strictness != "strict")


def screened(context: Context, estimate: Estimate) -> Context | None:
    """Return the context in which to apply the rules, or None if the estimate leaves any doubt."""
    scores, beside, thresholds = estimate.scores, estimate.change_scores, context.change_thresholds
    assert thresholds
    if scores.what < _LEAST_WHAT or beside.speak >= thresholds.screen or beside.mismatch > _MOST_MISMATCH:
        return None
    mismatch = _ASSUMED_MISMATCH * min(thresholds.mismatch, 1)
    return context._replace(scores=scores, change_scores=beside._replace(mismatch=mismatch))
