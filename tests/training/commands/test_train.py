import json
import os
import subprocess
import sys

import numpy as np
import pytest

from saywhy.classifier import load_classifier, load_scorer
from saywhy.classifier.bundle import verify
from saywhy.classifier.networks.keras_model import restore
from saywhy.errors import SaywhyError
from training import extra
from training.models.catalogue import MODELS

SMALL = ("transformer-encoder", "--epochs", 4, "--batch-size", 8, "--rate", 0.003, "--precision", "float32")


def test_the_list_has_every_model(cli):
    names = [line.split()[0] for line in cli("train", "--list").out.splitlines()]
    assert names == [*MODELS, "hf://OWNER/NAME"]
    assert {"saywhy", "transformer-encoder", "ulmfit", "xlm_roberta_large_multi"} <= set(names)


def test_a_trained_bundle_judges_commits_on_both_runtimes(cli, labels_file, tmp_path, examples):
    out = tmp_path / "bundle"
    assert cli("train", *SMALL, "--data", labels_file, "--out", out).status == 0
    assert sorted(tmp_path.iterdir()) == [out, labels_file]
    assert verify(out).scores["validation"]["macro_f1"] > 0.9
    for message, verdict in (("tune the cache to stop the crash", "pass"), ("tune the cache", "flagged")):
        result = cli("check", "--model", out, "--strictness", "strict", "--format", "json", "--message", message)
        assert json.loads(result.out)["verdict"] == verdict

    texts = examples.texts
    np.testing.assert_allclose(restore(out).logits(texts), load_classifier(out).logits(texts), atol=0.1)
    refused = cli("train", "--start", out, "--data", labels_file, "--out", tmp_path / "again")
    assert refused.status == 2
    assert "--start takes a pretrained encoder" in refused.err


def test_any_file_of_texts_and_labels_trains_and_a_seed_repeats_it(cli, tmp_path):
    rows = [f"the {word} number {n};{word}s" for n in range(30) for word in ("cat", "dog", "owl")]
    (tmp_path / "pets.csv").write_text("\ufeffText;Label\r\n" + "\r\n".join(rows))
    for out in ("a", "b"):
        assert cli("train", *SMALL, "--data", tmp_path / "pets.csv", "--out", tmp_path / out).status == 0
    assert (tmp_path / "a/model.onnx").read_bytes() == (tmp_path / "b/model.onnx").read_bytes()
    classifier = load_classifier(tmp_path / "a")
    assert classifier.outputs[classifier.probabilities(["the owl number 99"]).argmax()] == "owls"
    with pytest.raises(SaywhyError, match="trained on what, why and routine"):
        load_scorer(tmp_path / "a")


def test_a_collapsed_run_fails_and_exports_nothing(cli, tmp_path):
    data = tmp_path / "noise.csv"
    data.write_text("text,label\n" + "the same text,0\nthe same text,1\n" * 20)
    result = cli("train", *SMALL, "--epochs", 1, "--data", data, "--out", tmp_path / "bundle")
    assert result.status == 1
    assert "collapsed to one answer" in result.err
    assert list(tmp_path.iterdir()) == [data]


def test_other_files_are_never_overwritten(cli, labels_file, tmp_path):
    result = cli("train", *SMALL, "--data", labels_file, "--out", tmp_path)
    assert result.status == 2
    assert "something other than a model bundle" in result.err


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["bert_base"], "did you mean bert_base_en"),
        ([], "--data FILE"),
        (["--data", "absent.csv"], "cannot read"),
        (["ulmfit", "--narrow", "2"], "ulmfit is not one"),
        (["--start", "any", "--vocabulary", "99"], "keeps the bundle's dropout and vocabulary"),
        (["--teacher", "absent"], "not a model bundle"),
    ],
)
def test_mistakes_are_explained(cli, arguments, problem):
    result = cli("train", *arguments)
    assert result.status == 2
    assert problem in result.err


def test_a_plain_install_is_told_of_the_extra(cli, labels_file, monkeypatch):
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    assert ".[train]" in cli("train", "--data", labels_file).err


def test_training_spreads_over_two_devices_in_mixed_precision(labels_file):
    """In a process of its own, because TensorFlow's devices are fixed once it has started."""
    code = """
import sys
import tensorflow as tf
tf.config.set_logical_device_configuration(
    tf.config.list_physical_devices("CPU")[0], [tf.config.LogicalDeviceConfiguration()] * 2
)
from training.datasets import splits
from training.fit import devices, trainer
from training.models import catalogue, job
recipe = catalogue.MODELS["transformer-encoder"]._replace(epochs=2, batch_size=9, rate=0.003)
with devices.prepared("mixed_bfloat16", tf.config.list_logical_devices("CPU")):
    model, history = trainer.train(job.TrainingJob("test", recipe, *splits.read_examples([sys.argv[1]])))
assert model.network.distribute_strategy.num_replicas_in_sync == 2
assert model.network.get_layer("block").compute_dtype == "bfloat16"
assert history.validation[-1] < history.validation[0]
"""
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run([sys.executable, "-c", code, labels_file], capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr[-3000:]
