import json
import random
import subprocess
import sys

import numpy as np

from saywhy.classifier import load_classifier
from saywhy.classifier.networks.keras_model import restore
from training.models.ulmfit.language import Language


def write_messages(path):
    rng = random.Random(0)
    with path.open("w") as stream:
        for n in range(300):
            change = f"{rng.choice(['Cache', 'Split', 'Lock'])} the {rng.choice(['parser', 'queue', 'index'])}"
            message = [f"{change} because it was slow", change, rng.choice(["wip", "more changes"])][n % 3]
            marks = {"what": 3 * (n % 3 < 2), "why": 3 * (n % 3 == 0), "routine": 0}
            print(json.dumps({"message": message, **marks}), file=stream)
    return path


def test_three_stages_give_a_bundle_that_is_served_without_tensorflow(cli, tmp_path):
    data, bundle = write_messages(tmp_path / "messages.jsonl"), tmp_path / "bundle"
    result = cli(
        *("train", "ulmfit", "--data", data, "--unlabelled", data, "--out", bundle),
        *("--adapt-epochs", 2, "--vocabulary", 120, "--save-language-models", tmp_path),
    )
    assert result.status == 0, result.err
    stages = [line.split(":")[0] for line in result.err.splitlines() if ": epoch 1," in line]
    assert stages[:3] == ["pretrain", "adapt the last layer", "adapt all layers"]
    assert stages[3:] == ["last layer", "last two layers", "last three layers", "all layers"]

    # The lowest layer learns only in the last phase, and slowly: it is still the adapted model's.
    model = restore(bundle)
    pretrained, adapted = (Language.load(tmp_path / f"{name}.npz").lstms[0] for name in ("pretrained", "adapted"))
    final = model.network.encoder.lstms[0].kernel.numpy()
    assert 0 < np.abs(final - adapted).mean() < np.abs(adapted - pretrained).mean() < 0.05

    texts = ["Lock the queue because it was slow", "wip", "", "unheard of " * 200]
    np.testing.assert_allclose(load_classifier(bundle).logits(texts), model.logits(texts), atol=1e-3)

    plain = "import sys; sys.modules.update(keras=None, tensorflow=None); from saywhy.cli.main import main; main()"
    served = subprocess.run(
        [sys.executable, "-c", plain, "check", "--jsonl", "-", "--format", "json", "--model", bundle],
        input="".join(json.dumps({"message": text}) + "\n" for text in (texts[0], "Lock the queue")),
        capture_output=True,
        text=True,
    )
    assert [json.loads(line)["scores"]["why"] > 0.5 for line in served.stdout.splitlines()] == [True, False]


def test_pretraining_is_not_skipped_unasked(cli, tmp_path):
    result = cli("train", "ulmfit", "--data", write_messages(tmp_path / "m.jsonl"), "--out", tmp_path / "bundle")
    assert result.status == 2
    assert "--unlabelled" in result.err
