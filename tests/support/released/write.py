"""Write the two dumps in this folder. It imports the code of commit 6f666f5, so run it in a checkout of that commit:

PYTHONPATH=. .venv/bin/python PATH/TO/tests/support/released/write.py
"""

import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from saywhy.settings import Settings
from sqlalchemy import func, select
from tests.services import PostgreSQL
from tests.standin import StandIn, webhooks
from tests.store.bundles import tiny_bundle

from saywhy.classifier import load_scorer
from saywhy.store import counters, installations, jobs, labels, models, retrains, schema, workers
from tests.worker.handlers.conftest import Service

GOOD = "Limit upload retries to five\n\nWithout a limit, one corrupt file was retried forever and blocked every upload."


def use(hub, app, folder, settings):
    """Put invented data in every table."""
    repo, database = app.repo, app.database
    app.opened(repo.open_pull([GOOD, "stuff"]))
    accepted = app.opened(repo.open_pull(["Add a retry limit to the uploader"]))
    app.comment(accepted, "/saywhy accept")
    rejected = app.opened(repo.open_pull(["Cache the schema to speed up start-up"]))
    app.comment(rejected, "/saywhy reject why")
    app.press(app.opened(repo.open_pull(["wip"])), "override")
    app.pushed("main", "fix", "Répare l'export\n\nLes accents étaient perdus, car le fichier était lu en ASCII.")
    app.queued(accepted, "Add a retry limit to the uploader")

    app.receive("pull_request", webhooks.pull_request(repo.open_pull(["misc"])))
    jobs.finish(database, jobs.claim(database, 60), "GitHub answered 502")
    app.receive("pull_request", webhooks.pull_request(repo.open_pull(["changes"])))
    app.receive("issue_comment", webhooks.issue_comment(repo.pulls[1], "/saywhy accept", "maya"))
    before = repo.branches["main"]
    repo.commit("more")
    app.receive("push", webhooks.push(repo, "main", before))

    installations.share_corrections(database, 1, True)
    installations.record(database, 2, "nimbus")
    labels.store(database, 1, "stuff", {"what": False, "why": False})
    imported = [(f"Regenerate the client of service {n}", {"routine": True}) for n in range(labels.LEAST)]
    labels.store_all(database, 0, imported, "import")
    name = models.add(database, tiny_bundle(folder / "team"), "passed", "it did better on the held-out corrections")
    models.activate(settings, database, name)
    models.activate(settings, database, "shipped")
    retrains.finish(database, retrains.ask(database, own_lease=60), "promoted", "it did better", name)
    workers.beat(database, workers.Worker("box-1", name, None))
    tally = counters.Tally()
    tally.count("deliveries", "accepted", 12)
    tally.save(database)
    with database.connect() as connection:
        for table in schema.metadata.sorted_tables:
            assert connection.scalar(select(func.count()).select_from(table)), table.name


def write(url):
    folder = Path(tempfile.mkdtemp())
    with StandIn() as hub:
        repo = hub.repository("acme/widgets")
        hub.repositories = {1001: repo}
        repo.id, repo.permissions["maya"] = 1001, "write"
        environment = {**hub.environment(folder), "SAYWHY_DATA_DIR": str(folder / "data"), "SAYWHY_DATABASE_URL": url}
        hub.environment = lambda _: environment
        app = Service(hub, repo, folder, load_scorer())
        use(hub, app, folder, Settings.from_environment(environment))
        app.database.dispose()
    return folder


if __name__ == "__main__":
    here = Path(__file__).parent
    with closing(sqlite3.connect(write("") / "data/saywhy.db")) as file:
        (here / "sqlite.sql").write_text("\n".join(file.iterdump()) + "\n")
    with PostgreSQL() as server:
        write(address := server.new_database())
        pg_dump = shutil.which("pg_dump", path=server._programs)
        dump = subprocess.check_output([pg_dump, "--inserts", "--no-owner", address], text=True)
        # Comments, psql's own commands and the settings of one version of PostgreSQL are not data.
        kept = [line for line in dump.split("\n\n") if not line.lstrip().startswith(("--", "\\", "SET "))]
        (here / "postgresql.sql").write_text("\n\n".join(kept).strip() + "\n")
