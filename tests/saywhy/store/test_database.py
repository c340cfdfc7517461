import stat
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import select, text

from saywhy.errors import SaywhyError
from saywhy.store import cache, counters, locks, schema
from saywhy.store.database import MIGRATIONS, REVISION, Now, open_database
from tests.support.services import free_port
from tests.support.services.fixtures import either_database, either_settings, settings_in  # noqa: F401

# ruff: noqa: F811


def test_the_migrations_build_exactly_the_schema(either_database):
    assert ScriptDirectory(str(MIGRATIONS)).get_heads() == [REVISION]
    with either_database.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
        assert connection.execute(select(Now())).scalar() == pytest.approx(time.time(), abs=600)


def test_a_database_from_a_newer_version_is_refused(either_settings, either_database):
    with either_database.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(SaywhyError, match="from a newer saywhy"):
        open_database(either_settings)


def test_the_file_is_private_even_in_a_folder_that_is_not(tmp_path):
    tmp_path.chmod(0o755)
    engine = open_database(settings_in(tmp_path))
    cache.put(engine, 0, "key", "value", 60)
    assert {stat.S_IMODE((tmp_path / name).stat().st_mode) for name in ("saywhy.db", "saywhy.db-wal")} == {0o600}


@pytest.mark.parametrize("url", ["mysql://db/saywhy", "sqlite://", "nonsense"])
def test_an_unusable_address_is_named(tmp_path, url):
    with pytest.raises(SaywhyError, match="SAYWHY_DATABASE_URL"):
        open_database(settings_in(tmp_path, SAYWHY_DATABASE_URL=url))


def test_a_server_that_is_away_is_named_without_its_password(tmp_path):
    settings = settings_in(tmp_path, SAYWHY_DATABASE_URL=f"postgres://me:hunter2@127.0.0.1:{free_port()}/saywhy")
    with pytest.raises(SaywhyError, match="cannot open the database at postgresql") as error:
        open_database(settings)
    assert "hunter2" not in str(error.value)


def test_cached_values_expire_and_stay_with_their_installation(either_database):
    cache.put(either_database, 1, "config", "old", 600)
    cache.put(either_database, 1, "config", "new", 600)
    cache.put(either_database, 1, "stale", "x", -1)
    assert cache.get(either_database, 1, "config") == "new"
    assert cache.get(either_database, 2, "config") is None
    assert cache.get(either_database, 1, "stale") is None


def test_one_of_many_gets_the_turn_and_it_comes_round_again(either_database):
    assert locks.once_every(either_database, "task", -1)
    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(lambda _: locks.once_every(either_database, "task", 600), range(6))) == 1


def test_a_lock_has_one_holder_until_it_expires(either_database):
    assert locks.acquire(either_database, "lock", "gone", -1)
    with ThreadPoolExecutor(6) as pool:
        holders = list(pool.map(lambda n: locks.acquire(either_database, "lock", str(n), 600), range(6)))
    assert sum(holders) == 1
    assert locks.acquire(either_database, "lock", str(holders.index(True)), 600)


def test_counts_of_several_processes_add_up_once(either_database):
    for amount in (2, 3):
        tally = counters.Counters()
        tally.count("deliveries", "accepted", amount)
        tally.save(either_database)
        tally.save(either_database)
    assert counters.totals(either_database) == {"deliveries": {"accepted": 5}}
