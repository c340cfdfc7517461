"""Time the admin pages with a million stored verdicts, on SQLite and on PostgreSQL."""

import statistics
import time

from sqlalchemy import text

from benchmarks.results import Row
from bot.app import create_app
from saywhy.core.fates import MEASURES
from saywhy.service.credentials import admin_token
from saywhy.store.database import open_database
from saywhy.store.tracking import today
from tests.support.services import PostgreSQL
from tests.support.services.fixtures import settings_in

PAGES = {
    "Checks": ("/admin", "/admin?from=500", "/admin/check?subject=pull_request:0:100"),
    "Checks, filtered": (
        "/admin?outcome=flagged",
        "/admin?q=team0/repo0&outcome=flagged",
        "/admin?q=team0/repo0&outcome=skipped",
        "/admin?q=TEAM99/REPO1999&outcome=pass",
        "/admin?q=no/such",
        "/admin?q=team0/repo0%23100",
        "/admin?q=4999aaaa",
    ),
    "Insights": ("/admin/insights", "/admin/insights?days=all", "/admin/insights?days=all&repository=team0/repo0"),
    "metrics": ("/metrics",),
    "Labelling": ("/admin/labels?show=disputed", "/admin/labels?show=doubtful", "/admin/labels?show=labelled"),
    "the rest": (
        "/admin/queue",
        "/admin/queue?show=open",
        "/admin/models",
        "/admin/retrain",
        "/admin/installations",
    ),
}

# Each pull request has five commits. Half of them are in one repository, which has no skipped commit.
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
    "repository_names (installation_id, repository_id, name, mode)": (
        2000,
        "n % 100 + 1, n, 'team' || (n % 100) || '/repo' || n, 'advise' FROM numbers",
    ),
    "checks (installation_id, repository_id, subject, head_sha, title, outcome, has_decision, checked_at)": (
        None,
        f"""repo % 100 + 1, repo, 'pull_request:' || repo || ':' || pull, n || '{"a" * 34}', 'Change part ' || n,
        CASE WHEN pull % 7 < 5 THEN 'flagged' ELSE 'pass' END, pull % 10 = 0, 1.7e9 + n FROM numbers WHERE n % 5 = 0""",
    ),
    # The pull requests are spread over a year, so that nearly each one outside the busy repository has its own rows.
    f"daily_counts (installation_id, repository_id, day, rule, {', '.join(MEASURES)})": (
        None,
        f"""repo % 100 + 1, repo, {today()} - pull % 365, rule, 5 * COUNT(*){", COUNT(*)" * (len(MEASURES) - 1)}
        FROM numbers, (SELECT '' AS rule UNION SELECT 'what' UNION SELECT 'why') AS rules
        WHERE n % 5 = 0 AND (rule = '' OR (rule = 'why' AND pull % 7 < 3) OR (rule = 'what' AND pull % 7 > 4))
        GROUP BY repo, pull % 365, rule""",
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
        if database.dialect.name == "postgresql":  # PostgreSQL's autovacuum would do this in production.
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
    """Return the median time of five requests."""
    times = []
    for _ in range(5):
        start = time.perf_counter()
        assert client.get(page, headers=headers).status_code == 200, page
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)
