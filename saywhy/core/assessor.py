"""Apply the rules to a batch of messages. Commits and their suggested rewrites both pass through here."""

from collections.abc import Sequence
from typing import NamedTuple

from saywhy.core.change import Change
from saywhy.core.config.schema import Config
from saywhy.core.message import Message, parse
from saywhy.core.model_input import model_input
from saywhy.core.placeholders import without_gaps
from saywhy.core.rules.form import form_findings
from saywhy.core.rules.meaning import NO_WHAT, excusing_kinds, meaning_findings
from saywhy.core.rules.unfinished import wip_finding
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
        self.scorer = CachingScorer(scorer) if scorer and (config.rules.what or config.rules.why) else None
        self.flags_wip = config.rules.wip and stage == "landing"

    def score(self, messages: Sequence[Message]) -> list[Scores | None]:
        if self.scorer is None:
            return [None] * len(messages)
        return self.scorer.score([classifier_text(message) for message in messages])

    def assess(self, messages: Sequence[Message], changes: Sequence[Change | None]) -> list[Assessment]:
        """Assess each message beside its change."""
        return [self._assessment(*row) for row in zip(messages, changes, self.score(messages), strict=True)]

    def _assessment(self, message: Message, change: Change | None, scores: Scores | None) -> Assessment:
        findings = self._findings(message, scores)
        note = UNREADABLE if self.scorer and scores is None else None
        if any(finding.rule == "why" for finding in findings) and (kinds := excusing_kinds(change, self.config)):
            findings = [finding for finding in findings if finding.rule != "why"]
            note = f"changes only {' and '.join(kinds)}, so it needs no reason"
        return Assessment(scores, tuple(findings), note)

    def _findings(self, message: Message, scores: Scores | None) -> list[Finding]:
        findings = []
        if self.flags_wip and (wip := wip_finding(message)):
            findings.append(wip)
        if message.is_empty and self.config.rules.what:
            findings.append(NO_WHAT)
        elif self.scorer and scores:
            thresholds = self.scorer.thresholds[self.config.strictness]
            findings += meaning_findings(message, scores, thresholds, self.config)
        return findings + form_findings(message, self.config)


def classifier_text(message: Message) -> str:
    """What the classifier reads. A question of ours that was left unanswered earns nothing."""
    text = message.own_text
    answered = without_gaps(text)
    return model_input(message if answered == text else parse(answered))
