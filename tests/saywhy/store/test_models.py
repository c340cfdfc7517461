import threading

import pytest
from sqlalchemy import func, select, update

from saywhy.classifier.active import bundle_folder, local_bundle
from saywhy.classifier.bundle import NETWORK, verify
from saywhy.errors import SaywhyError
from saywhy.store import bundles, models, serving
from saywhy.store.schema import model_parts
from saywhy.store.serving import ActiveModel
from tests.support.bundles import tiny_bundle
from tests.support.services.fixtures import either_database, either_settings, settings_in  # noqa: F401


class Team:
    def __init__(self, settings, database, folder):
        self.settings, self.database, self.folder = settings, database, folder

    def add(self, name, *details):
        return models.add(self.database, tiny_bundle(self.folder / name), *details)

    def activate(self, name):
        return models.activate(self.settings, self.database, name).name

    def rollback(self):
        return models.rollback(self.settings, self.database)

    def damage(self, name):
        with self.database.begin() as connection:
            connection.execute(update(model_parts).filter_by(model=name, file=NETWORK, number=0).values(data=b"?"))

    def remote_worker(self):
        return ActiveModel(settings_in(self.folder / "elsewhere"), self.database)

    @property
    def active(self):
        return [model.name for model in models.listed(self.database) if model.active]


@pytest.fixture
def team(either_settings, either_database, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setattr(bundles, "_PART_BYTES", 500)
    return Team(either_settings, either_database, tmp_path)


def test_rollbacks_retrace_activations_down_to_the_shipped_model(team):
    first, second = team.add("first"), team.add("second", "rejected", "No better.", [models.Measure("F1", 0.5, 0.4)])
    for name in (first, "shipped", second, second):
        team.activate(name)
    assert team.active == [second]
    assert verify(local_bundle(team.settings)).name == second
    assert models.listed(team.database)[0][1:4] == ("rejected", "No better.", (("F1", 0.5, 0.4),))

    assert (team.rollback().state, local_bundle(team.settings)) == ("shipped", None)
    assert (team.rollback().name, team.active) == (first, [first])
    assert team.rollback().state == "shipped"
    with pytest.raises(SaywhyError, match="nothing to roll back"):
        team.rollback()


def test_a_damaged_bundle_is_neither_stored_nor_activated(team, tmp_path):
    good, bad = team.activate(team.add("good")), team.add("bad")
    team.damage(bad)
    with pytest.raises(SaywhyError, match="checksum"):
        team.activate(bad)
    (tiny_bundle(tmp_path / "cut") / NETWORK).write_bytes(b"")
    with pytest.raises(SaywhyError, match="checksum"):
        models.add(team.database, tmp_path / "cut")
    assert (team.active, verify(local_bundle(team.settings)).name) == ([good], good)


def test_old_bundles_are_pruned_but_not_those_that_a_rollback_reaches(team):
    activated = [team.activate(team.add(f"live{n}")) for n in range(models.KEPT_ACTIVATIONS + 1)]
    others = [team.add(f"other{n}") for n in range(models.KEPT_OTHERS + 1)]
    assert [model.name for model in models.listed(team.database) if not model.available] == [others[0], activated[0]]
    with team.database.connect() as connection:
        stored = connection.execute(select(func.count(model_parts.c.model.distinct()))).scalar()
    assert stored == models.KEPT_ACTIVATIONS + models.KEPT_OTHERS
    with pytest.raises(SaywhyError, match="no longer kept"):
        team.activate(activated[0])
    assert [team.rollback().name for _ in activated[2:]] == activated[-2:0:-1]
    assert not bundle_folder(team.settings, activated[0]).exists()


def test_a_remote_worker_follows_activations_and_outlasts_a_damaged_one(team, monkeypatch):
    first, second = team.activate(team.add("first")), team.add("second")
    worker = team.remote_worker()
    assert worker.scorer().name == first
    assert worker.scorer() is worker.scorer()

    team.activate(second)
    team.damage(second)
    assert worker.scorer().name == first
    assert "checksum" in worker.problem

    models.add(team.database, team.folder / "second")
    monkeypatch.setattr(serving, "RETRY_SECONDS", 0)
    assert (worker.scorer().name, worker.problem) == (second, None)


def test_a_starting_worker_mends_its_own_copy_or_else_serves_the_shipped_model(team):
    name = team.activate(team.add("first"))
    network = local_bundle(team.settings) / NETWORK
    network.write_bytes(b"?")
    assert ActiveModel(team.settings, team.database).scorer().name == name

    network.write_bytes(b"?")
    team.damage(name)
    worker = ActiveModel(team.settings, team.database)
    assert worker.scorer().name == models.listed(team.database)[-1].name
    assert name in worker.problem


def test_a_worker_stores_the_encoders_scores_and_no_estimates(team):
    assert team.remote_worker().scorer().exact_scores


def test_jobs_get_the_old_model_while_the_new_one_loads(team, monkeypatch):
    first, second = team.activate(team.add("first")), team.add("second")
    worker = team.remote_worker()
    worker.scorer()
    team.activate(second)
    loading, may_finish, unpack = threading.Event(), threading.Event(), bundles.unpack
    monkeypatch.setattr(bundles, "unpack", lambda *args: (loading.set(), may_finish.wait(), unpack(*args))[2])
    loader = threading.Thread(target=worker.scorer)
    loader.start()
    loading.wait()
    meanwhile = worker.scorer().name
    may_finish.set()
    loader.join()
    assert (meanwhile, worker.scorer().name) == (first, second)
