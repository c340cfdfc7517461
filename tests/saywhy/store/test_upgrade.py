"""A database that commit 6f666f5 wrote opens whole."""

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from saywhy.store import check_search, jobs, labels, models, schema
from saywhy.store.coordination import SharedState
from saywhy.store.database import connect, open_database
from tests.support.released import REPOSITORY_ID, all_rows, released_settings  # noqa: F401
from tests.support.services.fixtures import either_settings  # noqa: F401

# ruff: noqa: F811


def test_every_value_survives_the_migrations(released_settings):
    before = all_rows(connect(released_settings))
    assert before.pop("alembic_version") == [{"version_num": "0001"}]
    database = open_database(released_settings)
    after = all_rows(database)
    # Cached values may move to another table.
    for name in before.keys() - {"cache"}:
        kept = [{column: row[column] for column in before[name][0]} for row in after[name]]
        assert (name, kept) == (name, before[name])
    with database.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_its_queued_jobs_labels_and_models_can_be_used(released_settings):
    database = open_database(released_settings)
    assert sorted(jobs.claim(database, 60).job.kind for _ in range(3)) == ["command", "pull_request", "push"]
    assert labels.count(database).usable == labels.LEAST + 3
    assert models.rollback(released_settings, database).state == "passed"


def test_its_accepts_and_rejects_are_decisions_and_no_longer_marks_on_the_text(released_settings):
    said = {
        item.message: (item.marks, item.decisions) for item in labels.corrections(open_database(released_settings), 99)
    }
    assert said["Add a retry limit to the uploader"] == ({}, {"why": True})
    assert said["Cache the schema to speed up start-up"] == ({}, {"why": False})
    assert said["stuff"] == ({"what": False, "why": False}, {})


def test_what_jobs_left_for_each_other_moves_out_of_the_cache(released_settings):
    state = SharedState(open_database(released_settings), 1, REPOSITORY_ID)
    assert state.get("enforces", bool) is False
    assert state.get("checked:2", str)


def test_its_verdicts_are_listed_as_checks_with_the_decisions_on_them(released_settings):
    cards, _ = check_search.recent(open_database(released_settings), check_search.Search(), "", None)
    pulls = {card.row.subject.split(":")[2]: card for card in cards if card.row.subject.startswith("pull_request")}
    assert {number: (card.row.outcome, card.sample[0].decision) for number, card in pulls.items()} == {
        "1": ("flagged", None),
        "2": ("pass", "accept"),
        "3": ("flagged", "reject"),
        "4": ("pass", "override"),
    }
    assert len(cards) == 6 and {card.row.repository for card in cards} == {"acme/widgets"}
