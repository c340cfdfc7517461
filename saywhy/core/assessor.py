"""Apply the rules to a batch of messages. Commits and their suggested rewrites both pass through here."""

from collections.abc import Sequence
from typing import NamedTuple

from saywhy.core.change import Change
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.message import Message, parse
from saywhy.core.model_input import model_input
from saywhy.core.placeholders import without_gaps
from saywhy.core.rules import RULES
from saywhy.core.rules.rule import Context, Note
from saywhy.core.scoring import Scorer, Scores
from saywhy.core.verdict import Finding, Stage

UNREADABLE = "the model cannot read this language, so only the form was checked"


class Assessment(NamedTuple):
    scores: Scores | None
    findings: tuple[Finding, ...]
    note: str | None = None

    @property
    def rules(self) -> set[str]:
        return {finding.rule for finding in self.findings}


class CachingScorer:
    """A scorer that reads no text twice."""

    def __init__(self, scorer: Scorer) -> None:
        self.name, self.thresholds = scorer.name, scorer.thresholds
        self._scorer = scorer
        self._known: dict[str, Scores | None] = {}

    def score(self, texts: Sequence[str]) -> list[Scores | None]:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(new, self._scorer.score(new), strict=True))
        return [self._known[text] for text in texts]


class Assessor:
    """Lives for one call of `judge`, and scores no text twice in it."""

    def __init__(self, config: Config, scorer: Scorer | None, stage: Stage) -> None:
        self.config = config
        self.stage = stage
        needs_model = any(rule.needs_model and config.setting(rule) for rule in RULES.values())
        self.scorer = CachingScorer(scorer) if scorer and needs_model else None
        self.reads_change = bool(self.scorer) or any(rule.reads_change(config) for rule in RULES.values())

    def score(self, messages: Sequence[Message]) -> list[Scores | None]:
        if self.scorer is None:
            return [None] * len(messages)
        return self.scorer.score([classifier_text(message) for message in messages])

    def context(self, message: Message, commit: Commit, change: Change | None = None) -> Context:
        """Return what the rules can look at, apart from the scores."""
        thresholds = self.scorer.thresholds[self.config.strictness] if self.scorer else None
        return Context(message, commit, self.config, self.stage, change, thresholds=thresholds)

    def assess(self, contexts: Sequence[Context]) -> list[Assessment]:
        """Score the messages in one batch, and apply the rules to each."""
        scored = zip(contexts, self.score([context.message for context in contexts]), strict=True)
        assessments = [apply_rules(context._replace(scores=scores)) for context, scores in scored]
        return [each._replace(note=UNREADABLE) if self.scorer and not each.scores else each for each in assessments]


def apply_rules(context: Context, *, final: bool = False) -> Assessment:
    """Check the rules that the config switches on, or only the final ones among them."""
    findings, note = [], None
    for rule in RULES.values():
        if (rule.is_final or not final) and context.config.setting(rule):
            for result in rule.check(context):
                if isinstance(result, Note):
                    note = result.text
                else:
                    severity = result.severity or context.config.severity_of(rule)
                    findings.append(Finding(rule.id, result.line, result.message, severity))
    return Assessment(context.scores, tuple(findings), note)


def classifier_text(message: Message) -> str:
    """What the classifier reads. A question of ours that was left unanswered earns nothing."""
    text = message.own_text
    answered = without_gaps(text)
    return model_input(message if answered == text else parse(answered))
