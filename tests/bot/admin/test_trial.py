from bot.admin import trial
from saywhy.classifier.active import bundle_folder
from saywhy.store import models
from tests.bot.admin.support import MARKUP, add_model


def test_the_active_model_judges_it_and_a_damaged_one_is_named(admin, settings, database, tmp_path):
    name = add_model(database, tmp_path)
    models.activate(settings, database, name)
    page = admin.post("/admin/try", message=f"Fixing stuff\r\n</textarea>{MARKUP}", strictness="strict")
    assert f"By {name}" in page and ">flagged<" in page and "blank-line" in page
    assert "<img" not in page and "<option selected>strict" in page

    (bundle_folder(settings, name) / "model.onnx").write_text("cut short")
    assert "damaged" in admin.post("/admin/try", 503, message="Fix it")


def test_refusals_keep_what_was_typed(admin):
    assert "65,536 characters" in admin.post("/admin/try", 413, message="語" * (trial.MAX_LENGTH + 1))
    assert "Add a flag" in admin.post("/admin/try", 400, message="Add a flag", strictness="harsh")
    with trial._one_at_a_time:
        assert "Add a flag" in admin.post("/admin/try", 429, message="Add a flag")
    admin.post("/admin/try", 413, message="x" * 3_000_000)
