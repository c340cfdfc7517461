import re
import sys

import pytest

from saywhy.service.credentials import admin_token
from saywhy.store import models, retrains
from tests.bot.admin.support import add_model, enough_labels
from tests.support.bundles import tiny_bundle

pytestmark = pytest.mark.usefixtures("either_settings")


def test_models_show_their_scores_and_can_be_switched(admin, database, tmp_path):
    assert "Roll back" not in admin.get("/admin/models")
    measures = [models.Measure("held-out corrections", 0.5, 0.625)]
    name = add_model(database, tmp_path, state="rejected", reason="it forgot too much", measures=measures)
    page = admin.get("/admin/models")
    for text in (name, "It forgot too much.", "50.0% →", "62.5%", "Activate anyway"):
        assert text in page

    assert f"{name} was activated" in admin.post("/admin/models/activate", name=name)
    assert models.active_name(database) == name
    admin.post("/admin/models/rollback")
    assert models.active_name(database) is None
    assert "nothing to roll back" in admin.post("/admin/models/rollback", 409)
    page = admin.post("/admin/models/activate", 409, name="`<img>`")
    assert "No model is called" in page and "<code>saywhy model list</code>" in page and "<img" not in page


def test_a_rollback_that_is_sent_twice_goes_back_one_step(admin, settings, database, tmp_path):
    names = [models.add(database, tiny_bundle(tmp_path / name)) for name in ("first", "second", "third")]
    for name in names:
        models.activate(settings, database, name)
    assert f"Roll back to {names[1]}" in admin.get("/admin/models")
    assert "nothing was done" in admin.post("/admin/models/rollback", 409, to=names[0])
    for _ in range(2):
        assert f"{names[1]} was activated" in admin.post("/admin/models/rollback", to=names[1])
    assert models.active_name(database) == names[1]


def test_a_retrain_is_refused_with_the_reason_until_it_can_run(admin, settings, database):
    assert re.search(r'bad" role="alert">\s*<span>Too few labels', admin.post("/admin/retrain"))
    assert "Too few labels" not in admin.get("/admin/retrain")
    enough_labels(database)
    page = admin.post("/admin/retrain")
    assert "No running worker can retrain" in page and f"{sys.executable} -m pip install" in page
    retrains.announce_worker(database)
    for _ in range(2):
        page = admin.post("/admin/retrain")
        assert "Waiting for a worker" in page and 'role="alert"' not in page
    script = {"Authorization": f"Bearer {admin_token(settings)}"}
    assert admin.client.post("/admin/retrain", headers=script).status_code == 409
    assert [(run.origin, run.state) for run in retrains.recent(database)] == [("admin", "queued")]
