"""Have the code of commit 6f666f5, from git's history, write a retrained bundle of format 1."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

_SCRIPT = """
import json, sys
from pathlib import Path
import numpy as np
from saywhy.classifier import load_classifier
from saywhy.classifier.bundle import SHIPPED, write_manifest
from training.retraining.graph import Adapter, Network

out, texts = Path(sys.argv[1]), sys.argv[2:]
assert SHIPPED.is_relative_to(Path.cwd())
network = Network(SHIPPED)
features = network.read(texts)[1]
direction = features[0] - features[1:].mean(axis=0)
kernel = 4 * direction / (direction @ direction)
tensors = kernel[:, None], [1.5 - features[0] @ kernel], [[0, 12, 0]]
network.write(out, Adapter(network.layers, *(np.array(tensor, np.float32) for tensor in tensors)))
write_manifest(out, network.manifest._replace(model="team-1"))
print(json.dumps(load_classifier(out).probabilities(texts).tolist()))
"""


def retrained_bundle(folder, texts):
    """Return the bundle, which finds a reason in the first text, and the scores that 6f666f5 gives the texts."""
    command = ["git", "archive", "6f666f5", "saywhy", "training"]
    archive = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, check=False)
    if archive.returncode:
        pytest.skip("this checkout lacks the project's history")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    environment = {**os.environ, "PYTHONPATH": str(folder), "ORT_DISABLE_TELEMETRY": "1"}
    command = [sys.executable, "-c", _SCRIPT, "bundle", *texts]
    return folder / "bundle", json.loads(subprocess.check_output(command, cwd=folder, env=environment))
