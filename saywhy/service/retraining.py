"""The request to the retraining subprocess, and its replies."""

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
    """What the subprocess is to learn, and where it finds and puts the bundles."""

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


Event = Progress | Outcome
