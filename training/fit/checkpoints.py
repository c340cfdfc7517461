"""Save the progress of a training stage in one file, which is replaced atomically."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from saywhy.service.files import atomic_write

Arrays = list[Any]


@dataclass
class History:
    """The mean loss of each finished epoch."""

    training: list[float] = field(default_factory=list)
    validation: list[float] = field(default_factory=list)
    seconds: float = 0.0


@dataclass
class Checkpoint:
    history: History = field(default_factory=History)
    batch: int = 0
    """The number of batches done in the unfinished epoch."""
    loss: float = 0.0
    """The sum of the losses of those batches."""
    parts: int = 1
    """The number of steps into which a batch is split to fit in memory."""
    weights: Arrays = field(default_factory=list)
    optimizer: Arrays = field(default_factory=list)
    best: Arrays = field(default_factory=list)
    """The weights after the epoch with the lowest validation loss."""

    def save(self, path: Path) -> None:
        groups = {"weights": self.weights, "optimizer": self.optimizer, "best": self.best}
        place = {"history": asdict(self.history), "batch": self.batch, "loss": self.loss, "parts": self.parts}
        arrays = {f"{name}/{index}": array for name in groups for index, array in enumerate(groups[name])}
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as stream:
            np.savez(stream, place=json.dumps(place), **arrays)

    @classmethod
    def load(cls, path: Path) -> "Checkpoint":
        with np.load(path) as stored:
            place = json.loads(str(stored["place"]))
            for group in ("weights", "optimizer", "best"):
                place[group] = [stored[name] for name in stored.files if name.startswith(f"{group}/")]
        return cls(**place | {"history": History(**place["history"])})
