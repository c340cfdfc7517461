"""Accept a reason that the pull request's description gives in place of the message, where the config allows it."""

from collections.abc import Callable, Sequence

from saywhy.core.assessor import Assessment, Assessor
from saywhy.core.commit import Commit
from saywhy.core.evidence import DESCRIPTION, Evidence
from saywhy.core.message import parse
from saywhy.core.rewrite.reasons import ReasonFinder
from saywhy.core.rules.rule import Context
from saywhy.core.scoring import EVEN
from saywhy.core.verdict import Finding

_ACCEPTED = f"{DESCRIPTION} gives the reason"
_HINT = f"You can also give the reason in {DESCRIPTION}."


def with_described_reasons(
    contexts: Sequence[Context],
    assessments: Sequence[Assessment],
    assessor: Assessor,
    subjects: Sequence[str],
    evidence: Callable[[Commit], Evidence] | None,
) -> list[Assessment]:
    """Drop each `why` finding that the description answers, and mention the description in the others."""
    finder = ReasonFinder(assessor, subjects)
    results = []
    for context, assessment in zip(contexts, assessments, strict=True):
        findings = assessment.findings
        if "why" not in assessment.rules:
            results.append(assessment)
        elif evidence and _is_described(context, evidence(context.commit), finder, assessor):
            others = tuple(finding for finding in findings if finding.rule != "why")
            results.append(assessment._replace(findings=others, note=_ACCEPTED))
        else:
            results.append(assessment._replace(findings=tuple(map(_with_hint, findings))))
    return results


def _with_hint(finding: Finding) -> Finding:
    return finding._replace(message=f"{finding.message} {_HINT}") if finding.rule == "why" else finding


def _is_described(context: Context, evidence: Evidence, finder: ReasonFinder, assessor: Assessor) -> bool:
    """Return whether the description gives the reason, leaving out the template, remarks and padding.

    The finder also offers weak candidates for suggestions, so here the model must score the text as a reason.
    """
    description = evidence._replace(sources=tuple(each for each in evidence.sources if each.name == DESCRIPTION))
    passages = finder.reasons_for(context.message, description, context.change or (), context.message.summary)
    scores = assessor.score([parse(f"{context.message.subject}\n\n{passage.text}") for passage in passages])
    least = max(EVEN.why, context.thresholds.why if context.thresholds else 0)
    return any(score and score.why >= least for score in scores)
