"""The one function that the App, the CLI, the hook and the Action all ask for verdicts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from saywhy.core.assessor import MODEL_RULES, Assessment, Assessor, apply_rules
from saywhy.core.batches import change_batches
from saywhy.core.change import Change, ChangeReader
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.evidence import Evidence
from saywhy.core.exemptions import exempt_rules
from saywhy.core.message import Message, parse
from saywhy.core.rewrite.case import Case, Reworder
from saywhy.core.rules.format import breaks_format
from saywhy.core.rules.match import MATCH
from saywhy.core.rules.rule import Context
from saywhy.core.rules.unfinished import is_autosquash, is_fixup, is_marked_unfinished
from saywhy.core.scoring import Scorer
from saywhy.core.skips import GENERATED_VERSION, skip_reason
from saywhy.core.verdict import Outcome, Stage, Suggestion, Verdict

_SUGGESTED_FROM_CHANGE = frozenset({"what", "conventional", "type"})

_Part = tuple[list[int], list[Context], list[Assessment]]


def judge(
    commits: Sequence[Commit],
    config: Config,
    scorer: Scorer | None,
    *,
    stage: Stage = "landing",
    changes: ChangeReader | None = None,
    evidence: Callable[[Commit], Evidence] | None = None,
    suggest: bool = True,
    reword: Reworder | None = None,
    others: Sequence[Commit] = (),
) -> list[Verdict]:
    """Judge commits in one classifier batch, and return their verdicts in the same order.

    `changes` is asked once, about all the commits that are read. `evidence` is asked only about a
    commit with a `what`, `why` or `match` finding, so it may be costly.
    `others` are further commits of the same pull request, whose reasons a suggestion must not take.
    Without a scorer, only the rules that need no model apply.
    """
    return Judging(commits, config, scorer, stage, changes).finish(evidence, suggest, reword, others)


class Judging:
    """`judge` in two steps, so that one batch can be assessed in a thread while another gets its suggestions."""

    def __init__(
        self,
        commits: Sequence[Commit],
        config: Config,
        scorer: Scorer | None,
        stage: Stage,
        changes: ChangeReader | None,
    ) -> None:
        """Read the diffs and assess the commits, or the first part of them if their diffs are very large."""
        self._commits, self._read = commits, changes or _unknown
        self._assessor = assessor = Assessor(config, scorer, stage)
        self._verdicts: dict[int, Verdict] = {}
        self._messages: dict[int, Message] = {}
        for index, commit in enumerate(commits):
            message = parse(commit.message)
            if verdict := _without_reading(commit, message, config, stage):
                self._verdicts[index] = verdict
            if verdict is None or (verdict.note == GENERATED_VERSION and assessor.scorer and changes):
                self._messages[index] = message

        # Where no rule looks at the change, it is read only for a suggestion.
        read = self._read if assessor.reads_change else _unknown
        pending = read([commits[index] for index in self._messages]) if self._messages else ()
        parts = self._assessed(zip(self._messages, pending, strict=True))
        self._parts = chain([*islice(parts, 1)], parts)

    def _assessed(self, arriving: Iterable[tuple[int, Change | None]]) -> Iterator[_Part]:
        assessor, messages = self._assessor, self._messages
        for part in change_batches(arriving):
            indices = [index for index, _ in part]
            contexts = [assessor.context(messages[index], self._commits[index], change) for index, change in part]
            assessments = [
                _only_mismatch(assessment) if index in self._verdicts else assessment
                for index, assessment in zip(indices, assessor.assess(contexts), strict=True)
            ]
            yield indices, contexts, assessments

    def finish(
        self,
        evidence: Callable[[Commit], Evidence] | None,
        suggest: bool,
        reword: Reworder | None,
        others: Sequence[Commit] = (),
    ) -> list[Verdict]:
        commits, messages, verdicts, assessor = self._commits, self._messages, self._verdicts, self._assessor
        subjects = [message.summary for message in [*messages.values(), *(parse(other.message) for other in others)]]
        for indices, contexts, assessments in self._parts:
            if assessor.config.reason_in_description and any("why" in each.rules for each in assessments):
                from saywhy.core.described_reasons import with_described_reasons  # This loads a Markdown parser.

                assessments = with_described_reasons(contexts, assessments, assessor, subjects, evidence)
            suggestions: Sequence[Suggestion | None] = [None] * len(indices)
            if suggest:
                suggestions = _suggestions(
                    _cases(contexts, assessments, assessor, self._read, evidence), assessor, subjects, reword
                )
                reword = None  # The limit on requests to the language model applies to the whole call.
            for index, assessment, suggestion in zip(indices, assessments, suggestions, strict=True):
                if index in verdicts and not assessment.findings:
                    continue
                outcome: Outcome = "flagged" if assessment.findings else "pass"
                verdicts[index] = Verdict(commits[index], outcome, suggestion=suggestion, **assessment._asdict())
        return [verdicts[index] for index in range(len(commits))]


def _only_mismatch(assessment: Assessment) -> Assessment:
    return assessment._replace(findings=tuple(each for each in assessment.findings if each.rule == MATCH.id), note=None)


def _cases(
    contexts: Sequence[Context],
    assessments: Sequence[Assessment],
    assessor: Assessor,
    read: ChangeReader,
    evidence: Callable[[Commit], Evidence] | None,
) -> list[Case | None]:
    """Gather what a suggestion needs for each flagged message. The others get None."""
    changes = {index: context.change for index, context in enumerate(contexts)}
    wanted = [index for index, assessment in enumerate(assessments) if assessment.rules & _SUGGESTED_FROM_CHANGE]
    if wanted and not assessor.reads_change:
        changes.update(zip(wanted, read([contexts[index].commit for index in wanted]), strict=True))
    cases: list[Case | None] = []
    for context, assessment, change in zip(contexts, assessments, changes.values(), strict=True):
        rules = frozenset(assessment.rules)
        text = evidence(context.commit) if evidence and rules & MODEL_RULES else Evidence()
        cases.append(Case(context.message, context.commit, rules, text, change) if rules else None)
    return cases


def _suggestions(
    cases: Sequence[Case | None], assessor: Assessor, subjects: Sequence[str], reword: Reworder | None
) -> list[Suggestion | None]:
    if not any(cases):
        return [None] * len(cases)
    from saywhy.core.rewrite.suggest import suggest_all  # A message that passes never needs this import.

    suggestions = iter(suggest_all([case for case in cases if case], assessor, subjects, reword))
    return [next(suggestions) if case else None for case in cases]


def _without_reading(commit: Commit, message: Message, config: Config, stage: Stage) -> Verdict | None:
    """Return the verdict on a commit that needs no scoring, or None if it must be read."""
    if reason := skip_reason(commit, message, config):
        return Verdict(commit, "skipped", note=reason)
    context = Context(message, commit, config, stage, exempt_from=exempt_rules(config, message, commit, None))
    if findings := apply_rules(context, final=True).findings:
        # Git never folds in a commit from GitHub's suggestion button, so it is checked if the config lets it land.
        may_land = findings[0].severity == "warning" and not is_autosquash(message)
        return None if may_land else Verdict(commit, "flagged", findings=findings[:1])
    if message.is_empty and stage == "editing":
        return Verdict(commit, "skipped", note="empty, so git will abort the commit")
    if is_fixup(message):
        return Verdict(commit, "skipped", note="to be folded into another commit")
    if stage != "landing" and is_marked_unfinished(message) and not breaks_format(context):
        return Verdict(commit, "skipped", note="unfinished, so it is checked when it is about to land")
    return None


def _unknown(commits: Sequence[Commit]) -> list[None]:
    return [None] * len(commits)
