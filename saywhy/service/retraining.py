"""What the service and the retraining subprocess say to each other, one JSON object a line."""

import msgspec

PACKAGES = ("onnx", "sklearn")
"""What retraining needs of the `train` extra."""
LEAST_LABELS = 20
"""Labelled messages that a retrain needs, of which a fifth are held out to test it."""


class Label(msgspec.Struct, tag=True):
    message: str
    marks: dict[str, bool]
    """Any of what, why and routine."""


class Request(msgspec.Struct):
    """The one line of the subprocess's input. It stops when that input is closed."""

    active: str
    """The folder of the bundle to start from."""
    out: str
    name: str
    corrections: list[Label]
    judged: list[str]
    """Messages whose answers are not to change."""


class Progress(msgspec.Struct, tag=True):
    stage: str
    fraction: float


class Outcome(msgspec.Struct, tag=True):
    """The candidate is in `Request.out`, unless there was nothing to learn."""

    passed: bool
    reason: str
    measures: list[tuple[str, float, float]] = []
    """Each has a name, the active model's figure and the candidate's."""


class Refusal(msgspec.Struct, tag=True):
    reason: str


Event = Progress | Outcome | Refusal | Label
