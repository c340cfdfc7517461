from saywhy.store import models, retrains
from tests.bot.admin.support import add_model, enough_labels


def test_models_show_their_scores_and_can_be_switched(admin, database, tmp_path):
    assert "Roll back" not in admin.get("/admin/models")
    measures = [models.Measure("held-out corrections", 0.5, 0.625)]
    name = add_model(database, tmp_path, state="rejected", reason="it forgot too much", measures=measures)
    page = admin.get("/admin/models")
    for text in (name, "It forgot too much.", "50.0% →", "62.5%", "Activate anyway"):
        assert text in page

    assert f"{name} is active" in admin.post("/admin/models/activate", name=name)
    assert models.active_name(database) == name
    admin.post("/admin/models/rollback")
    assert models.active_name(database) is None
    assert "nothing to roll back" in admin.post("/admin/models/rollback", 409)
    page = admin.post("/admin/models/activate", 409, name="`<img>`")
    assert "No model is called" in page and "<code>saywhy model list</code>" in page and "<img" not in page


def test_a_retrain_is_refused_with_the_reason_until_it_can_run(admin, database):
    assert "Too few labels" in admin.post("/admin/retrain", 409)
    enough_labels(database)
    assert "No running worker can retrain" in admin.post("/admin/retrain", 409)
    retrains.announce_worker(database)
    assert "Waiting for a worker" in admin.post("/admin/retrain")
    assert "already under way" in admin.post("/admin/retrain", 409)
    assert [(run.origin, run.state) for run in retrains.recent(database)] == [("admin", "queued")]
