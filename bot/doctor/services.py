"""The checks that need no GitHub: the database, broker, workers, model, language model and admin token."""

from collections.abc import Iterator

from sqlalchemy import Engine

from bot.doctor.diagnosis import RESTORE_ACCESS, Diagnosis, skipped
from saywhy.classifier import load_scorer
from saywhy.classifier.bundle import SHIPPED, verify
from saywhy.errors import SaywhyError
from saywhy.service.broker import CHECK_QUEUE, create_celery, waiting
from saywhy.service.credentials import ADMIN_TOKEN_FILE
from saywhy.service.llm import reworder_from_environment
from saywhy.service.logs import describe
from saywhy.service.settings import EMBEDDED_BROKER, Settings
from saywhy.store import installations, jobs, workers
from saywhy.store.database import open_database
from saywhy.store.integrity import DamagedDatabase, free_bytes, verify_database
from saywhy.store.models import active_bundle, active_name

_SHORTEST_TOKEN = 20
_LONG_WAIT_SECONDS = 120
_LOW_SPACE_BYTES = 100_000_000


def examine_services(settings: Settings) -> Iterator[Diagnosis]:
    try:
        database = open_database(settings)
        verify_database(database)
    except SaywhyError as error:
        remedy = (
            "Stop saywhy first. Without a backup, start with an empty database, which loses decisions and labels."
            if isinstance(error, DamagedDatabase)
            else "Check SAYWHY_DATABASE_URL and the free space, and that PostgreSQL is up or the folder is writable."
        )
        yield Diagnosis("database", "FAILED", describe(error), remedy)
        yield _broker(settings)
        yield from skipped("needs the database", "worker", "pauses", "model")
    else:
        yield _database(database)
        yield _broker(settings)
        yield _worker(database)
        yield _pauses(database)
        yield _model(settings, database)
        database.dispose()
    yield _language_model()
    yield _admin_token(settings)


def _database(database: Engine) -> Diagnosis:
    address, free = str(database.url.set(query={})), free_bytes(database)
    if free is not None and free < _LOW_SPACE_BYTES:
        found = f"{address} has only {free // 1_000_000} MB of disk space left"
        return Diagnosis("database", "warning", found, "Free some space, or lower SAYWHY_RETENTION_DAYS.")
    return Diagnosis("database", "ok", address)


def _language_model() -> Diagnosis:
    try:
        is_on = reworder_from_environment() is not None
    except SaywhyError as error:
        return Diagnosis("llm", "FAILED", describe(error), "Correct the setting, or unset SAYWHY_LLM_URL.")
    return Diagnosis("llm", "ok", "its settings are valid; no request was sent" if is_on else "not used")


def _broker(settings: Settings) -> Diagnosis:
    try:
        with create_celery(settings) as celery:
            waiting(celery, CHECK_QUEUE)
            embedded = settings.broker_url == EMBEDDED_BROKER
            return Diagnosis("broker", "ok", "in the data folder" if embedded else celery.connection().as_uri())
    except Exception as error:  # The errors of kombu and redis have no more specific base class.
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


def _pauses(database: Engine) -> Diagnosis:
    if not (held := installations.held(database)):
        return Diagnosis("pauses", "ok", "no installation is paused")
    first = min(held, key=lambda each: each.cause == "rate_limit")
    others = f" (and {len(held) - 1} more)" if len(held) > 1 else ""
    found = f"the jobs of {first.account or f'installation {first.id}'}{others} are paused: {first.reason}"
    if first.cause == "rate_limit":
        return Diagnosis("pauses", "warning", found, f"They continue in {first.seconds_left:.0f} seconds.")
    return Diagnosis("pauses", "FAILED", found, f"{RESTORE_ACCESS} The jobs then continue within ten minutes.")


def _model(settings: Settings, database: Engine) -> Diagnosis:
    remedy = "Go back to the model before it: saywhy model rollback"
    try:
        bundle = active_bundle(settings, database)
        remedy = (
            f"Fetch an undamaged copy from the database: saywhy model activate {active_name(database)}"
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
    found = f"{scorer.name} is intact, and answers on the {settings.device.upper()}"
    if bundle and not scorer.change_thresholds:
        remedy = (
            "The shipped model also reads diffs. To move to it, run `saywhy model activate shipped`, "
            "and then `saywhy retrain` to teach it your stored labels."
        )
        return Diagnosis("model", "warning", f"{found}, but it judges what and why from the text alone", remedy)
    return Diagnosis("model", "ok", found)


def _admin_token(settings: Settings) -> Diagnosis:
    token = settings.environment.get("SAYWHY_ADMIN_TOKEN")
    if token is None:
        return Diagnosis("admin token", "ok", f"`saywhy serve` keeps it in {settings.data_dir / ADMIN_TOKEN_FILE}")
    if len(token) < _SHORTEST_TOKEN:
        remedy = "Set SAYWHY_ADMIN_TOKEN to the output of `openssl rand -hex 32`, or unset it to have one generated."
        return Diagnosis("admin token", "warning", "short enough to be guessed", remedy)
    return Diagnosis("admin token", "ok", "from SAYWHY_ADMIN_TOKEN")
