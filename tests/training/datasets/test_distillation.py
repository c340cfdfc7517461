"""Teachers' answers as targets. The shipped model is the teacher."""

import json

import numpy as np
import pytest

from saywhy.classifier.bundle import MANIFEST, SHIPPED, read_manifest
from saywhy.classifier.networks.keras_model import restore
from saywhy.classifier.runtime import Classifier
from saywhy.errors import SaywhyError
from training.corpus.records import Record
from training.datasets import distillation
from training.datasets.distillation import with_teacher_targets
from training.datasets.examples import to_examples, without_targets


@pytest.fixture(scope="module")
def teacher():
    return restore()


@pytest.fixture
def restored_once(teacher, monkeypatch):
    """Restoring the model takes seconds."""
    monkeypatch.setattr(distillation, "restore", lambda bundle: teacher)


@pytest.fixture
def mixed():
    labelled = to_examples([Record("tune the cache", lang="en", what=3, why=3)]).sharpened()
    unlabelled = [Record("Fix a typo in the guide", lang="en"), Record("Corrige une faute de frappe", lang="fr")]
    return labelled + without_targets(unlabelled, labelled.outputs)


def test_a_label_and_a_teacher_share_a_target_and_either_does_alone(mixed, teacher, restored_once, tmp_path):
    answers = Classifier(read_manifest(SHIPPED), teacher).probabilities(mixed.texts)
    expected = answers.copy()
    expected[0, :2] = (answers[0, :2] + 1) / 2
    np.testing.assert_allclose(with_teacher_targets(mixed, [SHIPPED], tmp_path).targets, expected, atol=1e-4)


def test_a_teacher_trained_on_one_language_answers_for_no_other(mixed, restored_once, tmp_path):
    fields = json.loads((SHIPPED / MANIFEST).read_text())
    fields["training"]["language"] = "en"
    (tmp_path / MANIFEST).write_text(json.dumps(fields))
    for name in read_manifest(SHIPPED).files:
        (tmp_path / name).symlink_to(SHIPPED / name)
    assert with_teacher_targets(mixed, [tmp_path], tmp_path / "kept").texts == mixed.texts[:2]
    assert with_teacher_targets(mixed, [tmp_path, SHIPPED], tmp_path / "kept").texts == mixed.texts


def test_held_out_messages_are_not_taught(mixed, restored_once, tmp_path):
    held = without_targets([Record("Split the router", split=split) for split in ("test", "validation")], mixed.outputs)
    assert with_teacher_targets(mixed + held, [SHIPPED], tmp_path).texts == mixed.texts


def test_a_run_that_resumes_does_not_ask_the_teacher_again(mixed, restored_once, tmp_path, monkeypatch):
    first = with_teacher_targets(mixed, [SHIPPED], tmp_path)
    monkeypatch.delattr(distillation, "restore")
    np.testing.assert_array_equal(with_teacher_targets(mixed, [SHIPPED], tmp_path).targets, first.targets)


def test_a_teacher_of_another_task_is_refused(tmp_path):
    pets = to_examples([Record("meow", label="cat"), Record("woof", label="dog")])
    with pytest.raises(SaywhyError, match="answers what, why, routine, and the labels cat, dog"):
        with_teacher_targets(pets, [SHIPPED], tmp_path)
