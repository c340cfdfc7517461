import os
import signal
import subprocess
import sys

import pytest

from saywhy.store import labels, models, retrains
from tests.support.services import wait_until
from tests.support.services.deployment import children_of, is_alive
from worker.commands import retrain
from worker.retrain import subprocesses


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"message": "Add it", "why": 7}', "line 1: why is '7'"),
        (b'{"message": "Add it", "label": 1}', "holds no labels"),
        (b"\xef\xbb\xbfMessage;Routine\r\nAdd it;yes\r\n\r\nDrop it;1\r\n", "needs 20 labelled messages, and has 2"),
    ],
)
def test_a_file_that_will_not_do_gets_a_clear_message(cli, settings, tmp_path, content, cause):
    (tmp_path / "labels").write_bytes(content)
    status, _, err = cli("retrain", "--labels", tmp_path / "labels")
    assert (status, cause in err) == (2, True), err


def test_without_the_extra_it_says_what_to_install(cli, settings, monkeypatch):
    monkeypatch.setattr(subprocesses, "PACKAGES", ("onnx", "not_installed"))
    status, _, err = cli("retrain")
    assert (status, ".[train]" in err) == (2, True)


def test_labels_that_the_model_agrees_with_leave_it_active(cli, database, tmp_path):
    labels.store(database, 0, "A mistake", {"what": True}, "import")
    (tmp_path / "labels.csv").write_text("message,what\n" + "".join(f"Bump axios to 1.{n},3\n" for n in range(20)))
    status, out, _ = cli("retrain", "--forget-imported", "--labels", tmp_path / "labels.csv")
    assert (status, "already agrees on 20 of the 20" in out) == (retrain.REJECTED, True), out
    assert [model.state for model in models.listed(database)] == ["shipped"]


def test_a_killed_retrain_takes_its_subprocess_along_and_blocks_nothing(cli, database, label_file, monkeypatch):
    monkeypatch.setenv("SAYWHY_LEASE_SECONDS", "3")
    with subprocess.Popen([sys.executable, "-m", "saywhy", "retrain", "--labels", label_file]) as process:
        try:
            trainer = wait_until(
                lambda: [pid for pid, line in children_of(process.pid).items() if line.endswith("retraining ")],
                lambda: "the training process",
            )[0]
        finally:
            os.kill(process.pid, signal.SIGKILL)
    wait_until(lambda: not is_alive(trainer), lambda: "the training process to end")

    monkeypatch.setenv("SAYWHY_RETRAIN_MINUTES", "0.0001")
    status, _, err = cli("retrain")
    assert (status, "SAYWHY_RETRAIN_MINUTES" in err) == (2, True), err
    assert [run.state for run in retrains.recent(database)] == ["failed", "failed"]
    assert models.active_name(database) is None
    assert not [line for line in children_of(os.getpid()).values() if "training.retraining" in line]
