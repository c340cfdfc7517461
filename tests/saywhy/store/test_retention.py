import time

from sqlalchemy import JSON, Boolean, Double, Integer, insert, select, update

from saywhy.service.jobs import Job, PullRequest
from saywhy.store import installations, jobs, retention, schema
from saywhy.store.database import open_database
from tests.support.services.fixtures import either_database, either_settings, settings_in  # noqa: F401

# ruff: noqa: F811

OWNED = [table for table in schema.metadata.sorted_tables if "installation_id" in table.c]


def add(database, table, installation, age_days=0, **values):
    """A row with every column filled in."""
    moment = time.time() - age_days * retention.DAY
    samples = {Boolean: True, Double: moment, Integer: installation, JSON: []}
    row = {
        column.name: next((v for kind, v in samples.items() if isinstance(column.type, kind)), f"text-{installation}")
        for column in table.c
    }
    if "expires_at" in row:
        row["expires_at"] += 600
    with database.begin() as connection:
        connection.execute(insert(table), {**row, **values})


def owners(database, table):
    with database.connect() as connection:
        return set(connection.execute(select(table.c.installation_id)).scalars()) - {0}


def test_uninstalling_deletes_that_installations_rows_from_every_table(either_database):
    retention.delete_old_data(either_database, 90)
    for table in OWNED:
        add(either_database, table, 1)
        add(either_database, table, 2)
    installations.remove(either_database, 1)
    retention.delete_old_data(either_database, 90)
    assert {table.name: owners(either_database, table) for table in OWNED} == {table.name: {2} for table in OWNED}


def test_a_late_delivery_does_not_bring_a_removed_installation_back(either_database):
    installations.remove(either_database, 1)
    retention.delete_old_data(either_database, 90)
    installations.record(either_database, 1, "acme")
    jobs.enqueue(either_database, Job(1, 1, "acme/widgets", "late", PullRequest(1)))
    assert jobs.claim(either_database, 60) is None
    with either_database.begin() as connection:
        assert connection.execute(select(schema.installations.c.account)).scalar() == ""
        connection.execute(update(schema.installations).values(removed_at=1))
    retention.run_soon(either_database)
    retention.delete_old_data(either_database, 90)
    assert not owners(either_database, schema.jobs)
    with either_database.connect() as connection:
        assert not connection.execute(select(schema.installations)).all()


def test_old_messages_go_and_what_maintainers_decided_stays(either_database, monkeypatch):
    monkeypatch.setattr(retention, "BATCH", 1)
    tables = [schema.verdicts, schema.statuses, schema.decisions, schema.labels]
    for table in tables:
        for installation, age in enumerate((29, 31, 32), 1):
            add(either_database, table, installation, age)
    for installation, (state, age) in enumerate([("queued", 99), ("failed", 8), ("failed", 31), ("done", 8)], 1):
        add(either_database, schema.jobs, installation, age, state=state)
    retention.delete_old_data(either_database, 30)
    assert [owners(either_database, table) for table in tables] == [{1}, {1}, {1, 2, 3}, {1, 2, 3}]
    assert owners(either_database, schema.jobs) == {1, 2}


def test_deleted_text_leaves_the_sqlite_files(tmp_path):
    database = open_database(settings_in(tmp_path))
    add(database, schema.verdicts, 1, message="Rotate the launch codes")
    installations.remove(database, 1)
    retention.delete_old_data(database, 90)
    assert not any(b"launch codes" in file.read_bytes() for file in tmp_path.glob("saywhy.db*"))
