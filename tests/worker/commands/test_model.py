import subprocess
import sys

from saywhy import classifier
from saywhy.classifier.active import local_bundle
from saywhy.classifier.bundle import NETWORK
from tests.support.bundles import tiny_bundle

VAGUE = ("check", "--message", "stuff")


def test_check_follows_activations_and_rollbacks(cli, settings, tmp_path):
    assert cli(*VAGUE).status == 1
    assert not settings.data_dir.exists()

    name = cli("model", "activate", tiny_bundle(tmp_path / "easy")).out.split()[0]
    assert cli("model", "list").out.startswith(f"* {name}  added")
    assert cli(*VAGUE).status == 0
    assert cli(*VAGUE, "--model", tiny_bundle(tmp_path / "harsh", -9)).status == 1

    (local_bundle(settings) / NETWORK).write_bytes(b"?")
    assert f"`saywhy model activate {name}` restores it" in cli(*VAGUE).err
    assert (cli("model", "activate", name).status, cli(*VAGUE).status) == (0, 0)

    assert (cli("model", "rollback").status, cli(*VAGUE).status) == (0, 1)
    assert "no model is called 'nonesuch'" in cli("model", "activate", "nonesuch").err


def test_check_finds_the_active_model_without_the_database(cli, settings, tmp_path):
    cli("model", "activate", tiny_bundle(tmp_path / "easy"))
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "saywhy", *VAGUE], capture_output=True, text=True)
    assert (done.returncode, "onnxruntime" in done.stderr, "sqlalchemy" in done.stderr) == (0, True, False)


def test_check_honours_the_device(cli, settings, monkeypatch):
    asked = []
    monkeypatch.setenv("SAYWHY_DEVICE", "gpu")
    monkeypatch.setattr(classifier, "start_scorer", lambda *given: lambda: asked.append(given[:2]))
    cli(*VAGUE)
    assert asked == [(None, "gpu")]
