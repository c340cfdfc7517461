"""Apply the rules to a batch of messages. Commits and their suggested rewrites both pass through here."""

from collections.abc import Sequence
from typing import NamedTuple

from saywhy.core.change import Change
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.exemptions import exempt_rules
from saywhy.core.message import Message, parse
from saywhy.core.model_input import model_input
from saywhy.core.padding import read_without_padding
from saywhy.core.placeholders import without_placeholders
from saywhy.core.rules import RULES
from saywhy.core.rules.references import refers_to_issue
from saywhy.core.rules.rule import Context, Note
from saywhy.core.scoring import ChangeScores, Estimate, Pair, Reading, Scorer, Scores, Unread
from saywhy.core.screening import may_screen, screened
from saywhy.core.verdict import Finding, Stage

UNREADABLE = "the model cannot read this language, so only the form was checked"
MODEL_RULES = frozenset({"what", "why", "match"})


class Assessment(NamedTuple):
    scores: Scores | None
    findings: tuple[Finding, ...]
    note: str | None = None
    change_scores: ChangeScores | None = None
    base_change_scores: ChangeScores | None = None

    @property
    def rules(self) -> set[str]:
        return {finding.rule for finding in self.findings}


class CachingScorer(Scorer):
    """A scorer that reads no text twice."""

    def __init__(self, scorer: Scorer) -> None:
        self.name, self.thresholds, self.change_thresholds = scorer.name, scorer.thresholds, scorer.change_thresholds
        self._scorer = scorer
        self._known: dict[str, Reading | None] = {}

    def read(self, texts: Sequence[str]) -> list[Reading | None]:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(new, self._scorer.read(new), strict=True))
        return [self._known[text] for text in texts]

    def score_changes(self, pairs: Sequence[Pair]) -> list[ChangeScores]:
        return self._scorer.score_changes(pairs)

    def estimate(self, commits: Sequence[Unread]) -> list[Estimate | None]:
        return self._scorer.estimate(commits)


class Assessor:
    """Applies the rules during one call of `judge`, and scores no text twice."""

    def __init__(self, config: Config, scorer: Scorer | None, stage: Stage) -> None:
        self.config = config
        self.stage = stage
        needs_model = any(rule.needs_model and config.setting(rule) for rule in RULES.values())
        self.scorer = CachingScorer(scorer) if scorer and needs_model else None
        self._exact_scores = bool(scorer and scorer.exact_scores)
        self.reads_change = (
            bool(self.scorer) or config.exempts_paths or any(rule.reads_change(config) for rule in RULES.values())
        )

    def score(self, messages: Sequence[Message]) -> list[Scores | None]:
        return [reading.scores if reading else None for reading in self.read(messages)]

    def context(self, message: Message, commit: Commit, change: Change | None = None) -> Context:
        """Return what the rules can look at, apart from the scores."""
        exempt_from = exempt_rules(self.config, message, commit, change)
        context = Context(message, commit, self.config, self.stage, change, exempt_from=exempt_from)
        if self.scorer is None:
            return context
        thresholds = self.scorer.thresholds[self.config.strictness]
        return context._replace(thresholds=thresholds, change_thresholds=self.scorer.change_thresholds)

    def assess(self, contexts: Sequence[Context]) -> list[Assessment]:
        """Score the messages beside their changes in one batch, and apply the rules to each."""
        estimates = self._estimates(contexts)
        passes = list(map(_plain_pass, contexts, estimates))
        to_read = [index for index, assessment in enumerate(passes) if assessment is None or self._exact_scores]
        digests = [estimate and estimate.digest for estimate in map(estimates.__getitem__, to_read)]
        in_full = dict(zip(to_read, self._assess_in_full([contexts[index] for index in to_read], digests), strict=True))
        return [
            in_full[index] if plain is None else _with_scores(plain, in_full.get(index))
            for index, plain in enumerate(passes)
        ]

    def _estimates(self, contexts: Sequence[Context]) -> list[Estimate | None]:
        commits = {
            index: Unread(classifier_text(context.message), refers_to_issue(context), context.change)
            for index, context in enumerate(contexts)
            if may_screen(context)
        }
        estimates = self.scorer.estimate([*commits.values()]) if self.scorer and commits else []
        return list(map(dict(zip(commits, estimates, strict=True)).get, range(len(contexts))))

    def _assess_in_full(self, contexts: Sequence[Context], digests: Sequence[object]) -> list[Assessment]:
        readings = self.read([context.message for context in contexts])
        beside = self._change_scores(contexts, readings, digests)
        assessments = []
        for index, (context, reading) in enumerate(zip(contexts, readings, strict=True)):
            if reading is None:
                assessment = apply_rules(context._replace(scores=None, change_scores=None))
                assessments.append(assessment._replace(note=UNREADABLE) if self.scorer else assessment)
                continue
            base = beside.get(index)
            shifted = reading.shifts.on_change(base) if base and reading.shifts else base
            assessment = apply_rules(context._replace(scores=reading.scores, change_scores=shifted))
            assessments.append(assessment._replace(base_change_scores=base))
        return assessments

    def read(self, messages: Sequence[Message]) -> list[Reading | None]:
        if self.scorer is None:
            return [None] * len(messages)
        readings = read_without_padding([_answered(message) for message in messages], self.scorer)
        return [reading and self._at_strictness(reading) for reading in readings]

    def _at_strictness(self, reading: Reading) -> Reading:
        """Apply what maintainers' decisions have taught the model. They never change a `strict` verdict."""
        if not reading.shifts:
            return reading
        if self.config.strictness == "strict":
            return reading._replace(shifts=None)
        return reading._replace(scores=reading.shifts.on_text(reading.scores))

    def _change_scores(
        self, contexts: Sequence[Context], readings: Sequence[Reading | None], digests: Sequence[object]
    ) -> dict[int, ChangeScores]:
        if not (self.scorer and self.scorer.change_thresholds):
            return {}
        pairs = {
            index: Pair(reading, refers_to_issue(context), context.change, digest)
            for index, (context, reading, digest) in enumerate(zip(contexts, readings, digests, strict=True))
            if reading
        }
        return dict(zip(pairs, self.scorer.score_changes([*pairs.values()]), strict=True))


def _plain_pass(context: Context, estimate: Estimate | None) -> Assessment | None:
    """Return the assessment if the estimate is enough to show that the message needs no finding from the model."""
    if estimate is None or (assumed := screened(context, estimate)) is None:
        return None
    assessment = apply_rules(assumed)
    if assessment.rules & MODEL_RULES:
        return None
    return assessment._replace(change_scores=estimate.change_scores)


def _with_scores(plain: Assessment, in_full: Assessment | None) -> Assessment:
    """Keep the first stage's findings, so that the verdict is the same whether or not the encoder read the message."""
    return in_full._replace(findings=plain.findings, note=plain.note) if in_full else plain


def apply_rules(context: Context, *, final: bool = False) -> Assessment:
    """Check the rules that the config switches on, or only the final ones among them."""
    findings, note = [], None
    for rule in RULES.values():
        if (rule.is_final or not final) and context.applies(rule):
            for result in rule.check(context):
                if isinstance(result, Note):
                    note = result.text
                else:
                    severity = result.severity or context.config.severity_of(rule)
                    findings.append(Finding(rule.id, result.line, result.message, severity))
    # A note says why the message passes, which a finding would contradict.
    return Assessment(context.scores, tuple(findings), None if findings else note, context.change_scores)


def classifier_text(message: Message) -> str:
    """Return the text that the classifier is first given for a message."""
    return model_input(_answered(message))


def _answered(message: Message) -> Message:
    """Remove unanswered placeholders, so that they do not raise the scores."""
    text = message.own_text
    answered = without_placeholders(text)
    return message if answered == text else parse(answered)
