"""The checks on this side: database, broker, workers, model and the admin token."""

from collections.abc import Iterator

from sqlalchemy import Engine

from bot.doctor.diagnosis import Diagnosis, skipped
from saywhy.classifier import load_scorer
from saywhy.classifier.bundle import SHIPPED, verify
from saywhy.errors import SaywhyError
from saywhy.service.broker import CHECK_QUEUE, create_celery, waiting
from saywhy.service.credentials import ADMIN_TOKEN_FILE
from saywhy.service.logs import describe
from saywhy.service.settings import EMBEDDED_BROKER, Settings
from saywhy.store import jobs, workers
from saywhy.store.database import open_database
from saywhy.store.models import active_bundle, active_name

_SHORTEST_TOKEN = 20
_LONG_WAIT_SECONDS = 120


def examine_services(settings: Settings) -> Iterator[Diagnosis]:
    try:
        database = open_database(settings)
    except SaywhyError as error:
        remedy = "Check SAYWHY_DATABASE_URL, and that PostgreSQL is up or the data folder can be written."
        yield Diagnosis("database", "FAILED", describe(error), remedy)
        yield _broker(settings)
        yield from skipped("needs the database", "worker", "model")
    else:
        yield Diagnosis("database", "ok", str(database.url.set(query={})))
        yield _broker(settings)
        yield _worker(database)
        yield _model(settings, database)
        database.dispose()
    yield _admin_token(settings)


def _broker(settings: Settings) -> Diagnosis:
    try:
        with create_celery(settings) as celery:
            waiting(celery, CHECK_QUEUE)
            embedded = settings.broker_url == EMBEDDED_BROKER
            return Diagnosis("broker", "ok", "in the data folder" if embedded else celery.connection().as_uri())
    except Exception as error:  # kombu and redis share no narrower base.
        remedy = "Check SAYWHY_BROKER_URL and its password, and that Redis is up. On one machine, leave it unset."
        return Diagnosis("broker", "FAILED", describe(SaywhyError(error)), remedy)


def _worker(database: Engine) -> Diagnosis:
    alive = workers.alive(database)
    if not alive:
        found = f"none has been heard from in {workers.SILENT_AFTER_SECONDS} seconds"
        return Diagnosis("worker", "FAILED", found, "Start `saywhy serve`, or `saywhy worker` with the same database.")
    if troubled := next((worker for worker in alive if worker.problem), None):
        remedy = "Run `saywhy doctor` on its machine. If a new model is the cause: saywhy model rollback"
        return Diagnosis("worker", "FAILED", f"{troubled.name}: {troubled.problem}", remedy)
    backlog = jobs.backlog(database)
    if backlog.oldest_due_seconds > _LONG_WAIT_SECONDS:
        found = f"{len(alive)} running, but a job has waited {backlog.oldest_due_seconds:.0f} seconds"
        return Diagnosis("worker", "warning", found, "Start more workers.")
    if backlog.failed:
        found = f"{len(alive)} running; jobs that failed: {backlog.failed:,}"
        return Diagnosis("worker", "warning", found, "See why, and retry them, at /admin/queue")
    return Diagnosis("worker", "ok", f"{len(alive)} running")


def _model(settings: Settings, database: Engine) -> Diagnosis:
    remedy = "Go back to the model before it: saywhy model rollback"
    try:
        bundle = active_bundle(settings, database)
        remedy = (
            f"Fetch a sound copy from the database: saywhy model activate {active_name(database)}"
            if bundle
            else "Install saywhy again: the model is part of the package."
        )
        verify(bundle or SHIPPED)
        if settings.device != "cpu":
            remedy = "Check the GPU's driver and the `train` extra, or unset SAYWHY_DEVICE."
        scorer = load_scorer(bundle, settings.device)
        scorer.score(["Check that the model answers"])
    except SaywhyError as error:
        return Diagnosis("model", "FAILED", describe(error), remedy)
    return Diagnosis("model", "ok", f"{scorer.name} is intact, and answers on the {settings.device.upper()}")


def _admin_token(settings: Settings) -> Diagnosis:
    token = settings.environment.get("SAYWHY_ADMIN_TOKEN")
    if token is None:
        return Diagnosis("admin token", "ok", f"`saywhy serve` keeps it in {settings.data_dir / ADMIN_TOKEN_FILE}")
    if len(token) < _SHORTEST_TOKEN:
        remedy = "Set SAYWHY_ADMIN_TOKEN to the output of `openssl rand -hex 32`, or unset it to have one generated."
        return Diagnosis("admin token", "warning", "short enough to be guessed", remedy)
    return Diagnosis("admin token", "ok", "from SAYWHY_ADMIN_TOKEN")
