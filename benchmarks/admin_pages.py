"""Time the admin pages over a million stored verdicts: python -m benchmarks.admin_pages [--postgresql]"""

import argparse
import statistics
import tempfile
import time

from sqlalchemy import text

from bot.app import create_app
from saywhy.credentials import admin_token
from saywhy.store.database import open_database
from tests.services import shared_postgresql
from tests.services.fixtures import settings_in

PAGES = (
    "/admin",
    "/admin?from=500000",
    "/admin?outcome=flagged",
    "/admin?repository=team0/repo0&outcome=flagged",
    "/admin?repository=team0/repo0&outcome=skipped",
    "/admin?repository=TEAM99/REPO1999&outcome=pass",
    "/admin?repository=no/such",
    "/admin/check?subject=pull_request:0:100",
    "/admin/queue",
    "/admin/queue?show=open",
    "/admin/labels?show=disputed",
    "/admin/labels?show=doubtful",
    "/admin/labels?show=labelled",
    "/admin/models",
    "/admin/retrain",
    "/admin/installations",
)

# Five commits to a pull request. Half of them are in one repository, which has no skipped commit.
_NUMBERS = """
    WITH RECURSIVE counter(n) AS (SELECT CAST(0 AS BIGINT) UNION ALL SELECT n + 1 FROM counter WHERE n + 1 < {count}),
    numbers AS (SELECT n, n / 5 AS pull, (n / 5 % 2) * (n / 5 % 2000) AS repo FROM counter)
"""
_PLACE = "repo % 100 + 1, repo, 'team' || (repo % 100) || '/repo' || repo, 'pull_request:' || repo || ':' || pull"
_DIGEST = f"(n * 2654435761 % 4294967296) || '{'0' * 54}'"
_MESSAGE = f"'Change part ' || n || '{' of the product' * 12}'"
_ROWS = {
    "installations (id, account)": (100, "n + 1, 'team' || n FROM numbers"),
    "verdicts (installation_id, repository_id, repository, subject, sha, digest, message, outcome, what, why, routine,"
    " findings, model, created_at)": (
        1_000_000,
        f"""{_PLACE}, n || '{"a" * 34}', {_DIGEST}, {_MESSAGE},
        CASE WHEN n % 7 = 0 THEN 'flagged' WHEN n % 11 = 0 AND repo > 0 THEN 'skipped' ELSE 'pass' END,
        0.9, n * 37 % 100 / 100.0, 0.1, '[]', 'saywhy', 1.7e9 + n FROM numbers""",
    ),
    "jobs (installation_id, repository_id, repository, subject, kind, delivery_id, payload, state, due_at,"
    " received_at, finished_at)": (
        1_000_000,
        f"""{_PLACE}, 'pull_request', 'delivery', '{{}}',
        CASE pull % 100 WHEN 1 THEN 'failed' WHEN 2 THEN 'queued' ELSE 'done' END,
        CASE pull % 100 WHEN 2 THEN 1.7e9 + n END, 1.7e9 + n, 1.7e9 + n FROM numbers WHERE n % 5 = 0""",
    ),
    "decisions (installation_id, repository_id, number, digest, decision, decided_by, decided_at, source)": (
        1_000_000,
        f"repo % 100 + 1, repo, pull, {_DIGEST}, 'accept', 'maria', 1.7e9 + n, 'comment' FROM numbers WHERE n % 49 = 0",
    ),
    "labels (installation_id, digest, message, mark, value, origin, created_at)": (
        1_000_000,
        f"repo % 100 + 1, {_DIGEST}, {_MESSAGE}, 'why', true, 'maintainer', 1.7e9 + n FROM numbers WHERE n % 49 = 0",
    ),
}


def fill(database):
    with database.begin() as connection:
        if database.dialect.name == "sqlite":
            connection.exec_driver_sql("PRAGMA cache_size = -400000")
        for table, (count, values) in _ROWS.items():
            connection.execute(text(f"INSERT INTO {table} {_NUMBERS.format(count=count)} SELECT {values}"))
        if database.dialect.name == "postgresql":  # as its autovacuum would
            connection.exec_driver_sql("ANALYZE")
    database.dispose()


def measure(settings):
    """The median of five requests to each page, in milliseconds."""
    client = create_app(settings).test_client()
    headers = {"Authorization": f"Bearer {admin_token(settings)}"}
    for page in PAGES:
        times = []
        for _ in range(5):
            start = time.perf_counter()
            assert client.get(page, headers=headers).status_code == 200
            times.append(time.perf_counter() - start)
        yield page, 1000 * statistics.median(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true", help="in place of SQLite")
    url = shared_postgresql().new_database() if parser.parse_args().postgresql else ""
    with tempfile.TemporaryDirectory() as folder:
        settings = settings_in(folder, SAYWHY_DATABASE_URL=url)
        fill(open_database(settings))
        for page, milliseconds in measure(settings):
            print(f"{milliseconds:6.0f} ms  {page}", flush=True)


if __name__ == "__main__":
    main()
