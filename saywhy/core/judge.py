"""The one function that the App, the CLI, the hook and the Action all ask for verdicts."""

from collections.abc import Callable, Sequence

from saywhy.core.assessor import Assessment, Assessor
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.evidence import Evidence
from saywhy.core.message import MAX_MESSAGE_LENGTH, Message, parse
from saywhy.core.rewrite.case import Case, Reworder
from saywhy.core.rules.meaning import excusing_kinds
from saywhy.core.rules.unfinished import fixup_finding
from saywhy.core.scoring import Scorer
from saywhy.core.skips import skip_reason
from saywhy.core.verdict import Finding, Stage, Verdict

UNREADABLE = "the model cannot read this language, so only the form was checked"


def judge(
    commits: Sequence[Commit],
    config: Config,
    scorer: Scorer | None,
    *,
    stage: Stage = "landing",
    evidence: Callable[[Commit], Evidence] | None = None,
    suggest: bool = True,
    reword: Reworder | None = None,
) -> list[Verdict]:
    """Judge commits in one classifier batch, and return their verdicts in the same order.

    `evidence` is asked only about commits with a `what` or `why` finding, so it may be costly.
    Without a scorer, only the rules that need no model apply.
    """
    verdicts: dict[int, Verdict] = {}
    messages: dict[int, Message] = {}
    for index, commit in enumerate(commits):
        message = parse(commit.message)
        if verdict := _without_reading(commit, message, config, stage):
            verdicts[index] = verdict
        else:
            messages[index] = message

    assessor = Assessor(config, scorer, stage)
    cases: dict[int, Case] = {}
    for (index, message), assessment in zip(messages.items(), assessor.assess([*messages.values()]), strict=True):
        commit = commits[index]
        facts = evidence(commit) if evidence and assessment.rules & {"what", "why"} else Evidence()
        verdicts[index] = verdict = _verdict(commit, assessment, facts, assessor)
        if suggest and verdict.findings:
            cases[index] = Case(message, frozenset(finding.rule for finding in verdict.findings), facts)

    if cases:
        from saywhy.core.rewrite.suggest import suggest_all  # a good message never pays for this import

        subjects = [message.summary for message in messages.values()]
        suggestions = suggest_all([*cases.values()], assessor, subjects, reword)
        for index, suggestion in zip(cases, suggestions, strict=True):
            verdicts[index] = verdicts[index]._replace(suggestion=suggestion)
    return [verdicts[index] for index in range(len(commits))]


def _without_reading(commit: Commit, message: Message, config: Config, stage: Stage) -> Verdict | None:
    """The verdict on a commit whose words do not matter."""
    if reason := skip_reason(commit, message, config):
        return Verdict(commit, "skipped", note=reason)
    if len(commit.message) > MAX_MESSAGE_LENGTH:
        text = f"The message is over the limit of {MAX_MESSAGE_LENGTH:,} characters, and was not read."
        return Verdict(commit, "flagged", findings=(Finding("size", 1, text),))
    if message.is_empty and stage == "editing":
        return Verdict(commit, "skipped", note="empty, so git will abort the commit")
    if fixup := fixup_finding(message):
        if config.rules.fixup and stage == "landing":
            return Verdict(commit, "flagged", findings=(fixup,))
        return Verdict(commit, "skipped", note="to be folded into another commit")
    return None


def _verdict(commit: Commit, assessment: Assessment, facts: Evidence, assessor: Assessor) -> Verdict:
    findings = assessment.findings
    note = UNREADABLE if assessor.scorer and assessment.scores is None else None
    if "why" in assessment.rules and (kinds := excusing_kinds(facts, assessor.config)):
        findings = tuple(finding for finding in findings if finding.rule != "why")
        note = f"changes only {' and '.join(kinds)}, so it needs no reason"
    return Verdict(commit, "flagged" if findings else "pass", assessment.scores, findings, note=note)
