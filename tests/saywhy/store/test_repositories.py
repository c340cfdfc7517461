from saywhy.store import repositories
from saywhy.store.database import open_database
from tests.support.app import shift_times
from tests.support.released import REPOSITORY_ID, all_rows, released_settings  # noqa: F401
from tests.support.services.fixtures import either_settings  # noqa: F401

# ruff: noqa: F811


def test_a_repository_from_before_the_upgrade_is_verified_moved_and_deleted(released_settings):
    database = open_database(released_settings)

    def owners():
        rows = (row for table in all_rows(database).values() for row in table)
        return {row["installation_id"] for row in rows if row.get("repository_id") == REPOSITORY_ID}

    def taught():
        return {row["installation_id"] for row in all_rows(database)["labels"] if row["origin"] == "maintainer"}

    assert repositories.due_for_verification(database) == {1: [REPOSITORY_ID]}
    repositories.request_verification(database, 2, [REPOSITORY_ID, 77])
    assert repositories.due_for_verification(database)[2] == [REPOSITORY_ID]
    repositories.confirm_present(database, 2, REPOSITORY_ID)
    assert (owners(), taught(), repositories.due_for_verification(database)) == ({2}, {2}, {})

    repositories.confirm_absent(database, 2, REPOSITORY_ID)
    assert owners() == {2}
    shift_times(database, -repositories.GRACE_DAYS * 86400)
    repositories.confirm_absent(database, 2, REPOSITORY_ID)
    assert (owners(), taught()) == (set(), set())
