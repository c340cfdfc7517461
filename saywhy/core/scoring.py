"""What a classifier gives the judge, and how its scores become a yes or a no."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

if TYPE_CHECKING:
    from saywhy.core.change import Change

Strictness = Literal["lenient", "balanced", "strict"]
STRICTNESSES: tuple[Strictness, ...] = ("lenient", "balanced", "strict")
LEAST_PROBABILITY = 1e-5
"""A probability is kept this far from 0 and 1 when it is turned into a logit."""


class Scores(NamedTuple):
    """Calibrated probabilities that the text says what changed, says why, and describes housekeeping."""

    what: float
    why: float
    routine: float


class Thresholds(NamedTuple):
    """The lowest score that counts as yes for each mark, at one strictness."""

    what: float
    why: float
    routine: float


EVEN = Thresholds(0.5, 0.5, 0.5)
"""A score that reaches these is likelier yes than no. Suggestions must meet them, and authors get milder ones."""


class ChangeScores(NamedTuple):
    """Probabilities for a message beside its change."""

    speak: float
    """A maintainer would want the author to reword the message."""
    need: float
    """The change needs a stated reason."""
    mismatch: float
    """The message was written for another change."""


class ChangeThresholds(NamedTuple):
    """The least score that leads to a finding."""

    speak: float
    speak_without_diff: float
    mismatch: float
    screen: float = 0.0
    """The first stage passes no commit whose estimate of `speak` reaches this, so 0 switches it off."""


class VerdictShifts(NamedTuple):
    """What retraining adds to the logits of a message's scores at every strictness but `strict`."""

    what: float
    why: float
    speak: float
    need: float
    mismatch: float

    def on_text(self, scores: Scores) -> Scores:
        return scores._replace(what=_shifted(scores.what, self.what), why=_shifted(scores.why, self.why))

    def on_change(self, scores: ChangeScores) -> ChangeScores:
        return ChangeScores._make(map(_shifted, scores, (self.speak, self.need, self.mismatch)))


def _shifted(probability: float, shift: float) -> float:
    if not shift:
        return probability
    bounded = min(max(probability, LEAST_PROBABILITY), 1 - LEAST_PROBABILITY)
    return 0.5 + 0.5 * math.tanh((math.log(bounded / (1 - bounded)) + shift) / 2)


class Reading(NamedTuple):
    """The encoder's output for one text."""

    text: str
    scores: Scores
    padding: float = 0.0
    """The probability that its body has a sentence that would fit any commit."""
    embedding: object = None
    shifts: VerdictShifts | None = None
    """None unless retraining has taught the model something about messages of this kind."""


class Pair(NamedTuple):
    """A message and its change, as the change model takes them."""

    reading: Reading
    has_reference: bool
    change: "Change | None"
    digest: object = None
    """The `digest` of an earlier estimate for this change, which saves reading it again."""


class Unread(NamedTuple):
    """A message that the encoder has not read, and its change."""

    text: str
    has_reference: bool
    change: "Change | None"


class Estimate(NamedTuple):
    """Scores that were predicted from words and counts alone."""

    scores: Scores
    change_scores: ChangeScores
    digest: object = None


class Scorer(Protocol):
    name: str
    """The model's name in reports and stored verdicts."""
    thresholds: Mapping[Strictness, Thresholds]
    change_thresholds: ChangeThresholds | None
    """None for a model that reads only the text."""
    exact_scores: bool = False
    """Whether the encoder also reads the commits that the first stage passes. That changes scores, and no verdict."""

    def read(self, texts: Sequence[str]) -> list[Reading | None]:
        """Read texts made by `model_input`, in order. None means that the model cannot read that language."""

    def score_changes(self, pairs: Sequence[Pair]) -> list[ChangeScores]:
        """Score messages beside their changes. Only a model that has `change_thresholds` can."""

    def estimate(self, commits: Sequence[Unread]) -> list[Estimate | None]:
        """Estimate the scores without the encoder. None means that there is no estimate for that commit."""
        return [None] * len(commits)

    def score(self, texts: Sequence[str]) -> list[Scores | None]:
        return [reading.scores if reading else None for reading in self.read(texts)]


def lacks_what(scores: Scores, thresholds: Thresholds) -> bool:
    return scores.what < thresholds.what


def lacks_why(scores: Scores, thresholds: Thresholds, strictness: Strictness) -> bool:
    """Say whether the text alone lacks a reason. The `why` rule also weighs references and the change."""
    if strictness == "lenient" or scores.why >= thresholds.why:
        return False
    return strictness == "strict" or scores.routine < thresholds.routine
