"""The request to the retraining subprocess, and its replies."""

import msgspec

from saywhy.core.scoring import ChangeScores

PACKAGES = ("onnx", "sklearn")
"""The packages of the `train` extra that retraining needs."""
LEAST_LABELS = 20
"""How many labelled messages a retrain needs. A fifth of them are held out to test it."""


class Label(msgspec.Struct, tag=True):
    """All that a team has said about one message."""

    message: str
    marks: dict[str, bool] = {}
    """What an admin or a file says of the text: any of what, why and routine."""
    decisions: dict[str, bool] = {}
    """For any of the rules what, why and match, whether a maintainer accepted the message or rejected it."""
    change_scores: ChangeScores | None = None
    """The base scores of the message beside its diff, where the diff was known."""

    def overruled_by(self, other: "Label") -> "Label":
        """Merge two labels of one message. A mark overrules a decision, and otherwise the other label wins."""
        marks = self.marks | other.marks
        settled = {"why" if mark == "routine" else mark for mark in marks}
        decisions = {rule: value for rule, value in (self.decisions | other.decisions).items() if rule not in settled}
        return Label(self.message, marks, decisions, other.change_scores or self.change_scores)


class Request(msgspec.Struct):
    """What the subprocess is to learn, and where it finds and puts the bundles."""

    active: str
    """The folder of the bundle to start from."""
    out: str
    name: str
    corrections: list[Label]
    judged: list[str]
    """Unlabelled messages that the App has judged, whose verdicts should not change."""


class RetrainProgress(msgspec.Struct, tag=True):
    stage: str
    fraction: float


class Outcome(msgspec.Struct, tag=True):
    """The result of a retrain. The candidate is in `Request.out`, unless there was nothing to learn."""

    passed: bool
    reason: str
    measures: list[tuple[str, float, float]] = []
    """The name of each measure, with the active model's figure and the candidate's."""


Event = RetrainProgress | Outcome
