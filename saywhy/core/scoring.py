"""What a classifier gives the judge, and how its scores become a yes or a no."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

Strictness = Literal["lenient", "balanced", "strict"]
STRICTNESSES: tuple[Strictness, ...] = ("lenient", "balanced", "strict")


class Scores(NamedTuple):
    """Calibrated probabilities."""

    what: float
    why: float
    routine: float


class Thresholds(NamedTuple):
    """The least score that earns each mark, at one strictness."""

    what: float
    why: float
    routine: float


EVEN = Thresholds(0.5, 0.5, 0.5)
"""Likelier than not. Authors get the benefit of the doubt; what we write ourselves is held to this."""


class Scorer(Protocol):
    @property
    def name(self) -> str:
        """Identifies the model in reports and stored verdicts."""

    @property
    def thresholds(self) -> Mapping[Strictness, Thresholds]: ...

    def score(self, texts: Sequence[str]) -> list[Scores | None]:
        """Score texts made by `model_input`, in order. None abstains: the model cannot read that language."""


def lacks_what(scores: Scores, thresholds: Thresholds) -> bool:
    return scores.what < thresholds.what


def lacks_why(scores: Scores, thresholds: Thresholds, strictness: Strictness) -> bool:
    """Whether the text alone leaves the reason wanting. References and diffs are the judge's business."""
    if strictness == "lenient" or scores.why >= thresholds.why:
        return False
    return strictness == "strict" or scores.routine < thresholds.routine
