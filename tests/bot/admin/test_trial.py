import threading

from bot.admin import trial
from saywhy.classifier.active import bundle_folder
from saywhy.store import models
from tests.bot.admin.support import DIFF, MARKUP, add_model
from tests.support.messages import GOOD


def test_the_active_model_judges_it_and_a_damaged_one_is_named(admin, settings, database, tmp_path):
    name = add_model(database, tmp_path)
    models.activate(settings, database, name)
    page = admin.post("/admin/try", message=f"Fixing stuff\r\n</textarea>{MARKUP}", strictness="strict")
    assert f"By {name}" in page and ">flagged<" in page and "blank-line" in page
    assert "<img" not in page and "<option selected>strict" in page

    (bundle_folder(settings, name) / "model.onnx").write_text("cut short")
    assert "damaged" in admin.post("/admin/try", 503, message="Fix it")


def test_a_diff_is_read_beside_the_message_and_kept_nowhere(admin, settings, caplog):
    caplog.set_level("DEBUG")
    page = admin.post("/admin/try", message="docs: fix typo in README", diff=DIFF.replace("\n", "\r\n"))
    assert "<b>match</b>" in page and "beside a change to 1 file" in page
    stored = b"".join(path.read_bytes() for path in settings.data_dir.glob("saywhy.db*"))
    assert stored and b"skip_checks" not in stored and "skip_checks" not in caplog.text
    assert "could not be read" in admin.post("/admin/try", 400, message="Fix it", diff="no diff")


def test_a_pass_is_explained(admin):
    page = admin.post("/admin/try", message=GOOD)
    assert ">pass<" in page and "from the text alone" in page and "The text says why" in page


def test_refusals_keep_what_was_typed(admin, monkeypatch):
    assert "65,536 characters" in admin.post("/admin/try", 413, message="語" * (trial.MAX_LENGTHS["message"] + 1))
    assert "Add a flag" in admin.post("/admin/try", 400, message="Add a flag", strictness="harsh")
    admin.post("/admin/try", 413, message="x" * 3_000_000)
    monkeypatch.setattr(trial, "_admitted", threading.Semaphore(0))
    assert "Add a flag" in admin.post("/admin/try", 429, message="Add a flag")
