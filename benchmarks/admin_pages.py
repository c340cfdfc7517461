"""The admin pages over a million stored verdicts, on SQLite and on PostgreSQL."""

import statistics
import time

from sqlalchemy import text

from benchmarks.results import Row
from bot.app import create_app
from saywhy.service.credentials import admin_token
from saywhy.store.database import open_database
from tests.support.services import PostgreSQL
from tests.support.services.fixtures import settings_in

PAGES = {
    "Checks": ("/admin", "/admin?from=500000", "/admin/check?subject=pull_request:0:100"),
    "Checks, filtered": (
        "/admin?outcome=flagged",
        "/admin?repository=team0/repo0&outcome=flagged",
        "/admin?repository=team0/repo0&outcome=skipped",
        "/admin?repository=TEAM99/REPO1999&outcome=pass",
        "/admin?repository=no/such",
    ),
    "Labelling": ("/admin/labels?show=disputed", "/admin/labels?show=doubtful", "/admin/labels?show=labelled"),
    "the rest": (
        "/admin/queue",
        "/admin/queue?show=open",
        "/admin/models",
        "/admin/retrain",
        "/admin/installations",
    ),
}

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
        None,
        f"""{_PLACE}, n || '{"a" * 34}', {_DIGEST}, {_MESSAGE},
        CASE WHEN n % 7 = 0 THEN 'flagged' WHEN n % 11 = 0 AND repo > 0 THEN 'skipped' ELSE 'pass' END,
        0.9, n * 37 % 100 / 100.0, 0.1, '[]', 'saywhy', 1.7e9 + n FROM numbers""",
    ),
    "jobs (installation_id, repository_id, repository, subject, kind, delivery_id, payload, state, due_at,"
    " received_at, finished_at)": (
        None,
        f"""{_PLACE}, 'pull_request', 'delivery', '{{}}',
        CASE pull % 100 WHEN 1 THEN 'failed' WHEN 2 THEN 'queued' ELSE 'done' END,
        CASE pull % 100 WHEN 2 THEN 1.7e9 + n END, 1.7e9 + n, 1.7e9 + n FROM numbers WHERE n % 5 = 0""",
    ),
    "decisions (installation_id, repository_id, number, digest, decision, decided_by, decided_at, source)": (
        None,
        f"repo % 100 + 1, repo, pull, {_DIGEST}, 'accept', 'maria', 1.7e9 + n, 'comment' FROM numbers WHERE n % 49 = 0",
    ),
    "labels (installation_id, digest, message, mark, value, origin, created_at)": (
        None,
        f"repo % 100 + 1, {_DIGEST}, {_MESSAGE}, 'why', true, 'maintainer', 1.7e9 + n FROM numbers WHERE n % 49 = 0",
    ),
}


def fill(database, verdicts):
    with database.begin() as connection:
        if database.dialect.name == "sqlite":
            connection.exec_driver_sql("PRAGMA cache_size = -400000")
        for table, (count, values) in _ROWS.items():
            connection.execute(text(f"INSERT INTO {table} {_NUMBERS.format(count=count or verdicts)} SELECT {values}"))
        if database.dialect.name == "postgresql":  # as its autovacuum would
            connection.exec_driver_sql("ANALYZE")
    database.dispose()


def admin(bench):
    verdicts = bench.size(1_000_000, 5000)
    with PostgreSQL() as postgresql:
        for name, url in (("SQLite", ""), ("PostgreSQL", postgresql.new_database())):
            settings = settings_in(bench.folder / name, SAYWHY_DATABASE_URL=url)
            fill(open_database(settings), verdicts)
            client = create_app(settings).test_client()
            headers = {"Authorization": f"Bearer {admin_token(settings)}"}
            for group, pages in PAGES.items():
                slowest = max(_milliseconds(client, page, headers) for page in pages)
                yield Row(f"admin, {verdicts:,} verdicts in {name}: {group}", slowest, "ms")


def _milliseconds(client, page, headers):
    """The median of five requests."""
    times = []
    for _ in range(5):
        start = time.perf_counter()
        assert client.get(page, headers=headers).status_code == 200, page
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)
