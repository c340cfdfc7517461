"""The bundle: a folder with a network, its tokenizer, and a manifest that describes them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from saywhy.core.scoring import STRICTNESSES, ChangeThresholds, Scores, Strictness, Thresholds
from saywhy.errors import SaywhyError

FORMAT = 2
"""Format 1 has its weights inside the graph, and no change model."""
SHIPPED = Path(__file__).parent / "shipped"
FILES = ("manifest.json", "model.onnx", "tokenizer.json", "weights.bin", "change.safetensors", "pieces.model")
"""Every file that a bundle can have."""
MANIFEST, NETWORK, TOKENIZER, WEIGHTS, CHANGE_MODEL, PIECES = FILES


class Manifest(NamedTuple):
    model: str
    base: str
    """The pretrained weights that the model started from, or an empty string."""
    outputs: tuple[str, ...]
    languages: tuple[str, ...]
    """The languages that the model reads, as `languages.identify` names them."""
    max_tokens: int
    architecture: dict[str, Any]
    calibration: list[tuple[float, float]]
    """For each output, the slope and the offset that turn its logit into the logit of a probability."""
    thresholds: dict[Strictness, Thresholds]
    """This is empty unless the outputs are the three marks."""
    scores: dict[str, Any]
    training: dict[str, Any]
    checksum: str = ""
    """SHA-256 of the other files and of the rest of the manifest."""
    format: int = FORMAT
    change_thresholds: ChangeThresholds | None = None
    """None unless the bundle has a change model."""
    has_verdict_shifts: bool = False
    """Whether the network's last outputs are the `VerdictShifts` that retraining taught it."""
    has_pieces: bool = False
    """Whether the bundle has its tokenizer in SentencePiece's format too, and is served with that."""

    @property
    def name(self) -> str:
        return f"{self.model}-{self.checksum[:8]}"

    @property
    def files(self) -> tuple[str, ...]:
        """The files of this bundle, apart from the manifest."""
        absent = {WEIGHTS: self.format == 1, CHANGE_MODEL: not self.change_thresholds, PIECES: not self.has_pieces}
        return tuple(name for name in FILES if name != MANIFEST and not absent.get(name))


def weight_name(index: int) -> str:
    """Return the graph's name for a weight of the Keras network. An int8 weight has its scales under `NAME/scale`."""
    return f"weight/{index}"


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise SaywhyError(f"{folder} is not a model bundle: it has no {MANIFEST}")
    with reading(folder / MANIFEST):
        fields = json.loads((folder / MANIFEST).read_bytes())
        if fields["format"] > FORMAT:
            raise SaywhyError(f"the model in {folder} was made by a later version of saywhy; upgrade saywhy")
        stored = Manifest(**fields)
        levels = STRICTNESSES if tuple(stored.outputs) == Scores._fields else ()
        pairs = zip(stored.outputs, stored.calibration, strict=True)
        return stored._replace(
            outputs=tuple(stored.outputs),
            languages=tuple(stored.languages),
            calibration=[(float(slope), float(offset)) for _, (slope, offset) in pairs],
            thresholds={level: Thresholds(**fields["thresholds"][level]) for level in levels},
            change_thresholds=stored.change_thresholds and ChangeThresholds(**fields["change_thresholds"]),
        )


def write_manifest(folder: Path, manifest: Manifest) -> Manifest:
    """Write the manifest, with its checksum, into a folder that already holds the other files."""
    fields = _fields(manifest)
    fields["checksum"] = _checksum(folder, manifest, fields)
    (folder / MANIFEST).write_text(json.dumps(fields, indent=2) + "\n")
    return read_manifest(folder)


def verify(folder: Path) -> Manifest:
    """Check that no byte has changed since the export. Loading skips this check to start quickly."""
    manifest = read_manifest(folder)
    with reading(folder):
        if _checksum(folder, manifest, json.loads((folder / MANIFEST).read_bytes())) != manifest.checksum:
            raise ValueError("its checksum does not match")
    return manifest


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn any exception from reading a broken file into one error that names the file."""
    try:
        yield
    except SaywhyError:
        raise
    except Exception as error:  # ONNX Runtime's errors have no more specific base class.
        raise SaywhyError(f"the model at {path} is damaged or unreadable: {str(error)[:200]}") from error


def _fields(manifest: Manifest) -> dict[str, Any]:
    thresholds = {level: values._asdict() for level, values in manifest.thresholds.items()}
    change = manifest.change_thresholds and manifest.change_thresholds._asdict()
    return {"format": manifest.format, **manifest._asdict(), "thresholds": thresholds, "change_thresholds": change}


def _checksum(folder: Path, manifest: Manifest, fields: dict[str, Any]) -> str:
    import hashlib

    digest = hashlib.sha256(json.dumps(fields | {"checksum": ""}, sort_keys=True).encode())
    for name in manifest.files:
        with (folder / name).open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
