"""What becomes of a candidate, with the subprocess's part played in this process."""

import sys
from pathlib import Path

import pytest

from saywhy.service.retraining import Outcome
from saywhy.store import labels, models, retrains
from tests.support.bundles import tiny_bundle
from worker.retrain import run as running
from worker.retrain.run import Retrain


@pytest.fixture
def retrain(settings, database, monkeypatch):
    labels.store_all(database, 0, [(f"Message {n}", {"why": True}) for n in range(labels.LEAST)], "import")

    def run(outcome=None, meanwhile=lambda out: None):
        def retraining(request):
            meanwhile(tiny_bundle(Path(request.out)))
            yield outcome

        if outcome:
            monkeypatch.setattr(running, "retraining", retraining)
        run_id = retrains.ask(database, own_lease=600)
        Retrain(settings, database, run_id).run()
        assert not list(settings.data_dir.glob(".candidates/*"))
        return retrains.get(database, run_id)

    return run


def test_a_rejected_candidate_is_kept_with_the_reason(retrain, database):
    run = retrain(Outcome(False, "No better.", [("F1", 0.9, 0.8)]))
    kept, shipped = models.listed(database)
    assert (run.state, run.model, shipped.active) == ("rejected", kept.name, True)
    assert kept[1:5] == ("rejected", "No better.", (("F1", 0.9, 0.8),), shipped.name)


def test_an_admins_own_files_in_the_data_folder_are_left_alone(retrain, settings):
    (own := settings.private_dir("retraining") / "labels.csv").touch()
    retrain(Outcome(False, "No better."))
    assert own.exists()


def test_a_damaged_candidate_does_not_go_live(retrain, database):
    run = retrain(Outcome(True, "Better."), lambda out: (out / "model.onnx").write_bytes(b"?"))
    assert (run.state, "checksum" in run.message, models.active_name(database)) == ("failed", True, None)


def test_a_candidate_does_not_replace_a_model_that_it_was_not_tested_against(retrain, settings, database, tmp_path):
    chosen = models.add(database, tiny_bundle(tmp_path / "chosen"))
    run = retrain(Outcome(True, "Better."), lambda _: models.activate(settings, database, chosen))
    assert (run.state, models.active_name(database)) == ("rejected", chosen)


@pytest.mark.parametrize(
    ("code", "cause"),
    [("import os; os.kill(os.getpid(), 9)", "killed by signal 9"), ("{}['a private message']", "status 1 (KeyError).")],
)
def test_a_subprocess_that_dies_is_reported_without_its_text(retrain, monkeypatch, code, cause):
    monkeypatch.setattr("saywhy.service.subprocesses.python_module", lambda _: [sys.executable, "-c", code])
    run = retrain()
    assert (run.state, cause in run.message, "private" in run.message) == ("failed", True, False)
