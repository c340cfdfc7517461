from sqlalchemy import update

from benchmarks.conventions import CONVENTIONS
from saywhy.service.broker import RETRAIN_QUEUE, create_celery, waiting
from saywhy.store import labels, models, retrains, schema, workers
from saywhy.store.retention import DAY
from tests.support.services import Redis, shared_postgresql
from tests.support.services.deployment import Deployment
from tests.support.services.fixtures import settings_in
from tests.support.standin import StandIn, webhooks
from tests.support.standin.world import changed
from worker.retrain.task import Retrainer


def test_the_schedule_waits_for_its_period_and_for_new_labels(settings, database):
    settings = settings_in(settings.data_dir, SAYWHY_RETRAIN_DAYS="7")
    celery = create_celery(settings)
    retrainer = Retrainer(celery, settings, database)

    def runs_after(days):
        with database.begin() as connection:
            connection.execute(update(schema.retrains).values(asked_at=schema.retrains.c.asked_at - days * DAY))
            connection.execute(update(schema.labels).values(created_at=schema.labels.c.created_at - days * DAY))
        retrainer.tick()
        return len(retrains.recent(database))

    def finish():
        run = retrains.recent(database)[0]
        assert (run.origin, retrains.claim(database, run.id, 600)) == ("schedule", True)
        retrains.finish(database, run.id, "rejected", "No better.")

    assert runs_after(0) == 0
    labels.store_all(database, 0, [(f"Message {n}", {"why": True}) for n in range(labels.LEAST)], "import")
    assert (runs_after(1), runs_after(0), waiting(celery, RETRAIN_QUEUE)) == (1, 1, 1)
    finish()
    assert runs_after(8) == 1
    labels.store(database, 0, "Message 1", {"why": False})
    assert runs_after(1) == 2
    finish()
    labels.store(database, 0, "Another", {"why": False})
    assert (runs_after(6), runs_after(2)) == (2, 3)


def test_a_remote_worker_retrains_and_switches_while_it_checks(cli, label_file, tmp_path, monkeypatch):
    bump = "Bump express to 4.19.2"
    files = [changed("package.json", '@@ -1 +1 @@\n-"express": "4.19.1",\n+"express": "4.19.2",')]
    with StandIn() as hub, Redis() as redis:
        scaled_out = {"SAYWHY_DATABASE_URL": shared_postgresql().new_database(), "SAYWHY_BROKER_URL": redis.url}
        with Deployment(tmp_path, {**hub.environment(tmp_path), **scaled_out}, workers=1) as saywhy:
            repository, pids = hub.repository(), saywhy.worker_pids()

            def conclusion():
                pull = repository.open_pull([bump], files=files)
                saywhy.deliver(hub.delivery("pull_request", webhooks.pull_request(pull)))
                return pull.check["conclusion"]

            saywhy.wait(lambda: retrains.worker_alive(saywhy.database), "a worker that can retrain")
            process = saywhy.start("-m", "saywhy", "retrain", "--labels", str(label_file))
            saywhy.wait(lambda: any(run.stage for run in retrains.recent(saywhy.database)), "the retrain to start")
            assert conclusion() == "success"
            assert process.wait(600) == 0, saywhy.log_text()
            assert "Retrain 1: promoted" in saywhy.log_text()

            name = models.active_name(saywhy.database)
            saywhy.wait(lambda: workers.alive(saywhy.database)[0].model == name, "the worker to switch")
            assert (conclusion(), saywhy.worker_pids()) == ("neutral", pids)
            with saywhy.database.connect() as connection:
                recorded = [row.model for row in connection.execute(schema.verdicts.select().order_by("id"))]
            assert recorded == [models.listed(saywhy.database)[-1].name, name]

    monkeypatch.setenv("SAYWHY_DATA_DIR", saywhy.settings["SAYWHY_DATA_DIR"])
    monkeypatch.chdir(tmp_path)
    for title in ("flipping a feature flag is routine", "dependency bumps need a reason"):
        convention = CONVENTIONS[title]
        (tmp_path / "new").write_text("".join(f'{{"message": "{text}"}}\n' for text in convention.messages.new()))
        out = cli("check", "--jsonl", tmp_path / "new", "--format", "json").out
        assert out.count('"flagged"' if convention.is_flagged else '"pass"') >= 54
