"""The judge's results, as plain data that each interface renders."""

from typing import Literal, NamedTuple

from saywhy.core.commit import Commit
from saywhy.core.config.options import Severity
from saywhy.core.rules import RULES
from saywhy.core.scoring import ChangeScores, Scores

Outcome = Literal["pass", "flagged", "skipped"]
Stage = Literal["editing", "draft", "landing"]
"""Where the commit stands: in the commit-msg hook, in a draft pull request, or about to land."""


class Finding(NamedTuple):
    rule: str
    line: int
    message: str
    severity: Severity = "error"

    @property
    def of_form(self) -> bool:
        return RULES[self.rule].of_form


class Suggestion(NamedTuple):
    text: str
    source: str | None = None
    """The source of any words that the original message did not have."""
    has_placeholder: bool = False
    """Whether it holds a question in angle brackets for the author to answer."""
    answered_by: str | None = None
    """The login of the person whose comment it was built from."""
    findings: tuple[Finding, ...] = ()
    """What is still wrong with it. Only one that was built from a comment is shown with findings."""


class Verdict(NamedTuple):
    commit: Commit
    outcome: Outcome
    scores: Scores | None = None
    findings: tuple[Finding, ...] = ()
    suggestion: Suggestion | None = None
    note: str | None = None
    """Why the message was skipped, was not read by the model, or needs no reason."""
    patch_id: str | None = None
    """A hash of the commit's diff, to which the App ties maintainers' decisions."""
    is_diff_unread: bool = False
    """Whether the App needed the diff and could not read it, so that the verdict rests on the text."""
    has_landed: bool = False
    """Whether a pull request's commit is already on a protected branch. For a squash, whether its commits are."""
    change_scores: ChangeScores | None = None
    is_title: bool = False
    """Whether it is on a pull request's title, which is no commit and has no SHA."""
    base_change_scores: ChangeScores | None = None
    """The change scores before any shift from retraining. A label keeps them in place of the diff."""

    @property
    def has_error(self) -> bool:
        """Whether it can fail a check. A message with only warnings is flagged, but fails nothing."""
        return any(finding.severity == "error" for finding in self.findings)

    @property
    def is_notable(self) -> bool:
        """Return whether a report should list it: it has findings, or it was skipped or not read by the model."""
        return bool(self.findings or (self.note and self.scores is None))

    def as_json(self) -> dict[str, object]:
        record: dict[str, object] = {
            "sha": self.commit.sha,
            "verdict": self.outcome,
            "scores": self.scores and _rounded(self.scores),
            "findings": [finding._asdict() for finding in self.findings],
            "suggestion": self.suggestion and self.suggestion.text,
        }
        if self.suggestion and self.suggestion.source:
            record["source"] = self.suggestion.source
        if self.change_scores:
            record["change_scores"] = _rounded(self.change_scores)
        if self.note:
            record["note"] = self.note
        return record


def _rounded(scores: Scores | ChangeScores) -> dict[str, float]:
    return {name: round(score, 4) for name, score in scores._asdict().items()}
